"""The LaTeX and CSV tables."""

import csv
import io

import pytest
from programs import compile_latex
from toy import ROOT

from dlstm.metrics.latex import ONE_OF_TWO_COLUMNS, WHOLE_PAGE
from dlstm.metrics.table import Table, read_tables


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("Zoe\u0308’s café — €5", "Zoë’s café — €5"),
        ("Việt ﬁsh ５％", r"Viet fish 5\%"),
        ("1 ≠ 中\x07", "1 {[}U+2260] {[}U+4E2D]{[}U+0007]"),
        ("*one\n\ntwo", "{*}one two"),
        ("a" * 5000, "a" * 400 + "…"),
    ],
    ids=range(5),
)
def test_a_cell(text, latex):
    assert latex in Table.of("T", ["a"], [[text]]).latex("label").replace(r"\allowbreak{}", "")


def test_any_text_compiles(tmp_path):
    text = "".join(map(chr, [*range(0x400), *range(0x2000, 0x2300), 0x4E2D, 0x1F600, 0xFF05]))
    rows = [[text[start : start + 30], "[x]"] for start in range(0, len(text), 30)] + [
        ["W" * 5000, "中" * 5000]
    ]
    table = Table.of("50% of 中", ["{a}", "b#"], rows, "one\n\ntwo").latex("label")
    compile_latex(table, tmp_path)


def test_a_table_has_a_label_right_aligned_numbers_real_minus_signs_and_its_best_values_in_bold():
    rows = [["e-1", "0.5 [-0.1, 0.9]", "2.0"], ["b", "-0.7", "1.0"]]
    latex = Table.of("T", ["Model", "r", "MSE"], rows, "", highest=["r"], lowest=["MSE"]).latex("my_table")
    assert r"\label{tab:my-table}" in latex and r"\begin{tabular}{lrr}" in latex
    assert r"e-1 & \textbf{0.5 {[}$-$0.1, 0.9]} & 2.0 \\" in latex
    assert r"b & $-$0.7 & \textbf{1.0} \\" in latex


@pytest.mark.parametrize(
    ("room", "layout"), [(ONE_OF_TWO_COLUMNS, r"\textwidth=469pt\twocolumn"), (WHOLE_PAGE, "")]
)
def test_every_table_fits_without_being_shrunk(tmp_path, room, layout):
    tables = [
        table
        for file in sorted(ROOT.glob("results/**/tables.json"))
        for table in read_tables(file.parent).values()
    ]
    name, figure = "hf:Some-Maker/WIDE_MODEL_with_a_long_name_v{}", "-0.1234 ± 0.0123 [-0.2345, +0.3456]"
    rows = [[name.format(row), "hidden_size: 100, learning_rate: 0.001", *[figure] * 6] for row in range(30)]
    tables.append(Table.of("Wide", ["Model", "Change", *(f"Development set {n}" for n in range(6))], rows))
    text = "\\clearpage\n".join(table.latex(str(number), room) for number, table in enumerate(tables))
    compile_latex(
        layout + "\n".join(line for line in text.split("\n") if "{adjustbox}" not in line), tmp_path
    )
    log = (tmp_path / "page.log").read_text(errors="replace")
    assert len(tables) > 10 and "Float too large" not in log
    assert [line for line in log.splitlines() if line.startswith("Overfull")] == []


def test_a_csv_table_holds_numbers():
    rows = [["a", "0.83 ± 0.01", "+0.02 [-0.01, +0.05]", "1,200"], ["b 2", "0.80", "", "< 0.0001"]]
    assert list(csv.reader(io.StringIO(Table.of("T", ["Model", "r", "Gain", "n"], rows).csv()))) == [
        ["Model", "r", "r SD", "Gain", "Gain low", "Gain high", "n"],
        ["a", "0.83", "0.01", "0.02", "-0.01", "0.05", "1200"],
        ["b 2", "0.80", "", "", "", "", "0.0001"],
    ]
