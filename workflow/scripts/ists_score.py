"""Score every system's .wa files, and the chunkers, against the gold test sets."""

from pathlib import Path

from dlstm.alignment.evaluation import confusion_matrix, score_files
from dlstm.alignment.scoring import METRICS, chunk_f1
from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked
from dlstm.report.statistics import spread
from dlstm.stage import run_stage

DATA = Path("data/ists")
RESULTS = Path("results/metrics")


def main(params: Params) -> None:
    gold = {dataset: read_chunked(DATA / "test" / f"{dataset}.json") for dataset in params.ists.datasets}
    files = {
        name: [
            *sorted(DATA.glob(f"predictions/{name}/*.wa")),
            *sorted(DATA.glob(f"best_predictions/{name}/*.wa")),
        ]
        for name in gold
    }
    scores, chunking = {}, {}
    for dataset, pairs in gold.items():
        scores[dataset] = {
            system: {
                scenario: {metric: spread(seed[metric] for seed in seeds) for metric in METRICS}
                for scenario, seeds in scenarios.items()
            }
            for system, scenarios in score_files(pairs, files[dataset]).items()
        }
        chunking[dataset] = {
            "rules": chunk_f1(pairs, read_chunked(DATA / "chunked" / dataset / "inputs.json"))
        }
        if learned := sorted(DATA.glob(f"best_predictions/{dataset}/chunks.*.json")):
            chunking[dataset]["best"] = spread(chunk_f1(pairs, read_chunked(file)) for file in learned)[
                "mean"
            ]
    write_metrics(RESULTS / "ists.json", scores)
    write_metrics(RESULTS / "ists-chunking.json", chunking)
    recent = [(gold[dataset], files[dataset]) for dataset in gold if dataset.startswith("2016")]
    write_metrics(
        RESULTS / "ists-confusion.json",
        {system: confusion_matrix(system, recent) for system in ("run2", "best")},
    )


if __name__ == "__main__":
    run_stage(main)
