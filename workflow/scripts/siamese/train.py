"""Train one α from one start, and keep each seed's best epoch on the development set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.training import train


def main(params: Params, alpha: str, start: str) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    checkpoint = Checkpoint.load(paths.start(start, alpha))
    train(checkpoint, data, dev, params.train, params.device, params.metric).save(
        paths.SWEEP / f"{alpha}-{start}"
    )
