"""Fetch the encoder, so that the training stages need no network."""

from dlstm.lab.workflow import paths
from dlstm.support.params import Params, at_revision
from dlstm.transformer.pretrained import download_encoder


def main(params: Params) -> None:
    download_encoder(
        paths.PRETRAINED_TRANSFORMER,
        at_revision(params.transformer.encoder, params.transformer.revision),
        needs_offsets=True,
    )
