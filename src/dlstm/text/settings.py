"""The sections of params.yaml for the parser and the word vectors."""

from typing import Literal

from dlstm.support.settings import Positive, Section

DEFAULT_SPACY_MODEL = "en_core_web_lg"


class ParserSettings(Section):
    backend: Literal["spacy", "stanza"] = "spacy"
    spacy_model: str = DEFAULT_SPACY_MODEL
    stanza_package: str = "default"
    stanza_dir: str | None = None


class VectorSettings(Section):
    source: Literal["spacy", "gensim", "file"] = "spacy"
    name: str = DEFAULT_SPACY_MODEL
    length: Positive | None = 1.0
