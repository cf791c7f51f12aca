"""An output never costs the user an input, a pipe or a device."""

import functools
import io
import json
import os
import signal
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest
from saving import parquet, save, workbook
from toy import ENVIRONMENT, wait_until

from dlstm.files.output import opened, output_format, protect_cells, protect_input
from dlstm.files.pair_file import open_pairs
from dlstm.files.sheet import Layout
from dlstm.files.writing import FORMATS, write_rows
from dlstm.support.errors import DlstmError

ROWS = [["text1", "text2", "n"], ["A fox runs", "An owl hoots", 3]]
RECORD = dict(zip(*ROWS, strict=True))


@pytest.mark.parametrize(
    ("name", "content", "lost"),
    [
        ("a.csv", "text1;text2\nA fox;An owl\n", None),
        ("a.xlsx", workbook(pairs=ROWS), None),
        ("a.json", json.dumps([RECORD]), None),
        ("a.parquet", parquet([RECORD]), None),
        ("a.csv", "My study\ntext1,text2\nA fox,An owl\n", "its title"),
        ("a.csv", "text1,text2,sum\nA fox,An owl,=1+1\n", "'=1\\+1' in line 2"),
        ("a.xlsx", workbook(pairs=ROWS, notes=[["by me"]]), "its other sheets"),
        ("a.xlsx", workbook(pairs=[*ROWS, ["A hen", "An egg", "=C2*2"]]), "its formulas"),
        ("a.json", json.dumps({"by": "me", "pairs": [RECORD]}), "the keys around its rows"),
        ("a.jsonl", json.dumps(RECORD | {"n": float("inf")}), "inf in line 1"),
        ("a.parquet", parquet([RECORD], n=list("abcd")), "the names of its classes"),
    ],
    ids=range(11),
)
def test_scores_replace_the_input_only_if_every_cell_survives(tmp_path, name, content, lost):
    path = save(tmp_path / name, content)
    (link := tmp_path / f"link{path.suffix}").symlink_to(path)
    with open_pairs(path, Layout()) as file:
        protect_cells(path, file, tmp_path / "other.csv", ".csv")
        if lost:
            with pytest.raises(DlstmError, match=f"is the input file.*{lost}"):
                protect_cells(path, file, link, path.suffix)
        else:
            protect_cells(path, file, link, path.suffix)


def test_other_results_never_replace_the_input(tmp_path):
    path = save(tmp_path / "a.txt", "A fox\n")
    protect_input(path, None, tmp_path / "b.txt")
    with pytest.raises(DlstmError, match="is the input file"):
        protect_input(path, None, tmp_path / ".." / tmp_path.name / "a.txt")


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "out.xlsx")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        with opened(pipe) as stream:
            write_rows(stream, output_format(pipe, ".csv", FORMATS), ROWS[0], ROWS[1:], list)
        assert list(map(list, openpyxl.load_workbook(io.BytesIO(received.result())).active.values)) == ROWS
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_a_file_that_the_shell_opened_is_added_to(tmp_path):
    log = save(tmp_path / "log", "earlier\n")
    with log.open("ab") as shell:
        (link := tmp_path / "stdout").symlink_to(Path(f"/dev/fd/{shell.fileno()}"))
        assert output_format(link, ".csv", FORMATS) == ".csv"
        with opened(link) as stream:
            stream.write(b"later\n")
    assert log.read_text() == "earlier\nlater\n"


def test_more_columns_than_xlsx_holds_are_refused():
    with pytest.raises(DlstmError, match="16,384 columns at most, and the output has 16,385"):
        write_rows(io.BytesIO(), ".xlsx", ["a"] * 16385, [[1] * 16385], list)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT])
def test_a_signal_leaves_no_partial_file(tmp_path, number):
    (tmp_path / "pairs.csv").write_text(
        "text1,text2\n" + "".join(f"fox {n},owl {n}\n" for n in range(200_000))
    )
    command = ["dlstm", "score", "--input", "pairs.csv", "--output", "out.csv"]
    heed = functools.partial(signal.signal, number, signal.SIG_DFL)  # a background shell ignores some
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, preexec_fn=heed) as process:
        wait_until(lambda: any(file.stat().st_size for file in tmp_path.glob(".*.partial")))
        process.send_signal(number)
    assert (process.returncode, list(tmp_path.iterdir())) == (128 + number, [tmp_path / "pairs.csv"])
