"""Write the tables and the figure that say which model to use."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.answer import answer_tables, prediction_figure
from dlstm.lab.report.plotting import write_figures
from dlstm.metrics.table import write_tables
from dlstm.support.records import read_json


def main(params: Params) -> None:
    selection, scores, errors = map(read_json, (paths.SELECTION, paths.MODEL_SCORES, paths.ERRORS))
    write_tables(
        paths.ANSWER_TABLES,
        answer_tables(selection, scores, errors, params.compare.confidence),
        is_sample=False,
    )
    figures = {"predicted_against_gold": prediction_figure(selection["chosen"], errors)}
    write_figures(paths.ANSWER_FIGURES, figures, params.figures.dpi, is_sample=False)
