"""Fetch the sentence encoder and the NLI model, so that the stages that use them need no network."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.pretrained.loading import download_encoder


def main(params: Params) -> None:
    download_encoder(paths.SENTENCE_ENCODER, params.pretrained.encoder)
    download_encoder(paths.NLI_MODEL, params.pretrained.nli, classifier=True)
