"""Write the fine-tuned transformer as a model folder."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import add_transformer
from dlstm.models.folder import write_manifest
from dlstm.support.files import atomic
from dlstm.support.params import Params, at_revision


def main(params: Params) -> None:
    seed, encoder = (
        params.transformer.seeds[0],
        at_revision(params.transformer.encoder, params.transformer.revision),
    )
    with atomic(paths.CANDIDATES / "transformer") as folder:
        write_manifest(folder, add_transformer(folder, paths.CANDIDATES / "tuned", encoder, 0.0, seed))
