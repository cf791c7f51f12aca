"""Train one α from one start, and keep each seed's best epoch on the development set."""

from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import train
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params, alpha: str, start: str) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    checkpoint = Checkpoint.load(paths.start(start, alpha))
    train(checkpoint, data, dev, params.train, params.device).save(paths.SWEEP / f"{alpha}-{start}")


if __name__ == "__main__":
    run_stage(main)
