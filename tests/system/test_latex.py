"""Users' text in the LaTeX tables."""

import pytest
from programs import compile_latex

from dlstm.metrics.table import Table


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("Zoe\u0308’s café — €5", "Zoë’s café — €5"),
        ("Việt ﬁsh ５％", r"Viet fish 5\%"),
        ("1 ≠ 中\x07", "1 {[}U+2260] {[}U+4E2D]{[}U+0007]"),
        ("*one\n\ntwo", "{*}one two"),
        ("a" * 5000, "a" * 401 + r"\ldots{}"),
    ],
    ids=range(5),
)
def test_a_cell(text, latex):
    assert f"\n{latex} \\\\\n" in Table.of("T", ["a"], [[text]]).latex("label")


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
