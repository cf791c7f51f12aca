"""Write the `tuned` D-LSTM as a model folder."""

from dlstm.corpora.pairs import read_score_range
from dlstm.inference.export import add_network, borrow_aligner, describe
from dlstm.inference.folder import SHIPPED, SICK, TextSetup, write_manifest
from dlstm.relatedness.tuned import Tuned
from dlstm.support import paths
from dlstm.support.files import atomic, read_json
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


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
        write_manifest(folder, describe(tuned, "own", read_score_range(), text))


if __name__ == "__main__":
    run_stage(main)
