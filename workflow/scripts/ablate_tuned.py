"""Train `tuned` without one of its ingredients."""

from pathlib import Path

from dlstm.ablations.changes import WITHOUT
from dlstm.config import Params
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.tuned.recipe import train_tuned
from dlstm.stage import run_stage


def main(params: Params, ingredient: str) -> None:
    data, dev = (Dataset.load(Path(f"data/encoded/{split}.safetensors")) for split in ("train", "dev"))
    settings = WITHOUT[ingredient](params.tuned, params.train, params.initialize)
    train_tuned(data, dev, settings, params.seeds, params.device).save(
        Path(f"extensions/models/without/{ingredient}")
    )


if __name__ == "__main__":
    run_stage(main)
