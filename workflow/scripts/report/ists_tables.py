"""Write the iUBC paper's tables."""

from dlstm.report.iubc_tables import chunk_table, score_tables
from dlstm.report.table import write_tables
from dlstm.support import paths
from dlstm.support.files import read_json
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    is_sample = params.corpus == "sample"
    tables = score_tables(read_json(paths.ISTS_SCORES), with_published=not is_sample)
    tables["chunking"] = chunk_table(read_json(paths.ISTS_CHUNKING))
    write_tables(paths.ISTS_TABLES, tables, is_sample)


if __name__ == "__main__":
    run_stage(main)
