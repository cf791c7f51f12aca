"""Draw each seed's starting weights."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset


def main(params: Params) -> None:
    input_size = Dataset.load(paths.encoded("train")).sentences.vectors.shape[1]
    for alpha in params.alphas:
        start = Checkpoint.initial(
            params.encoder,
            input_size,
            params.initialize,
            alpha,
            params.seeds,
            params.encoders.get(params.encoder),
            params.initialize.vector_scale,
        )
        start.save(paths.start("scratch", alpha))
