"""Pre-train one α on STS, for a fixed number of epochs."""

from pathlib import Path

from dlstm.config import Params
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import train
from dlstm.relatedness.weights import Checkpoint
from dlstm.stage import run_stage

MODELS = Path("models/relatedness")


def main(params: Params, alpha: str) -> None:
    checkpoint = Checkpoint.load(MODELS / f"scratch/{alpha}.safetensors")
    data, dev = (Dataset.load(Path(f"data/encoded/{split}.safetensors")) for split in ("pretrain", "dev"))
    if len(data.pairs):  # none only where `starts` does not list pretrained
        checkpoint = train(checkpoint, data, dev, params.pretrain, params.device, keep_best=False).checkpoint
    checkpoint.save(MODELS / f"pretrained/{alpha}.safetensors")


if __name__ == "__main__":
    run_stage(main)
