"""Train the chosen D-LSTM from scratch with a mask that knows no syntax."""

from pathlib import Path

from dlstm.ablations.changes import with_mask
from dlstm.config import Params
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import train
from dlstm.relatedness.weights import Checkpoint, initial_weights
from dlstm.stage import run_stage


def main(params: Params, kind: str) -> None:
    alpha = Checkpoint.load(Path("models/relatedness/dlstm.safetensors")).alpha
    splits = [Dataset.load(Path(f"data/encoded/{split}.safetensors")) for split in ("train", "dev")]
    for seed in params.seeds:  # one by one, since each has a random mask of its own
        data, dev = (with_mask(split, kind, seed) for split in splits)
        start = Checkpoint(
            initial_weights(data.sentences.vectors.shape[1], params.initialize, [seed]), alpha, [seed], [0]
        )
        train(start, data, dev, params.train, params.device).checkpoint.save(
            Path(f"extensions/models/masks/{kind}/{seed}.safetensors")
        )


if __name__ == "__main__":
    run_stage(main)
