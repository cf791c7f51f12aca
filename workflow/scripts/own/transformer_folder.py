"""Write the fine-tuned transformer as a model folder."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.export import save_model, transformer_parts
from dlstm.pretrained.settings import at_revision


def main(params: Params) -> None:
    encoder = at_revision(params.transformer.encoder, params.transformer.revision)
    manifest, parts = transformer_parts(paths.CANDIDATES / "tuned", encoder, 0.0, params.transformer.seeds[0])
    save_model(paths.CANDIDATES / "transformer", manifest, parts)
