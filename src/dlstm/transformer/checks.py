"""What holds for a pretrained transformer, whether torch or ONNX Runtime runs it."""

import logging
from collections.abc import Mapping
from pathlib import Path

from dlstm.corpora.pairs import LABELS
from dlstm.support.errors import DlstmError

MAX_PIECES = 512

log = logging.getLogger(__name__)


def warn_if_cut(is_cut: bool, longest: int) -> None:
    if is_cut:
        log.warning("A transformer reads %d pieces at most, so it misses the end of long texts", longest)


def label_columns(name: str | Path, classes: Mapping[int, str] | Mapping[str, str]) -> list[int]:
    """Where an NLI model puts each of LABELS. `classes` is the id2label of its config."""
    columns = {label.upper(): int(index) for index, label in classes.items()}
    if columns.keys() != set(LABELS):
        raise DlstmError(
            f"{name} has the classes {', '.join(columns)}. An NLI model has {', '.join(LABELS)}."
        )
    return [columns[label] for label in LABELS]
