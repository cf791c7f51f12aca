"""Draw the iUBC paper's Fig 2, and the confusion of labels."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.iubc_figures import confusion, cross_validation
from dlstm.lab.report.plotting import write_figures
from dlstm.support.records import read_json


def main(params: Params) -> None:
    figures = {}
    if curves := read_json(paths.ISTS_CURVES):
        figures["fig2_cross_validation"] = cross_validation(curves, params.curves.dataset)
        figures["confusion"] = confusion(read_json(paths.ISTS_CONFUSION))
    write_figures(paths.ISTS_FIGURES, figures, params.figures.dpi, is_sample=params.corpus == "sample")
