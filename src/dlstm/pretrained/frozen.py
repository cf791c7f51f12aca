"""Pretrained transformers as they come, in torch: for a GPU, and for the families that ONNX Runtime is not given."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dlstm.pretrained.damage import not_finite
from dlstm.pretrained.hub import MAX_PIECES, CutWarning, label_columns
from dlstm.pretrained.loading import load_encoder, longest_input
from dlstm.support.arrays import Array, batches_by_length

CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 1024, 8192


class Pretrained:
    def __init__(self, name: str | Path, device: str, classifier: bool = False) -> None:
        self.tokenizer, model = load_encoder(name, classifier)
        self.model = model.to(device).eval()
        self._limit = min(longest_input(self.tokenizer, model), MAX_PIECES)
        self._name, self._cut = name, CutWarning()

    def tokenized(self, *sides: Sequence[str]) -> Any:
        """Of sentences, or of two lists that make pairs."""
        whole = self.tokenizer(*map(list, sides), verbose=False)
        self._cut.check(longest := max(map(len, whole["input_ids"])), self._limit)
        if longest <= self._limit:
            return whole
        return self.tokenizer(*map(list, sides), truncation=True, max_length=self._limit)

    def padded(self, tokenized: Any, chosen: Array) -> Any:
        rows = {name: [own[index] for index in chosen] for name, own in tokenized.items()}
        return self.tokenizer.pad(rows, return_tensors="pt").to(self.model.device, non_blocking=True)

    @torch.no_grad()
    def apply(self, function: Callable[[Any], torch.Tensor], *sides: Sequence[str]) -> Array:
        """A row for each text or pair, from `function` on batches of like lengths."""
        tokenized = self.tokenized(*sides)
        lengths = np.array(list(map(len, tokenized["input_ids"])))
        tokens = CPU_BATCH_TOKENS if self.model.device.type == "cpu" else GPU_BATCH_TOKENS
        batches = list(batches_by_length(lengths, tokens))
        outputs = torch.cat([function(self.padded(tokenized, chosen)) for chosen in batches])
        if not outputs.isfinite().all():
            raise not_finite(self._name, "outputs")
        return outputs.cpu().numpy()[np.concatenate(batches).argsort()]


class SentenceEncoder(Pretrained):
    def vectors(self, texts: Sequence[str]) -> Array:
        """The mean state, at length 1."""

        def pooled(batch: Any) -> torch.Tensor:
            states = self.model(**batch).last_hidden_state * batch["attention_mask"][..., None]
            return torch.nn.functional.normalize(states.sum(1))

        return self.apply(pooled, texts)


class NliModel(Pretrained):
    def __init__(self, name: str | Path, device: str) -> None:
        super().__init__(name, device, classifier=True)
        self.columns = label_columns(name, self.model.config.id2label)

    def log_probabilities(self, texts: Sequence[tuple[str, str]]) -> Array:
        """(pairs, LABELS)."""
        logits = self.apply(
            lambda batch: self.model(**batch).logits.log_softmax(-1), *zip(*texts, strict=True)
        )
        return logits[:, self.columns]
