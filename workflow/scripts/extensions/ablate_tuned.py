"""Train `tuned` without one of its ingredients."""

from dlstm.lab.workflow import paths
from dlstm.siamese.ablations import WITHOUT
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.tuned import train_tuned
from dlstm.support.params import Params


def main(params: Params, ingredient: str) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    settings = WITHOUT[ingredient](params.tuned, params.train, params.initialize)
    train_tuned(data, dev, params.encoder, settings, params.seeds, params.device).save(
        paths.without(ingredient)
    )
