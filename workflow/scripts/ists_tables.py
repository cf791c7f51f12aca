"""Write the iUBC paper's tables."""

from pathlib import Path

from dlstm.common.files import read_json
from dlstm.config import Params
from dlstm.report.iubc_tables import chunk_table, score_tables
from dlstm.report.table import write_tables
from dlstm.stage import run_stage

METRICS = Path("results/metrics")


def main(params: Params) -> None:
    is_sample = params.corpus == "sample"
    tables = score_tables(read_json(METRICS / "ists.json"), with_published=not is_sample)
    tables["chunking"] = chunk_table(read_json(METRICS / "ists-chunking.json"))
    write_tables(Path("results/tables/iubc"), tables, is_sample)


if __name__ == "__main__":
    run_stage(main)
