"""Fetch the encoder of `wordwise` or `multilingual`, so that the stages that use it need no network."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.pretrained.hub import copy_files
from dlstm.pretrained.runtime import Runtime


def main(params: Params, name: str) -> None:
    settings = params.wordwise if name == "wordwise" else params.multilingual
    Runtime(
        settings.encoder, settings.layers
    )  # so that one which cannot run is refused before a job is queued
    copy_files(settings.encoder, paths.wordwise_encoder(name))
