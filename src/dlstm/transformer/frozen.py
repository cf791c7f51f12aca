"""What two pretrained transformers say of a pair, as they come: an encoder's cosine and an NLI model's verdict."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dlstm.corpora.pairs import LABELS
from dlstm.support.arrays import Array, batches_by_length
from dlstm.support.errors import DlstmError
from dlstm.transformer.pretrained import load_encoder, longest_input

CPU_BATCH_TOKENS, GPU_BATCH_TOKENS, MAX_TOKENS = 1024, 8192, 512

log = logging.getLogger(__name__)


class Pretrained:
    def __init__(self, name: str | Path, device: str, classifier: bool = False) -> None:
        self.tokenizer, model = load_encoder(name, classifier)
        self.model = model.to(device).eval()
        self._limit = min(longest_input(self.tokenizer, model), MAX_TOKENS)

    def tokenized(self, *sides: Sequence[str]) -> Any:
        """Of sentences, or of two lists that make pairs."""
        return self.tokenizer(*map(list, sides), truncation=True, max_length=self._limit)

    def padded(self, tokenized: Any, chosen: Array) -> Any:
        rows = {name: [own[index] for index in chosen] for name, own in tokenized.items()}
        return self.tokenizer.pad(rows, return_tensors="pt").to(self.model.device, non_blocking=True)

    @torch.no_grad()
    def apply(self, function: Callable[[Any], torch.Tensor], *sides: Sequence[str]) -> Array:
        """A row for each text or pair, from `function` on batches of like lengths."""
        tokenized = self.tokenized(*sides)
        lengths = np.array(list(map(len, tokenized["input_ids"])))
        if lengths.max() == self._limit:
            log.warning(
                "A transformer reads %d pieces at most, so it misses the end of long texts", self._limit
            )
        tokens = CPU_BATCH_TOKENS if self.model.device.type == "cpu" else GPU_BATCH_TOKENS
        batches = list(batches_by_length(lengths, tokens))
        outputs = torch.cat([function(self.padded(tokenized, chosen)) for chosen in batches])
        return outputs.cpu().numpy()[np.concatenate(batches).argsort()]


class SentenceEncoder(Pretrained):
    def vectors(self, texts: Sequence[str]) -> Array:
        """The mean state, at length 1."""

        def pooled(batch: Any) -> torch.Tensor:
            states = self.model(**batch).last_hidden_state * batch["attention_mask"][..., None]
            return torch.nn.functional.normalize(states.sum(1))

        return self.apply(pooled, texts)

    def cosines(self, texts: Sequence[tuple[str, str]]) -> Array:
        distinct, places = _distinct(text for pair in texts for text in pair)
        vectors = self.vectors(distinct)[places]
        return np.asarray((vectors[::2] * vectors[1::2]).sum(1))


class NliModel(Pretrained):
    def __init__(self, name: str | Path, device: str) -> None:
        super().__init__(name, device, classifier=True)
        own = {label.upper(): index for index, label in self.model.config.id2label.items()}
        if own.keys() != set(LABELS):
            raise DlstmError(
                f"{name} has the classes {', '.join(own)}. An NLI model has {', '.join(LABELS)}."
            )
        self.columns = [own[label] for label in LABELS]

    def log_probabilities(self, texts: Sequence[tuple[str, str]]) -> Array:
        """(pairs, LABELS)."""
        distinct, places = _distinct(iter(texts))
        logits = self.apply(
            lambda batch: self.model(**batch).logits.log_softmax(-1), *zip(*distinct, strict=True)
        )
        return logits[places][:, self.columns]


def _distinct(items: Iterator[Any]) -> tuple[list[Any], list[int]]:
    index: dict[Any, int] = {}
    places = [index.setdefault(item, len(index)) for item in items]
    return list(index), places
