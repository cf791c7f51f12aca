"""Pre-train one α on STS, for a fixed number of epochs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.training import pretrain


def main(params: Params, alpha: str) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("pretrain", "dev"))
    start = Checkpoint.load(paths.start("scratch", alpha))
    pretrain(start, data, dev, params.pretrain, params.device).save(paths.start("pretrained", alpha))
