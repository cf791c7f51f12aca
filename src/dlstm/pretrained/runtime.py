"""Run a pretrained BERT or RoBERTa on the CPU, in ONNX Runtime. This needs no torch."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import safe_open

from dlstm.pretrained.damage import not_finite
from dlstm.pretrained.graph import INPUT, layers_session
from dlstm.pretrained.hub import fetch, read_config
from dlstm.support.arrays import Array
from dlstm.support.device import threads
from dlstm.support.errors import DlstmError
from dlstm.text.pieces import Splitter

FAMILIES = ("bert", "roberta", "xlm-roberta")
BATCH_PIECES = 128  # with more, the states of a batch no longer fit into a core's cache

T = TypeVar("T")
Adapter = Mapping[str, Array]  # for a matrix NAME, `NAME.up @ NAME.down` is added to it


def can_run(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in FAMILIES
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def check_encoder(name: str | Path, layers: Sequence[int] = ()) -> dict[str, Any]:
    """Its config."""
    if not can_run(config := read_config(name)):
        raise DlstmError(
            f"The transformer {name} cannot be used here: it is a {config.get('model_type')} model. Choose one "
            f"with the usual layers of one of these families: {', '.join(FAMILIES)}."
        )
    if max(layers, default=0) > (depth := config["num_hidden_layers"]):
        raise DlstmError(
            f"The transformer {name} has {depth} layers. Set `layers` to numbers from 1 to {depth}."
        )
    return config


class Runtime:
    def __init__(self, name: str | Path, layers: Sequence[int] = (), adapter: Adapter | None = None) -> None:
        """It gives the states after `layers`, or after the last one."""
        self.config, self._adapter = check_encoder(name, layers), adapter or {}
        self._name = name
        self.is_bert, files = self.config["model_type"] == "bert", fetch(name)
        try:
            self.splitter = Splitter(files.tokenizer.read_text(encoding="utf-8"))
            self.start, self.end = self.splitter.pieces("", with_marks=True)
            self._file = safe_open(files.weights, "numpy")
            self._names = {_usual_name(key): key for key in list(self._file.keys())}
            # It is read row by row: for a multilingual model, it has hundreds of megabytes.
            self._table = self._file.get_slice(self._names["embeddings.word_embeddings.weight"])
            first = 0 if self.is_bert else self.config["pad_token_id"] + 1
            self._places = self.weights("embeddings.position_embeddings.weight")[first:]
            self._segments = self.weights("embeddings.token_type_embeddings.weight")
            self._session = layers_session(
                self.config, self.weights, layers or [self.config["num_hidden_layers"]]
            )
        except DlstmError:
            raise
        except Exception as error:  # safetensors, tokenizers and ONNX Runtime raise bare ones
            raise DlstmError(
                f"The transformer {name} could not be loaded: {error!r}\nIts files in {files.weights.parent} may be "
                "damaged or incomplete. Download or save it again."
            ) from error
        self.longest, self.dimension = self._places.shape

    def weights(self, name: str) -> Array:
        if name not in self._names:
            raise DlstmError(f"The transformer {self._name} lacks the weights {name}. Choose another model.")
        values = self._finite(
            self._file.get_tensor(self._names[name]).astype(np.float32, copy=False), "weights"
        )
        if f"{name}.up" in self._adapter:
            up, down = (self._adapter[f"{name}.{part}"].astype(float) for part in ("up", "down"))
            values = (values + up @ down).astype(np.float32)
        return np.asarray(values)

    def apply(self, texts: Sequence[Sequence[int]], read: Callable[[int, Array], T]) -> list[T]:
        """For each text's pieces, what `read` makes of its index and its states, (pieces, layers, dimension)."""
        by_length = defaultdict(list)  # only texts of one length share a batch, so nothing is padded
        for index, pieces in enumerate(texts):
            by_length[len(pieces)].append(index)
        batches = [
            indices[start : start + size]
            for length, indices in sorted(by_length.items(), reverse=True)
            for size in [max(BATCH_PIECES // length, 1)]
            for start in range(0, len(indices), size)
        ]

        def run(batch: list[int]) -> list[tuple[int, T]]:
            embedded = self._embedded(np.array([texts[index] for index in batch]))
            states = self._finite(np.stack(self._session.run(None, {INPUT: embedded}), 2), "outputs")
            return [(index, read(index, rows)) for index, rows in zip(batch, states, strict=True)]

        pool = ThreadPoolExecutor(threads())
        try:
            found = dict(item for items in pool.map(run, batches) for item in items)
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for every batch
        return [found[index] for index in range(len(texts))]

    def _embedded(self, pieces: Array) -> Array:
        distinct, places = np.unique(pieces, return_inverse=True)
        rows = np.concatenate(
            [self._table[piece : piece + 1] for piece in distinct.tolist()], dtype=np.float32
        )
        is_end = pieces == self.end
        # BERT marks what follows the first text of a pair.
        is_second = (is_end.cumsum(1) > is_end) & self.is_bert & (len(self._segments) > 1)
        summed = (
            self._finite(rows, "weights")[places.reshape(pieces.shape)]
            + self._segments[is_second.astype(int)]
        )
        return np.asarray(summed + self._places[: pieces.shape[1]])

    def _finite(self, values: Array, what: str) -> Array:
        if not np.isfinite(values).all():
            raise not_finite(self._name, what)
        return values


def _usual_name(key: str) -> str:
    """Older checkpoints, such as the original BERT, have gamma and beta, which transformers renames too."""
    bare = key.removeprefix("bert.").removeprefix("roberta.")
    return bare.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
