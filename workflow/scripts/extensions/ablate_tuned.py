"""Train `tuned` without one of its ingredients."""

from dlstm.relatedness.ablations import WITHOUT
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.tuned import train_tuned
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params, ingredient: str) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    settings = WITHOUT[ingredient](params.tuned, params.train, params.initialize)
    train_tuned(data, dev, params.encoder, settings, params.seeds, params.device).save(
        paths.without(ingredient)
    )


if __name__ == "__main__":
    run_stage(main)
