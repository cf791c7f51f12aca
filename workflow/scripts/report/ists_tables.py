"""Write the iUBC paper's tables."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.iubc_tables import chunk_table, score_tables
from dlstm.metrics.latex import WHOLE_PAGE
from dlstm.metrics.table import write_tables
from dlstm.support.records import read_json


def main(params: Params) -> None:
    is_sample = params.corpus == "sample"
    tables = {}
    if scores := read_json(paths.ISTS_SCORES):
        tables = score_tables(scores, with_published=params.corpus == "sick")
        tables["chunking"] = chunk_table(read_json(paths.ISTS_CHUNKING))
    write_tables(paths.ISTS_TABLES, tables, is_sample, room=WHOLE_PAGE)
