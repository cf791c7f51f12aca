"""Users' text in the LaTeX tables."""

import shutil
import subprocess

import pytest
from conftest import lacking

from dlstm.files.table import Table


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
    assert f"\n{latex} \\\\\n" in Table.of("T", ["a"], [[text]]).latex()


def test_any_text_compiles(tmp_path):
    needed = ["kpsewhich", "booktabs.sty", "adjustbox.sty"]
    if not shutil.which("pdflatex") or subprocess.run(needed, capture_output=True).returncode:
        lacking("needs pdfLaTeX with adjustbox: apt-get install texlive-latex-extra")
    text = "".join(map(chr, [*range(0x400), *range(0x2000, 0x2300), 0x4E2D, 0x1F600, 0xFF05]))
    rows = [[text[start : start + 30], "[x]"] for start in range(0, len(text), 30)] + [
        ["W" * 5000, "中" * 5000]
    ]
    table = Table.of("50% of 中", ["{a}", "b#"], rows, "one\n\ntwo").latex()
    start = r"\documentclass{article}\usepackage{booktabs,adjustbox}\begin{document}"
    (tmp_path / "page.tex").write_text(f"{start}\n{table}\\end{{document}}", encoding="utf-8")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "page.tex"], cwd=tmp_path, capture_output=True
    )
    assert run.returncode == 0, run.stdout[-2000:]
