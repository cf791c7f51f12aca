"""Fetch the two transformers of `accurate`, so that the stages that use them need no network."""

from dlstm.relatedness.transformer.pretrained import load_encoder, save_encoder
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    save_encoder(paths.SENTENCE_ENCODER, *load_encoder(params.pretrained.encoder))
    save_encoder(paths.NLI_MODEL, *load_encoder(params.pretrained.nli, classifier=True))


if __name__ == "__main__":
    run_stage(main)
