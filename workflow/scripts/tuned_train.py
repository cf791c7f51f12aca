"""Train the `tuned` D-LSTM."""

from pathlib import Path

from dlstm.config import Params
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.tuned.recipe import train_tuned
from dlstm.stage import run_stage


def main(params: Params) -> None:
    data, dev = (Dataset.load(Path(f"data/encoded/{split}.safetensors")) for split in ("train", "dev"))
    train_tuned(data, dev, params.tuned, params.seeds, params.device).save(Path("models/tuned/network"))


if __name__ == "__main__":
    run_stage(main)
