"""What the engine needs of a model. Each kind of model folder has a scorer."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from dlstm.corpora.pairs import Texts
from dlstm.general.words import Language, is_foreign
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.models.reader import Reader
    from dlstm.wordwise.model import Charge

T = TypeVar("T")


class Scorer(ABC):
    """It says what it needs, so that nothing else asks which kind a model is."""

    dimension: int
    cheap_pairs: int  # about as many as it scores in a few seconds
    has_entailment = False
    has_points = False  # whether its score is a sum over words
    has_encoder = False  # a pretrained one, so that the aligner may download one too
    search_weights = (
        0.25,
        0.25,
    )  # of shared words and of the score, against 1 for the cosine of the positions
    cosine_leeway = 0.2  # how far that cosine may lie under the share of the range that a pair scores
    has_known_scale = True  # whether three quarters of that range mean that two sentences say the same
    language: Language | None = None  # its dictionary of English
    reader: "Reader | None" = None  # its parser and word vectors

    @abstractmethod
    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        """Relatedness within [0, 1], and labels if they are wanted and the model has any."""

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Array:
        """(sentences, dimension)."""

    def positions(self, texts: Sequence[str]) -> Array:
        """A row for each sentence. Those that would score high have a high cosine."""
        return self.encode(texts)

    def charges(self, pair: tuple[str, str]) -> list[tuple[Sequence[str], list["Charge"]]]:
        """If it `has_points`: for each sentence, its words as the model spells them, and what each costs."""
        return []

    def can_read(self, texts: Sequence[str]) -> list[bool]:
        return [not (self.language and is_foreign(self.language.read(text))) for text in texts]

    def forget(self) -> None:
        """Empty the memory of recent sentences and words."""
        if self.language:
            self.language.forget()


def batches(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """In order, with sizes that add up to `limit` at most, so that long sentences take no more memory."""
    batch: list[T] = []
    total = 0
    for item in items:
        if (total := total + (own := size(item))) > limit and batch:
            yield batch
            batch, total = [], own
        batch.append(item)
    if batch:
        yield batch


class Memory(Generic[T]):
    """The values of the most recent texts, with sizes that add up to `limit` at most."""

    def __init__(self, limit: int, size: Callable[[T], int] = lambda _: 1) -> None:
        self._limit, self._size = limit, size
        self._recent, self._total = OrderedDict[str, T](), 0

    def values(self, texts: Sequence[str], compute: Callable[[list[str]], Iterable[T]]) -> list[T]:
        """Each text's value, which is computed only if it is not remembered."""
        if new := list(dict.fromkeys(text for text in texts if text not in self._recent)):
            for text, value in zip(new, compute(new), strict=True):
                self._recent[text] = value
                self._total += self._size(value)
        for text in texts:
            self._recent.move_to_end(text)
        values = [self._recent[text] for text in texts]
        while self._total > self._limit:
            self._total -= self._size(self._recent.popitem(last=False)[1])
        return values

    def clear(self) -> None:
        self._recent.clear()
        self._total = 0
