"""A sentence-transformers model or cross-encoder, run by that library."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dlstm.models.folder import GENERAL, HUB, SHIPPED
from dlstm.models.general.scorer import GeneralScorer
from dlstm.models.scorer import Scorer
from dlstm.pretrained.hub import find_file, source_of
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.memory import Memory
from dlstm.support.records import read_json
from dlstm.text.pairs import ENTAILMENT, LABELS, Texts

REMEMBERED_SENTENCES = 100_000
INSTALL = "Install it with: pip install 'sentence-transformers>=6'"


class EmbeddingScorer(Scorer):
    """Its score is the model's own similarity, which is usually the cosine."""

    cheap_pairs, score_range = 2000, (-1.0, 1.0)
    has_known_scale = False

    def __init__(self, model: Any) -> None:
        self._model, self._recent = model, Memory[str, Array](REMEMBERED_SENTENCES)
        self.dimension = self.encode(["a"]).shape[1]

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, None]:
        vectors = self.encode([text for pair in texts for text in pair])
        similarities = self._model.similarity_pairwise(vectors[::2], vectors[1::2])
        return (similarities.double().cpu().numpy() + 1) / 2, None

    def encode(self, texts: Sequence[str]) -> Array:
        def encode_new(new: list[str]) -> Any:
            return self._model.encode(new, show_progress_bar=False)

        return np.stack(self._recent.values(texts, encode_new))

    def positions(self, texts: Sequence[str]) -> Array:
        vectors = self.encode(texts)
        is_cosine = self._model.similarity_fn_name == "cosine"
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True) if is_cosine else vectors

    def forget(self) -> None:
        self._recent.clear()


class CrossScorer(Scorer):
    """Its score is the model's one output or, for an NLI model, the probability of entailment."""

    cheap_pairs, score_range, dimension = 200, (0.0, 1.0), 0
    has_known_scale = False

    def __init__(self, model: Any, classes: Sequence[str]) -> None:
        self._model = model
        self._classes, self.has_entailment = [name.upper() for name in classes], len(classes) > 1
        if self.has_entailment and sorted(self._classes) != sorted(LABELS):
            raise DlstmError(
                f"This cross-encoder has the classes {', '.join(classes)}, so it gives no single score. "
                "Score the pairs with it yourself, and give evaluate the predictions."
            )
        self._finder = GeneralScorer(SHIPPED / GENERAL)  # of the candidates, in a search

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        outputs = self._model.predict(list(texts), show_progress_bar=False, apply_softmax=self.has_entailment)
        if not self.has_entailment:
            return outputs.astype(float), None
        labels = [self._classes[index] for index in outputs.argmax(1)]
        return outputs[:, self._classes.index(ENTAILMENT)].astype(float), labels if with_entailment else None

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
    from dlstm.pretrained.loading import loading_safely, without_safetensors

    # Earlier ones run code that a folder names.
    if int(sentence_transformers.__version__.partition(".")[0]) < 6:
        raise DlstmError(f"{name} needs a newer package. {INSTALL}")
    name = name.removeprefix(HUB)
    source, revision = source_of(name)

    def settings(file: str) -> Any:
        return read_json(found) if (found := find_file(name, file)) else {}

    with loading_safely(name):
        modules = settings("modules.json")
        for folder in (Path(module["path"]) for module in modules):
            has_safetensors = find_file(name, str(folder / "model.safetensors"))
            if not has_safetensors and find_file(name, str(folder / "pytorch_model.bin")):
                raise without_safetensors(name)
        options: dict[str, Any] = {
            "device": device,
            "revision": revision,
            "model_kwargs": {"use_safetensors": True},
        }
        is_classifier = any(
            "SequenceClassification" in kind for kind in settings("config.json").get("architectures") or ()
        )
        if settings("config_sentence_transformers.json").get("model_type") == "CrossEncoder" or (
            is_classifier and not modules
        ):
            model = sentence_transformers.CrossEncoder(source, **options)
            classes = model.config.id2label if model.num_labels > 1 else {0: "score"}
            return CrossScorer(model, [classes[index] for index in range(len(classes))])
        return EmbeddingScorer(sentence_transformers.SentenceTransformer(source, **options))
