"""Fetch the encoder, so that the training stages need no network."""

from dlstm.relatedness.transformer.pretrained import load_encoder, save_encoder
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    save_encoder(paths.PRETRAINED_TRANSFORMER, *load_encoder(params.transformer.encoder))


if __name__ == "__main__":
    run_stage(main)
