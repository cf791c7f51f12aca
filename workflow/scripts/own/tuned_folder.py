"""Write the `tuned` D-LSTM as a model folder."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import describe, save_network, text_setup
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.siamese.tuned import Tuned


def main(params: Params) -> None:
    tuned = Tuned.load(paths.TUNED)
    manifest = describe(
        tuned, "tuned", "own", read_score_range(), text_setup(params.parse, params.embeddings, tuned)
    )
    save_network(paths.CANDIDATES / "tuned", tuned, manifest, read_split("train"), paths.TUNED_HEADS)
