"""Train the chosen D-LSTM from scratch with a mask that knows no syntax."""

from dlstm.relatedness.ablations import with_mask
from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import train
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params, kind: str) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    splits = [Dataset.load(paths.encoded(split)) for split in ("train", "dev")]
    for seed in params.seeds:  # one by one, since each has a random mask of its own
        data, dev = (with_mask(split, kind, seed) for split in splits)
        start = Checkpoint.initial(chosen.encoder, chosen.input_size, params.initialize, chosen.alpha, [seed])
        train(start, data, dev, params.train, params.device).checkpoint.save(paths.masked(kind, seed))


if __name__ == "__main__":
    run_stage(main)
