"""Fetch the sentence encoder and the NLI model, so that the stages that use them need no network."""

from dlstm.lab.workflow import paths
from dlstm.support.params import Params
from dlstm.transformer.pretrained import download_encoder


def main(params: Params) -> None:
    download_encoder(paths.SENTENCE_ENCODER, params.pretrained.encoder)
    download_encoder(paths.NLI_MODEL, params.pretrained.nli, classifier=True)
