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
    from thinc.api import NumpyOps

    try:
        # Words are looked up by their hashes, so the 700,000 stored strings would only cost a second.
        nlp = spacy.load(name, exclude=["ner", "senter", "strings"])
    except OSError as error:
        command = "dlstm download" if name == DEFAULT_SPACY_MODEL else f"python -m spacy download {name}"
        raise DlstmError(f"The spaCy model {name} is not installed. Install it with: {command}") from error
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for layer in model.walk() if model else ():
            if isinstance(layer.ops, NumpyOps):
                layer.ops.use_blis = False  # NumPy's BLAS knows newer processors: parsing takes half the time
    return nlp
