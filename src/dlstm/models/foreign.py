"""A sentence-transformers model or cross-encoder, run by that library."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy.special import expit

from dlstm.models.folder import GENERAL, HUB, SHIPPED
from dlstm.models.general.scorer import GeneralScorer
from dlstm.models.scorer import Scorer
from dlstm.pretrained.damage import not_finite
from dlstm.pretrained.hub import CONFIG, MODULES, WEIGHTS, CutWarning, source_of
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.memory import Memory
from dlstm.support.records import read_json
from dlstm.text.pairs import ENTAILMENT, LABELS, Texts

REMEMBERED_SENTENCES = 100_000
INSTALL = "Install it with: pip install 'sentence-transformers>=6'"

Role = Literal["query", "document"] | None  # of a text in a search, or of one that is compared as an equal

log = logging.getLogger(__name__)


class EmbeddingScorer(Scorer):
    """Its score is the cosine. The library's other similarities have no bounds."""

    cheap_pairs, score_range = 2000, (-1.0, 1.0)
    has_known_scale = False

    def __init__(self, model: Any) -> None:
        self._model, self._cut = model, CutWarning()
        self._recent = {
            role: Memory[str, Array](REMEMBERED_SENTENCES) for role in (None, "query", "document")
        }
        plain = self.encode(["a"])
        self.dimension = plain.shape[1]
        # Most models read a document as any text, and then `duplicates` need not encode a row twice.
        is_alike = self._longest("document") == self._longest(None)
        if is_alike and np.array_equal(self._vectors(["a"], "document"), plain):
            self._recent["document"] = self._recent[None]
        is_cosine = model.similarity_fn_name == "dot" and np.isclose(np.linalg.norm(plain), 1)
        if model.similarity_fn_name != "cosine" and not is_cosine:
            log.info(
                "The score is the cosine, in place of this model's %s similarity", model.similarity_fn_name
            )

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, None]:
        vectors = self.encode([text for pair in texts for text in pair])
        return _cosine_shares(vectors[::2], vectors[1::2]), None

    def judge_hits(self, texts: Texts) -> Array:
        queries, documents = zip(*texts, strict=True)
        return _cosine_shares(self.query_positions(queries), self.positions(documents))

    def encode(self, texts: Sequence[str]) -> Array:
        return self._vectors(texts, None)

    def positions(self, texts: Sequence[str]) -> Array:
        return self._vectors(texts, "document")

    def query_positions(self, texts: Sequence[str]) -> Array:
        return self._vectors(texts, "query")

    def forget(self) -> None:
        for memory in self._recent.values():
            memory.clear()

    def _vectors(self, texts: Sequence[str], role: Role) -> Array:
        model = self._model
        encode = {None: model.encode, "query": model.encode_query, "document": model.encode_document}[role]

        def encode_new(new: list[str]) -> Any:
            self._cut.check(_most_pieces(model, role, new), self._longest(role))
            return encode(new, show_progress_bar=False)

        return np.stack(self._recent[role].values(texts, encode_new))

    def _longest(self, role: Role) -> float:
        """In pieces. A model may have limits of their own for queries and documents."""
        own = getattr(self._model[0], f"{role}_length", None) if role else None
        return own or self._model.max_seq_length or np.inf


def _cosine_shares(firsts: Array, seconds: Array) -> Array:
    """Row by row, from 0 to 1. As in the library, a vector of zeros has the cosine 0."""
    one, other = firsts.astype(float), seconds.astype(float)
    lengths = np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1)
    return np.asarray(((one * other).sum(1) / lengths.clip(1e-24) + 1) / 2)


def _most_pieces(model: Any, role: Role, texts: Sequence[str], *seconds: Sequence[str]) -> int:
    """Of a text, or of a pair, with its prompt. The library cuts what is too long without a word."""
    if not callable(tokenizer := getattr(model, "tokenizer", None)):  # a table of vectors has no limit
        return 0
    prompt = model.prompts.get(role or model.default_prompt_name) or ""
    pieces = tokenizer([prompt + text for text in texts], *map(list, seconds), verbose=False)
    return max(map(len, pieces["input_ids"]))


