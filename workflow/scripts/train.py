"""Train one α from one start, and keep each seed's best epoch on the development set."""

from pathlib import Path

from dlstm.config import Params
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import train
from dlstm.relatedness.weights import Checkpoint
from dlstm.stage import run_stage

MODELS = Path("models/relatedness")


def main(params: Params, alpha: str, start: str) -> None:
    checkpoint = Checkpoint.load(MODELS / f"{start}/{alpha}.safetensors")
    data, dev = (Dataset.load(Path(f"data/encoded/{split}.safetensors")) for split in ("train", "dev"))
    train(checkpoint, data, dev, params.train, params.device).save(MODELS / f"sweep/{alpha}-{start}")


if __name__ == "__main__":
    run_stage(main)
