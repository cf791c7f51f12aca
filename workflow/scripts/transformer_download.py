"""Fetch the encoder, so that the training stages need no network."""

from pathlib import Path

from dlstm.config import Params
from dlstm.stage import run_stage
from dlstm.transformer.network import load_encoder, save_encoder


def main(params: Params) -> None:
    save_encoder(Path("extensions/models/encoder"), *load_encoder(params.transformer.encoder))


if __name__ == "__main__":
    run_stage(main)