class CrossScorer(Scorer):
    """Its score is the model's one output or, for an NLI model, the probability of entailment.

    An output that the model's activation does not bound is a logit, and the score is then its sigmoid.
    """

    cheap_pairs, score_range, dimension = 200, (0.0, 1.0), 0
    has_known_scale = False

    def __init__(self, model: Any, classes: Sequence[str]) -> None:
        from torch import nn

        self._model, self._cut = model, CutWarning()
        self._gives_logits = not isinstance(model.activation_fn, nn.Sigmoid | nn.Tanh)
        if len(classes) == 1 and isinstance(model.activation_fn, nn.Tanh):
            self.score_range = (-1.0, 1.0)
        self._classes, self.has_entailment = [name.upper() for name in classes], len(classes) > 1
        if self.has_entailment and sorted(self._classes) != sorted(LABELS):
            raise DlstmError(
                f"This cross-encoder has the classes {', '.join(classes)}, so it gives no single score. "
                "Score the pairs with it yourself, and give evaluate the predictions."
            )
        self._finder = GeneralScorer(SHIPPED / GENERAL)  # of the candidates, in a search

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        pieces = _most_pieces(self._model, None, *zip(*texts, strict=True))
        self._cut.check(pieces, self._model.max_seq_length or np.inf)
        outputs = self._model.predict(list(texts), show_progress_bar=False, apply_softmax=self.has_entailment)
        if not np.isfinite(outputs := outputs.astype(float)).all():  # a sigmoid or a label would hide it
            raise not_finite(self._model.config.name_or_path, "outputs")
        if not self.has_entailment:
            low, high = self.score_range
            return expit(outputs) if self._gives_logits else (outputs - low) / (high - low), None
        labels = [self._classes[index] for index in outputs.argmax(1)]
        return outputs[:, self._classes.index(ENTAILMENT)], labels if with_entailment else None

    def encode(self, texts: Sequence[str]) -> Array:
        raise DlstmError(
            "A cross-encoder reads two sentences at once, so it has no vectors. Choose another model."
        )

    def positions(self, texts: Sequence[str]) -> Array:
        return self._finder.positions(texts)


def load_foreign(name: str, device: str) -> EmbeddingScorer | CrossScorer:
    """By hf:NAME[@REVISION] or by its folder. Like any transformer here, it may bring no code and no pickle."""
    try:
        import sentence_transformers
    except ModuleNotFoundError as error:
        raise DlstmError(f"{name} needs one more package. {INSTALL}") from error
    from huggingface_hub.constants import HF_HUB_CACHE

    from dlstm.pretrained.loading import check_weights, loading_safely, without_safetensors

    # Earlier ones run code that a folder names.
    if int(sentence_transformers.__version__.partition(".")[0]) < 6:
        raise DlstmError(f"{name} needs a newer package. {INSTALL}")
    name = _with_owner(name.removeprefix(HUB))
    with loading_safely(name) as snapshot:

        def settings(file: str) -> Any:
            return read_json(found) if (found := snapshot.find(file)) else {}

        modules = settings(MODULES)
        for folder in (Path(module["path"]) for module in modules):
            has_safetensors = snapshot.find((folder / WEIGHTS).as_posix())
            if not has_safetensors and snapshot.find((folder / "pytorch_model.bin").as_posix()):
                raise without_safetensors(name)
        is_classifier = any(
            "SequenceClassification" in kind for kind in settings(CONFIG).get("architectures") or ()
        )
        is_cross = settings("config_sentence_transformers.json").get("model_type") == "CrossEncoder" or (
            is_classifier and not modules
        )
        model: Any = (
            sentence_transformers.CrossEncoder if is_cross else sentence_transformers.SentenceTransformer
        )(
            snapshot.source,
            device=device,
            # Only that cache is checked. The library warns if it is named for a cross-encoder.
            cache_folder=HF_HUB_CACHE if "SENTENCE_TRANSFORMERS_HOME" in os.environ else None,
            # In fewer bits, a score would depend on the batch.
            model_kwargs={"use_safetensors": True, "dtype": "float32"},
            **snapshot.options,
        )
        check_weights(name, model)
        if not is_cross:
            return EmbeddingScorer(model)
        classes = model.config.id2label if model.num_labels > 1 else {0: "score"}
        return CrossScorer(model, [classes[index] for index in range(len(classes))])


def _with_owner(name: str) -> str:
    """The library takes a bare name for one of its own models, so those are the files to check."""
    from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

    source, _ = source_of(name)
    is_whole = "/" in source or Path(source).is_dir() or source.lower() in ORIGINAL_TRANSFORMER_MODELS
    return name if is_whole else f"sentence-transformers/{name}"
