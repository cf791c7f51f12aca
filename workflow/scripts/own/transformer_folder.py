"""Write the fine-tuned transformer as a model folder."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import save_model, transformer_parts
from dlstm.support.params import Params, at_revision


def main(params: Params) -> None:
    encoder = at_revision(params.transformer.encoder, params.transformer.revision)
    manifest, parts = transformer_parts(paths.CANDIDATES / "tuned", encoder, 0.0, params.transformer.seeds[0])
    save_model(paths.CANDIDATES / "transformer", manifest, parts)
