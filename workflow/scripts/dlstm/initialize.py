"""Draw each seed's starting weights."""

from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    input_size = Dataset.load(paths.encoded("train")).sentences.vectors.shape[1]
    for alpha in params.alphas:
        start = Checkpoint.initial(params.encoder, input_size, params.initialize, alpha, params.seeds)
        start.save(paths.start("scratch", alpha))


if __name__ == "__main__":
    run_stage(main)
