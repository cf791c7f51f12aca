"""`train` for a workflow without `pretrain` stages: it pre-trains by itself, if its start asks for that."""

from dlstm.lab.workflow import paths
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.training import pretrain, train
from dlstm.support.params import Params


def main(params: Params, alpha: str, start: str) -> None:
    sts, data, dev = (Dataset.load(paths.encoded(split)) for split in ("pretrain", "train", "dev"))
    checkpoint = Checkpoint.load(paths.start("scratch", alpha))
    if start == "pretrained":
        checkpoint = pretrain(checkpoint, sts, dev, params.pretrain, params.device)
    train(checkpoint, data, dev, params.train, params.device, params.metric).save(
        paths.SWEEP / f"{alpha}-{start}"
    )
