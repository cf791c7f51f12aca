"""Figures do not depend on the settings of whoever draws them."""

from toy import Project


def test_a_users_matplotlibrc_changes_no_figure(tmp_path):
    (tmp_path / "draw.py").write_text(
        "import pathlib, sys\nfrom dlstm.lab.report.plotting import single, write_figures\n"
        "write_figures(pathlib.Path(sys.argv[1]), {'a': single('T', 'x', 'y')[0]}, 50, False)"
    )
    Project(tmp_path).run("python draw.py plain")
    (tmp_path / "matplotlibrc").write_text("font.size: 20\nsavefig.bbox: tight\npdf.compression: 0\n")
    Project(tmp_path).run("python draw.py styled")
    for name in ("a.png", "a.pdf"):
        assert (tmp_path / "plain" / name).read_bytes() == (tmp_path / "styled" / name).read_bytes()
