"""Draw the iUBC paper's Fig 2, and the confusion of labels."""

from pathlib import Path

from dlstm.common.files import read_json
from dlstm.config import Params
from dlstm.report.iubc_figures import confusion, cross_validation
from dlstm.report.plotting import write_figures
from dlstm.stage import run_stage


def main(params: Params) -> None:
    curves = {cell: read_json(Path(f"data/ists/curves/{cell}.json")) for cell in ("lstm", "rnn")}
    figures = {
        "fig2_cross_validation": cross_validation(curves, params.curves.dataset),
        "confusion": confusion(read_json(Path("results/metrics/ists-confusion.json"))),
    }
    write_figures(
        Path("results/figures/iubc"), figures, params.figures.dpi, is_sample=params.corpus == "sample"
    )


if __name__ == "__main__":
    run_stage(main)
