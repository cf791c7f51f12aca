"""Write the fine-tuned transformer as a model folder."""

from dlstm.inference.export import add_transformer
from dlstm.inference.folder import write_manifest
from dlstm.relatedness.transformer.runs import NETWORK
from dlstm.support import paths
from dlstm.support.files import atomic
from dlstm.support.params import Params, at_revision
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    seed, encoder = (
        params.transformer.seeds[0],
        at_revision(params.transformer.encoder, params.transformer.revision),
    )
    with atomic(paths.CANDIDATES / "transformer") as folder:
        network = paths.transformer_run(0.0, seed) / NETWORK
        write_manifest(
            folder, add_transformer(folder, network, paths.CANDIDATES / "tuned", encoder, 0.0, seed)
        )


if __name__ == "__main__":
    run_stage(main)
