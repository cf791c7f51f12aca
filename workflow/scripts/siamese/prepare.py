"""Read the corpora into four splits, with no development or test pair among those for pre-training."""

from dlstm.files.own import read_own
from dlstm.lab import paths
from dlstm.lab.corpora.semeval import SICK_FILES, pretraining_pairs, read_sick
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import write_splits
from dlstm.support.records import write_metrics
from dlstm.text.pairs import SICK_RANGE


def main(params: Params) -> None:
    if params.corpus == "own":
        splits, score_range, counts = read_own(params.own)
    else:
        splits = {
            split: read_sick(paths.RAW_RELATEDNESS / "sick" / name) for split, name in SICK_FILES.items()
        }
        score_range, counts = SICK_RANGE, {}
    splits["pretrain"], left_out = pretraining_pairs(paths.RAW_RELATEDNESS / "sts", splits, score_range)
    write_splits(splits, score_range)
    sizes = {split: len(pairs) for split, pairs in splits.items()}
    write_metrics(paths.PAIR_COUNTS, {"pairs": sizes, "pretrain": left_out, **counts})
