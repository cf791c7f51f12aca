"""Sentence similarity with D-LSTM and iUBC. The public interface is `__all__`; see docs/python.md."""

import importlib
from typing import TYPE_CHECKING, Any

from dlstm.support.errors import DlstmError

if TYPE_CHECKING:
    from dlstm.api import Explanation, Hit, Index, Model, evaluate, load

__version__ = "0.2.0"
__all__ = ["DlstmError", "Explanation", "Hit", "Index", "Model", "evaluate", "load"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line and the stages start quickly."""
    if name in __all__:
        return getattr(importlib.import_module("dlstm.api"), name)
    raise AttributeError(f"module 'dlstm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
