"""Cut text into a model's sub-word pieces, with any version of the tokenizers library."""

import json
from typing import Any

from tokenizers import Tokenizer


class Splitter:
    def __init__(self, description: str) -> None:
        """`description` is the text of a tokenizer.json. Its padding and its limit on the length are dropped."""
        tokenizer: Any = Tokenizer.from_str(description)
        if tokenizer.padding or tokenizer.truncation:
            unlimited = json.loads(description) | {"padding": None, "truncation": None}
            tokenizer = Tokenizer.from_str(json.dumps(unlimited))
        # Since tokenizers 1.0, a tokenizer only describes the steps, and its compiled form encodes.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def pieces(self, text: str, with_marks: bool = False) -> list[int]:
        """The marks are the special pieces at the start and the end of a text."""
        return list(map(int, self._tokenizer.encode(text, add_special_tokens=with_marks).ids))

    def text(self, piece: int) -> str:
        return str(self._tokenizer.decode([piece]))
