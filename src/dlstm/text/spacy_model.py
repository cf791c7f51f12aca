"""Load a spaCy pipeline once per process; the parser and the vectors share it."""

import functools
from typing import TYPE_CHECKING

from dlstm.common.errors import DlstmError
from dlstm.text.settings import DEFAULT_SPACY_MODEL

if TYPE_CHECKING:
    from spacy.language import Language


@functools.cache
def load_spacy(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=["ner", "senter"])
    except OSError as error:
        command = "dlstm download" if name == DEFAULT_SPACY_MODEL else f"python -m spacy download {name}"
        raise DlstmError(f"The spaCy model {name} is not installed. Install it with: {command}") from error
