"""The system's programs that some tests need."""

import os
import shutil
import subprocess

import pytest


def lacking(reason):
    """CI installs the system's programs, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("DLSTM_REQUIRE_SYSTEM_TESTS") else pytest.skip)(reason)


def has_slurm():
    path = f"{os.environ['PATH']}:/usr/sbin"
    return all(shutil.which(name, path=path) for name in ("slurmctld", "ip")) and os.geteuid() == 0


def compile_latex(body, folder, preamble=""):
    needed = ["kpsewhich", "booktabs.sty", "adjustbox.sty"]
    if not shutil.which("pdflatex") or subprocess.run(needed, capture_output=True).returncode:
        lacking("needs pdfLaTeX with adjustbox: apt-get install texlive-latex-extra")
    start = r"\documentclass{article}\usepackage{booktabs,adjustbox}" + preamble + r"\begin{document}"
    (folder / "page.tex").write_text(f"{start}\n{body}\\end{{document}}", encoding="utf-8")
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "page.tex"], cwd=folder, capture_output=True
    )
    assert run.returncode == 0, run.stdout[-2000:]
