"""Write the chosen transformer as a model folder."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.cards import model_card
from dlstm.lab.steps.export import save_model, transformer_parts
from dlstm.lab.steps.stored import read_split
from dlstm.pretrained.settings import at_revision
from dlstm.support.records import read_json


def main(params: Params) -> None:
    choice = read_json(paths.TRANSFORMER_CHOICE)
    encoder = at_revision(params.transformer.encoder, params.transformer.revision)
    save_model(
        paths.TRANSFORMER_EXPORT,
        *transformer_parts(paths.EXPORT, encoder, choice["alpha"], choice["seed"]),
        test=read_split("test"),
        card=lambda manifest: model_card(manifest, {}, choice["versions"], choice["device"]),
    )
