"""Write the `tuned` D-LSTM as a model folder."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import add_network, describe, save_model
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.models.folder import TextSetup
from dlstm.siamese.tuned import Tuned
from dlstm.support.records import read_json


def main(params: Params) -> None:
    tuned, version = Tuned.load(paths.TUNED), read_json(paths.PARSE_COUNTS)["parser"]
    size = tuned.run.checkpoint.input_size
    text = TextSetup(parser=params.parse, parser_version=version, vectors=params.embeddings, dimension=size)
    save_model(
        paths.CANDIDATES / "tuned",
        describe(tuned, "tuned", "own", read_score_range(), text),
        write=lambda folder: add_network(folder, tuned, text, paths.TUNED_HEADS),
        learned=read_split("train"),
    )
