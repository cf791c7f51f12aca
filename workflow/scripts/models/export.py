"""Write the model folder that `dlstm.load` and `--model` take."""

from pathlib import Path

from dlstm.corpora.pairs import texts_of
from dlstm.lab.report.cards import model_card
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import add_aligner, add_network, describe, seal
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.models.folder import CARD, TextSetup
from dlstm.models.seen import add_seen
from dlstm.siamese.tuned import Tuned
from dlstm.support.files import atomic, write_text
from dlstm.support.params import Params, VectorSettings
from dlstm.support.records import read_json
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    tuned, provenance = Tuned.load(paths.TUNED), read_json(paths.PROVENANCE)

    def text_setup(vectors: VectorSettings, table: Path) -> TextSetup:
        version, dimension = provenance["versions"]["parser"], WordVectors.load(table).dimension
        return TextSetup(parser=params.parse, parser_version=version, vectors=vectors, dimension=dimension)

    manifest = describe(
        tuned, params.corpus, read_score_range(), text_setup(params.embeddings, paths.WORD_VECTORS)
    )
    with atomic(paths.EXPORT) as folder:
        add_network(folder, tuned.run.checkpoint.only(tuned.run.best_model), manifest.text, paths.TUNED_HEADS)
        add_aligner(
            folder, paths.best(params.seeds[0]), text_setup(params.ists.joint_vectors, paths.JOINT_VECTORS)
        )
        add_seen(folder, texts_of(read_split("train") + read_split("dev")))
        alignment = {
            name: systems["best"]
            for name, systems in read_json(paths.ISTS_SCORES).items()
            if "best" in systems
        }
        sealed = seal(folder, manifest, read_split("test"))
        write_text(
            folder / CARD, model_card(sealed, alignment, provenance["versions"], tuned.run.checkpoint.device)
        )
