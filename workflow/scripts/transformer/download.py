"""Fetch the encoder, so that the training stages need no network."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.pretrained.loading import download_encoder
from dlstm.pretrained.settings import at_revision


def main(params: Params) -> None:
    download_encoder(
        paths.PRETRAINED_TRANSFORMER,
        at_revision(params.transformer.encoder, params.transformer.revision),
        needs_offsets=True,
    )
