"""Write the chosen transformer as a model folder."""

from dlstm.corpora.pairs import read_split
from dlstm.inference.export import add_transformer, seal
from dlstm.inference.folder import CARD
from dlstm.relatedness.transformer.runs import NETWORK
from dlstm.report.card import model_card
from dlstm.support import paths
from dlstm.support.files import atomic, read_json, write_text
from dlstm.support.params import Params, at_revision
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    choice = read_json(paths.TRANSFORMER_CHOICE)
    alpha, seed = choice["alpha"], choice["seed"]
    with atomic(paths.TRANSFORMER_EXPORT) as folder:
        network = paths.transformer_run(alpha, seed) / NETWORK
        manifest = add_transformer(
            folder,
            network,
            paths.EXPORT,
            at_revision(params.transformer.encoder, params.transformer.revision),
            alpha,
            seed,
        )
        sealed = seal(folder, manifest, read_split("test"))
        write_text(folder / CARD, model_card(sealed, {}, choice["versions"], choice["device"]))


if __name__ == "__main__":
    run_stage(main)
