"""Write the chosen transformer as a model folder."""

from dlstm.lab.report.cards import model_card
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import add_transformer, seal
from dlstm.lab.workflow.stored import read_split
from dlstm.models.folder import CARD
from dlstm.support.files import atomic, write_text
from dlstm.support.params import Params, at_revision
from dlstm.support.records import read_json


def main(params: Params) -> None:
    choice = read_json(paths.TRANSFORMER_CHOICE)
    alpha, seed = choice["alpha"], choice["seed"]
    with atomic(paths.TRANSFORMER_EXPORT) as folder:
        manifest = add_transformer(
            folder,
            paths.EXPORT,
            at_revision(params.transformer.encoder, params.transformer.revision),
            alpha,
            seed,
        )
        sealed = seal(folder, manifest, read_split("test"))
        write_text(folder / CARD, model_card(sealed, {}, choice["versions"], choice["device"]))
