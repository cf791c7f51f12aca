"""Draw each seed's starting weights. They are the same for every α, so that runs compare in pairs."""

from pathlib import Path

from dlstm.common.files import atomic
from dlstm.config import Params
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.weights import Checkpoint, initial_weights
from dlstm.stage import run_stage


def main(params: Params) -> None:
    input_size = Dataset.load(Path("data/encoded/train.safetensors")).sentences.vectors.shape[1]
    weights = initial_weights(input_size, params.initialize, params.seeds)
    with atomic(Path("models/relatedness/scratch")) as folder:
        for alpha in params.alphas:
            Checkpoint(weights, alpha, params.seeds, [0] * len(weights)).save(folder / f"{alpha}.safetensors")


if __name__ == "__main__":
    run_stage(main)
