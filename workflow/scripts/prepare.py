"""Read the corpora into four splits, with no development or test pair among those for pre-training."""

from pathlib import Path

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.own import read_own
from dlstm.corpora.pairs import write_splits
from dlstm.corpora.semeval import SICK_FILES, SICK_RANGE, pretraining_pairs, read_sick
from dlstm.stage import run_stage

RAW = Path("data/raw/relatedness")


def main(params: Params) -> None:
    if params.corpus == "own":
        splits, score_range, counts = read_own(params.own)
    else:
        splits = {split: read_sick(RAW / "sick" / name) for split, name in SICK_FILES.items()}
        score_range, counts = SICK_RANGE, {}
    splits["pretrain"], left_out = pretraining_pairs(RAW / "sts", splits, score_range)
    write_splits(Path("data/pairs"), splits, score_range)
    sizes = {split: len(pairs) for split, pairs in splits.items()}
    write_metrics(Path("results/metrics/pairs.json"), {"pairs": sizes, "pretrain": left_out, **counts})


if __name__ == "__main__":
    run_stage(main)
