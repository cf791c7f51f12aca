"""Fetch the two transformers of `accurate`, so that the stages that use them need no network."""

from dlstm.relatedness.transformer.pretrained import download_encoder
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    download_encoder(paths.SENTENCE_ENCODER, params.pretrained.encoder)
    download_encoder(paths.NLI_MODEL, params.pretrained.nli, classifier=True)


if __name__ == "__main__":
    run_stage(main)
