"""Write the `tuned` D-LSTM as a model folder."""

from dlstm.corpora.pairs import texts_of
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import add_network, borrow_aligner, describe
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.models.folder import SHIPPED, SICK, TextSetup, write_manifest
from dlstm.models.seen import add_seen
from dlstm.siamese.tuned import Tuned
from dlstm.support.files import atomic
from dlstm.support.params import Params
from dlstm.support.records import read_json


def main(params: Params) -> None:
    tuned, version = Tuned.load(paths.TUNED), read_json(paths.PARSE_COUNTS)["parser"]
    checkpoint = tuned.run.checkpoint.only(tuned.run.best_model)
    text = TextSetup(
        parser=params.parse,
        parser_version=version,
        vectors=params.embeddings,
        dimension=checkpoint.input_size,
    )
    with atomic(paths.CANDIDATES / "tuned") as folder:
        add_network(folder, checkpoint, text, paths.TUNED_HEADS)
        borrow_aligner(folder, SHIPPED / SICK)  # scored pairs cannot teach an aligner
        add_seen(folder, texts_of(read_split("train")))
        write_manifest(folder, describe(tuned, "own", read_score_range(), text))
