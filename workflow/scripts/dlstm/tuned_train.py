"""Train the `tuned` D-LSTM."""

from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.tuned import train_tuned
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    train_tuned(data, dev, params.encoder, params.tuned, params.seeds, params.device).save(paths.TUNED)


if __name__ == "__main__":
    run_stage(main)
