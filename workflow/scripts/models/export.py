"""Write the model folder that `dlstm.load` and `--model` take."""

from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.cards import model_card
from dlstm.lab.steps.export import add_aligner, add_network, describe, save_model
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.models.folder import TextSetup
from dlstm.siamese.tuned import Tuned
from dlstm.support.records import read_json
from dlstm.text.settings import VectorSettings
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    tuned, provenance = Tuned.load(paths.TUNED), read_json(paths.PROVENANCE)

    def text_setup(vectors: VectorSettings, table: Path) -> TextSetup:
        version, dimension = provenance["versions"]["parser"], WordVectors.load(table).dimension
        return TextSetup(parser=params.parse, parser_version=version, vectors=vectors, dimension=dimension)

    text = text_setup(params.embeddings, paths.WORD_VECTORS)
    alignment = {name: own["best"] for name, own in read_json(paths.ISTS_SCORES).items() if "best" in own}

    def write(folder: Path) -> None:
        add_network(folder, tuned, text, paths.TUNED_HEADS)
        if alignment:  # without iUBC, `explain` takes the package's aligner
            add_aligner(
                folder,
                paths.best(params.seeds[0]),
                text_setup(params.ists.joint_vectors, paths.JOINT_VECTORS),
            )

    save_model(
        paths.EXPORT,
        describe(tuned, "tuned", params.corpus, read_score_range(), text),
        write=write,
        learned=read_split("train") + read_split("dev"),
        test=read_split("test"),
        card=lambda manifest: model_card(
            manifest, alignment, provenance["versions"], tuned.run.checkpoint.device
        ),
    )
