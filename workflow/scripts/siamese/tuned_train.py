"""Train the `tuned` D-LSTM."""

from dlstm.lab.workflow import paths
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.tuned import train_tuned
from dlstm.support.params import Params


def main(params: Params) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    train_tuned(data, dev, params.encoder, params.tuned, params.seeds, params.device).save(paths.TUNED)
