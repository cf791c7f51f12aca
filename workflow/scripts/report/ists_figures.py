"""Draw the iUBC paper's Fig 2, and the confusion of labels."""

from dlstm.report.iubc_figures import confusion, cross_validation
from dlstm.report.plotting import write_figures
from dlstm.support import paths
from dlstm.support.files import read_json
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    figures = {
        "fig2_cross_validation": cross_validation(read_json(paths.ISTS_CURVES), params.curves.dataset),
        "confusion": confusion(read_json(paths.ISTS_CONFUSION)),
    }
    write_figures(paths.ISTS_FIGURES, figures, params.figures.dpi, is_sample=params.corpus == "sample")


if __name__ == "__main__":
    run_stage(main)
