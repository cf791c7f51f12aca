"""Oversized files are refused by a process that could not hold them."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest
from saving import parquet, save, workbook

from dlstm.files.limits import MAX_CELL
from dlstm.files.pair_file import open_pairs
from dlstm.files.sheet import Layout
from dlstm.support.errors import DlstmError

MEGABYTE = b"a" * 10**6
CAPPED = """
import pathlib, resource, sys
from dlstm.support.errors import DlstmError
from dlstm.files.pair_file import Layout, open_pairs
resource.setrlimit(resource.RLIMIT_DATA, (1000 * 10**6,) * 2)
try:
    with open_pairs(pathlib.Path(sys.argv[1]), Layout()):
        pass
except DlstmError as error:
    print(error)
"""


def refusal(path):
    return subprocess.run(
        [sys.executable, "-c", CAPPED, path], capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize(
    ("start", "is_gzipped", "message"),
    [
        (b"s1,s2\nA fox,", False, "line 2 is over the limit of 20,000,000"),
        (b'{"s1": "', False, "line 1 is over the limit of 100,000,000"),
        (b"s1,s2\nA fox,", True, "unpacks to over 150 MB"),
    ],
)
def test_a_line_of_200_megabytes(tmp_path, start, is_gzipped, message):
    path = tmp_path / "huge"
    with path.open("wb") as stream:
        start, part = map(gzip.compress if is_gzipped else bytes, (start, MEGABYTE))
        stream.writelines([start, *[part] * 200])
    assert message in refusal(path)
    path.unlink()


@pytest.mark.parametrize(
    ("megabytes", "message"), [(100, "a cell is over the limit"), (160, "unpacks to over")]
)
def test_a_workbook_with_one_huge_cell(tmp_path, megabytes, message):
    small = zipfile.ZipFile(io.BytesIO(workbook(pairs=[["s1", "s2"], ["A fox", "HUGE"]])))
    with zipfile.ZipFile(tmp_path / "huge.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in small.namelist():
            before, found, after = small.read(name).partition(b"HUGE")
            with archive.open(name, "w") as part:
                part.writelines([before, *[MEGABYTE] * (megabytes if found else 0), after])
    assert message in refusal(tmp_path / "huge.xlsx")


@pytest.mark.parametrize("way", ["csv", "tsv", "parquet"])
def test_a_long_cell_passes_up_to_the_limit(tmp_path, way):
    def note_length(length):
        text = "s1,s2,note\nA fox,An owl," + "a" * length
        if way == "parquet":
            content = parquet([{"s1": "A fox", "s2": "An owl", "note": "a" * length}])
        else:
            content = text if way == "csv" else text.replace(",", "\t")
        with open_pairs(save(tmp_path / "pairs", content), Layout()) as file:
            return len(next(file.rows()).cells[2])

    assert note_length(MAX_CELL) == MAX_CELL
    with pytest.raises(DlstmError, match=r"(line 2|row 1): a cell is over the limit"):
        note_length(MAX_CELL + 1)
