"""The Python interface: `dlstm.load()`, the model that it returns, and `dlstm.evaluate`."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np

from dlstm.explain.analysis import Analyser, plain
from dlstm.explain.explanation import Explanation
from dlstm.files.limits import MAX_CHARACTERS, check_explainable, check_length
from dlstm.lists.duplicates import Duplicates, groups_of
from dlstm.lists.hit import Hit
from dlstm.lists.pairwise import matrix
from dlstm.metrics.scores import CORRELATIONS
from dlstm.models.engine import Engine, Judgement
from dlstm.models.folder import NAMES, SHIPPED
from dlstm.support.arrays import Array
from dlstm.support.errors import DlstmError
from dlstm.support.messages import summed_up

if TYPE_CHECKING:
    import pandas as pd

    from dlstm.lists.index_folder import Sources
    from dlstm.lists.search import Indexed

__all__ = ["Explanation", "Hit", "Index", "Model", "evaluate", "load"]

Name = str | os.PathLike[str]
Predictor = Iterable[float] | Callable[..., Any]


class Model:
    """Made by `load`. Sentences are not empty, have 5,000 characters at most, and for most models are English."""

    def __init__(self, folder: Name | None, device: str) -> None:
        if not isinstance(folder, str | os.PathLike | None):
            raise DlstmError(f"A model is given by its name or its folder; got {folder!r}.")
        self._engine = Engine(folder, str(device))
        self._manifest, self._source = self._engine.manifest, (self._engine.source, device)
        self._analyser = Analyser(self._engine)

    def __repr__(self) -> str:
        return f"<dlstm model {self._manifest.name}, trained on {self._manifest.corpus}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a copy holds the name or the folder, and loads the model from there."""
        return _reloaded, (*self._source, self._engine.fingerprint)

    @property
    def score_range(self) -> tuple[float, float]:
        return self._manifest.score_range

    @property
    def test_scores(self) -> dict[str, float]:
        """What the model scored on its test set when it was exported. For the package's models, that is SICK's."""
        return dict(self._manifest.test_scores)

    @property
    def threshold(self) -> float | None:
        """The score from which this model takes two sentences to be similar. Someone else's model has none."""
        return self._engine.default_threshold

    @property
    def has_entailment(self) -> bool:
        return self._engine.has_entailment

    @overload
    def similarity(self, first: str, second: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def similarity(self, first: Iterable[str], second: Iterable[str]) -> Array: ...
    def similarity(self, first: Iterable[str], second: Iterable[str]) -> float | Array:
        """Relatedness within `score_range`: of two sentences, or row by row of two equally long sequences."""
        scores = [judged.relatedness for judged in self._judge(_paired(first, second), with_entailment=False)]
        return scores[0] if isinstance(first, str) else np.array(scores)

    @overload
    def entailment(self, first: str, second: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def entailment(self, first: Iterable[str], second: Iterable[str]) -> list[str]: ...
    def entailment(self, first: Iterable[str], second: Iterable[str]) -> str | list[str]:
        """Whether the second follows from the first: a label of the training data, such as ENTAILMENT."""
        if not self.has_entailment:
            raise DlstmError("This model was trained without entailment labels, so it predicts none.")
        labels = [str(each.entailment) for each in self._judge(_paired(first, second), with_entailment=True)]
        return labels[0] if isinstance(first, str) else labels

    def similarity_matrix(self, firsts: Iterable[str], seconds: Iterable[str]) -> Array:
        """(len(firsts), len(seconds)): the `similarity` of each with each."""
        return matrix(self._engine, *self._read(firsts=firsts, seconds=seconds))

    @overload
    def search(  # type: ignore[overload-overlap]
        self,
        queries: str,
        sentences: Iterable[str],
        top: int = 5,
        threshold: float | None = None,
    ) -> list[Hit]: ...
    @overload
    def search(
        self,
        queries: Iterable[str],
        sentences: Iterable[str],
        top: int = 5,
        threshold: float | None = None,
    ) -> list[list[Hit]]: ...
    def search(
        self,
        queries: Iterable[str],
        sentences: Iterable[str],
        top: int = 5,
        threshold: float | None = None,
    ) -> list[Hit] | list[list[Hit]]:
        """As `Index.search`, for a list that is searched once."""
        return self.index(sentences).search(queries, top, threshold)

    def index(self, sentences: Iterable[str]) -> "Index":
        """Encode a list once, to search it often."""
        from dlstm.lists.search import Indexed

        index = Index(self, Indexed.of(self._engine, []), {})
        index.add(sentences)
        return index

    def load_index(self, folder: Name) -> "Index":
        """If another model or an earlier version saved it, its texts are encoded again."""
        from dlstm.lists.index_folder import load_index

        indexed, sources, _ = load_index(self._engine, Path(folder).expanduser())
        return Index(self, indexed, sources)

    def duplicates(self, sentences: Iterable[str], threshold: float | None = None) -> list[list[int]]:
        """Groups of indices. The first of a group is the one to keep, and the others are the same but for spelling.

        With `threshold`, a group also has the sentences that score that much with its first.
        """
        texts = _checked(sentences, "sentences", longest=sys.maxsize)
        found = Duplicates([(text.strip(),) for text in texts])
        if self._threshold(threshold) is None:
            return groups_of(found.same)
        self._warn(self._engine.unreadable_to_report([text for text in texts if len(text) <= MAX_CHARACTERS]))
        matches = found.matches(self._engine, self._engine.checked_threshold(threshold), drops_similar=True)
        return groups_of({row: match.kept for row, match in matches.items()})

    def encode(self, sentences: Iterable[str]) -> Array:
        """Float32 vectors, (sentences, dimension); for a single string, (dimension,)."""
        vectors = self._engine.encode(*self._read(sentences=sentences))
        return np.asarray(vectors[0]) if isinstance(sentences, str) else vectors

    def explain(self, first: str, second: str, chunked: bool = False) -> Explanation:
        """Aligned chunks, and with `wordwise` each word's points. `chunked` takes `[ A cat ] [ sits ]`."""
        if not isinstance(first, str) or not isinstance(second, str):
            raise DlstmError("explain takes two strings. Call it once for each pair.")
        for name, text in (("first", first), ("second", second)):
            _checked(plain(text, chunked), name)
            check_explainable(text, name)
        ((explanation, unreadable),) = self._analyser.analyse([(first, second)], chunked)
        self._warn(unreadable)
        return explanation

    def _threshold(self, threshold: float | None) -> float | None:
        if not isinstance(threshold, Real | None) or isinstance(threshold, bool):
            raise DlstmError(
                f"threshold is {threshold!r}. Give a number within score_range, {self.score_range}."
            )
        return threshold

    def _judge(self, texts: list[tuple[str, str]], with_entailment: bool) -> list[Judgement]:
        judged = self._engine.judge(texts, with_entailment)
        self._warn(text for each in judged for text in each.unreadable)
        return judged

    def _read(self, **arguments: Iterable[str]) -> list[list[str]]:
        lists = [_checked(sentences, name) for name, sentences in arguments.items()]
        self._warn(self._engine.unreadable_to_report([text for texts in lists for text in texts]))
        return lists

    def _warn(self, unreadable: Iterable[str]) -> None:
        with summed_up():
            self._engine.warner()("", unreadable)


class Index:
    """Made by `Model.index` or `Model.load_index`. A hit's `index` counts the sentences in the order of adding."""

    def __init__(self, model: Model, indexed: "Indexed", sources: "Sources") -> None:
        self._model, self._indexed, self._sources = model, indexed, sources
        self._added = list[str]()

    def __len__(self) -> int:
        return len(self._indexed.texts)

    def __repr__(self) -> str:
        return f"<dlstm index of {len(self):,} sentences>"

    @overload
    def search(  # type: ignore[overload-overlap]
        self, queries: str, top: int = 5, threshold: float | None = None
    ) -> list[Hit]: ...
    @overload
    def search(
        self, queries: Iterable[str], top: int = 5, threshold: float | None = None
    ) -> list[list[Hit]]: ...
    def search(
        self, queries: Iterable[str], top: int = 5, threshold: float | None = None
    ) -> list[Hit] | list[list[Hit]]:
        """For each query, its `top` best sentences that score `threshold`. For a single string, that one list.

        They are ranked by a blend of vectors, shared words and the score.
        """
        if not isinstance(top, Integral) or top < 1:
            raise DlstmError(f"top is {top!r}. Give a whole number, 1 or more.")
        (asked,) = self._model._read(queries=queries)
        hits = self._indexed.search(asked, top, self._model._threshold(threshold))
        return hits[0] if isinstance(queries, str) else hits

    def add(self, sentences: Iterable[str]) -> None:
        (texts,) = self._model._read(sentences=sentences)
        self._indexed = self._indexed.plus(texts)
        self._added += texts

    def save(self, folder: Name) -> None:
        from dlstm.lists.index_folder import UNNAMED, save_index

        sources = {**self._sources, UNNAMED: [*self._sources.get(UNNAMED, ()), *self._added]}
        save_index(self._indexed, sources, Path(folder).expanduser())


def load(path: Name | None = None, device: str = "cpu") -> Model:
    """A model of the package (`general` by default), `hf:NAME` or a folder, on `cpu`, `cuda`, `cuda:1` or `auto`."""
    return Model(path, device)


def evaluate(
    models: Model | Name | Iterable[Model | Name] | Mapping[str, Model | Name | Predictor],
    first: Iterable[str],
    second: Iterable[str],
    scores: Iterable[float],
    labels: Iterable[str | None] | None = None,
    metric: str = "pearson",
    all_pairs: bool = False,
) -> "pd.DataFrame":
    """A row for each model and for `tfidf`: correlations with intervals, and paired tests against the best."""
    import pandas as pd

    from dlstm import evaluation

    texts = _paired(first, second)
    try:
        gold = np.array(_listed(scores, "scores"), float)
    except (TypeError, ValueError) as error:
        raise DlstmError(f"scores must be numbers: {error}.") from error
    known = [None] * len(texts) if labels is None else _listed(labels, "labels")
    if gold.shape != (len(texts),) or len(known) != len(texts):
        raise DlstmError(f"Give one score, and one label or none, for each of the {len(texts)} pairs.")
    if any(not isinstance(label, str) and not pd.isna(label) for label in known):
        raise DlstmError("labels must be names such as ENTAILMENT, or None for a pair without one.")
    known = [label if isinstance(label, str) else None for label in known]
    evaluation.check_gold(gold)
    if metric not in CORRELATIONS:
        raise DlstmError(f"metric is {metric!r}. Give one of {', '.join(CORRELATIONS)}.")
    if isinstance(models, Mapping):
        named = list(models.items())
    else:
        is_one = isinstance(models, str) or not isinstance(models, Iterable) or callable(models)
        named = [(_name(model), model) for model in (cast(Any, [models] if is_one else models))]
    systems = [(name, _system(name, model, texts)) for name, model in named]
    rows = evaluation.evaluate(
        evaluation.predictions_of(systems, texts, known),
        texts,
        gold,
        known,
        metric=metric,
        all_pairs=all_pairs,
    )
    return pd.DataFrame.from_dict(rows, orient="index").loc[list(rows)].rename_axis("model")


def _name(model: object) -> str:
    if not isinstance(model, Model | str | os.PathLike):
        raise DlstmError(
            'Give predictions or a function under a name, as in evaluate({"mine": predictions}, …).'
        )
    return model._source[0] if isinstance(model, Model) else str(model)


@functools.lru_cache(maxsize=4)  # a pool sends the model with every task
def _reloaded(source: str, device: str, fingerprint: str) -> Model:
    is_name = not Path(source).is_absolute()
    model = Model(SHIPPED / source if source in NAMES else source, device)
    if not is_name and model._engine.fingerprint != fingerprint:
        raise DlstmError(
            f"The model in {source} has changed since it was loaded. Load it again with dlstm.load."
        )
    return model


def _paired(first: Iterable[str], second: Iterable[str]) -> list[tuple[str, str]]:
    firsts, seconds = _checked(first, "first"), _checked(second, "second")
    if isinstance(first, str) != isinstance(second, str) or len(firsts) != len(seconds):
        raise DlstmError(
            f"Give two strings, or two equally long sequences; got {len(firsts)} and {len(seconds)} sentences."
        )
    return list(zip(firsts, seconds, strict=True))


def _listed(values: Iterable[Any], name: str) -> list[Any]:
    """What iterates over names, or in no order, would be misread without a word."""
    if hasattr(type(values), "columns") or isinstance(values, Mapping):
        raise DlstmError(
            f"{name} is a {type(values).__name__}. Give one of its columns, such as data['sentence']."
        )
    if isinstance(values, Set):
        raise DlstmError(f"{name} is a {type(values).__name__}, which has no order. Give a list.")
    if not isinstance(values, Iterable):
        raise DlstmError(f"{name} must be a string or a sequence; got {values!r}.")
    return list(values)


def _checked(sentences: Iterable[str], name: str, longest: int = MAX_CHARACTERS) -> list[str]:
    texts = [sentences] if isinstance(sentences, str) else _listed(sentences, name)
    for index, text in enumerate(texts):
        where = name if isinstance(sentences, str) else f"{name}[{index}]"
        if not isinstance(text, str) or not text.strip():
            raise DlstmError(f"{where} is {text!r}. Every sentence must be text, and not empty.")
        check_length(text, where, longest)
    return list(map(str, texts))


def _system(name: str, model: Any, texts: list[tuple[str, str]]) -> Engine | Array:
    from dlstm.evaluation import checked_predictions

    if isinstance(model, Model | str | os.PathLike):
        return (model if isinstance(model, Model) else load(model))._engine
    if hasattr(model, "similarity_pairwise"):  # of sentence-transformers, like the next
        model = model.similarity_pairwise(*(model.encode(list(side)) for side in zip(*texts, strict=True)))
    elif hasattr(model, "num_labels"):
        model = model.predict(texts)
    elif callable(model):
        model = _called(model, texts)
    values = _listed(model.tolist() if hasattr(model, "device") else model, name)
    return checked_predictions(
        name, {f"{name}[{index}]": value for index, value in enumerate(values)}, len(texts)
    )


def _called(function: Callable[..., Any], texts: list[tuple[str, str]]) -> Any:
    """It takes two lists and gives a score for each pair, or else it takes one pair."""
    firsts, seconds = map(list, zip(*texts, strict=True))
    try:
        if np.ndim(scores := function(firsts, seconds)):
            return scores
    except (AttributeError, TypeError):
        if np.ndim(function(*texts[0])):  # then it is not one for a single pair, and the error is its own
            raise
    return list(map(function, firsts, seconds))
