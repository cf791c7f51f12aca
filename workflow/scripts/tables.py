"""Write the D-LSTM paper's tables."""

from pathlib import Path

from dlstm.common.files import read_json
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.relatedness.sweep import read_choice, variants
from dlstm.report.dlstm_tables import SweepTables, masks, significance
from dlstm.report.predictions import read_predictions
from dlstm.report.table import write_tables
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses

METRICS = Path("results/metrics")


def main(params: Params) -> None:
    chosen = read_choice(METRICS / "choice.json")
    predictions = read_predictions(Path("data/predictions/relatedness.parquet"))
    sweep = SweepTables(
        read_pairs(Path("data/pairs/test.parquet")),
        {variant: predictions[variant.name] for variant in variants(params.alphas, params.starts)},
        chosen,
        is_sick=params.corpus == "sick",
    )
    svms = {model: read_json(METRICS / f"entailment-{model}.json") for model in chosen}
    accuracies = {model: scores["accuracy"] for model, scores in svms.items() if scores}
    tables = {
        "overview": sweep.overview(accuracies, read_json(METRICS / "tuned.json")["test"]),
        "table1_masks": masks(read_parses(Path("data/parses.parquet"))),
        "table2_relatedness": sweep.relatedness(),
        **({"table3_entailment": sweep.entailment(accuracies)} if accuracies else {}),
        "table4_examples": sweep.examples(),
        "without_worst": sweep.without_worst(read_json(METRICS / "without-worst.json")),
        "significance": significance(read_json(METRICS / "significance.json"), params.compare.confidence),
    }
    write_tables(Path("results/tables/dlstm"), tables, is_sample=params.corpus == "sample")


if __name__ == "__main__":
    run_stage(main)
