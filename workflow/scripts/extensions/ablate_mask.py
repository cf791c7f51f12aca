"""Train the chosen D-LSTM from scratch with a mask that knows no syntax."""

from dlstm.lab.workflow import paths
from dlstm.siamese.ablations import with_mask
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.training import train
from dlstm.support.params import Params


def main(params: Params, kind: str) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    splits = [Dataset.load(paths.encoded(split)) for split in ("train", "dev")]
    for seed in params.seeds:  # one by one, since each has a random mask of its own
        data, dev = (with_mask(split, kind, seed) for split in splits)
        start = Checkpoint.initial(chosen.encoder, chosen.input_size, params.initialize, chosen.alpha, [seed])
        train(start, data, dev, params.train, params.device).checkpoint.save(paths.masked(kind, seed))
