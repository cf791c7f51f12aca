"""Write the extensions' tables and figure."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.ablations import ablation_figure, ablation_table, transformer_table
from dlstm.lab.report.benchmark import benchmark_table, explainer_table, search_table
from dlstm.lab.report.plotting import write_figures
from dlstm.metrics.latex import WHOLE_PAGE
from dlstm.metrics.table import write_tables
from dlstm.pretrained.settings import at_revision
from dlstm.support.records import read_json


def main(params: Params) -> None:
    rows = read_json(paths.ABLATIONS)
    tables = {
        "benchmark": benchmark_table(read_json(paths.BENCHMARK), read_json(paths.SPEEDS)),
        "explainer": explainer_table(read_json(paths.EXPLAINER_SCORES)),
        "search": search_table(read_json(paths.BENCHMARK)),
        "transformer": transformer_table(
            read_json(paths.TRANSFORMER_SCORES),
            read_json(paths.CROSS_ENCODER_SCORES),
            at_revision(params.transformer.encoder, params.transformer.revision),
            params.pretrained.nli,
        ),
        "ablations": ablation_table(rows, params.compare.confidence),
    }
    is_sample = params.corpus == "sample"
    write_tables(paths.EXTENSION_TABLES, tables, is_sample, room=WHOLE_PAGE)
    figures = {"ablations": ablation_figure(rows, params.compare.confidence)}
    write_figures(paths.EXTENSION_FIGURES, figures, params.figures.dpi, is_sample)
