"""Fetch the encoder, so that the training stages need no network."""

from dlstm.relatedness.transformer.pretrained import download_encoder
from dlstm.support import paths
from dlstm.support.params import Params, at_revision
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    download_encoder(
        paths.PRETRAINED_TRANSFORMER,
        at_revision(params.transformer.encoder, params.transformer.revision),
        needs_offsets=True,
    )


if __name__ == "__main__":
    run_stage(main)
