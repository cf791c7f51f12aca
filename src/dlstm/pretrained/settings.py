"""The sections of params.yaml for pretrained encoders."""

from typing import Literal

from dlstm.support.settings import Section

Pooling = Literal["mean", "cls"]


def at_revision(encoder: str, revision: str | None) -> str:
    return f"{encoder}@{revision}" if revision else encoder


class PretrainedSettings(Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    nli: str = "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
