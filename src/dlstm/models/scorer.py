"""What the engine needs of a model. Each kind of model folder has a scorer."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar, runtime_checkable

from dlstm.corpora.pairs import Texts
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.general.words import Language
    from dlstm.models.reader import Reader
    from dlstm.wordwise.model import Charge

T = TypeVar("T")


class Scorer(Protocol):
    dimension: int
    has_entailment: bool
    cheap_pairs: int  # about as many as it scores in a few seconds

    @property
    def reader(self) -> "Reader | None":
        """None if it scores without a parser."""

    def judge(self, texts: Texts, with_entailment: bool) -> tuple[Array, list[str] | None]:
        """Relatedness within [0, 1], and labels if they are wanted and the model has any."""

    def encode(self, texts: Sequence[str]) -> Array:
        """(sentences, dimension)."""

    def positions(self, texts: Sequence[str]) -> Array:
        """A row for each sentence. Those that would score high have a high cosine."""

    def can_read(self, texts: Sequence[str]) -> list[bool]: ...

    def forget(self) -> None:
        """Empty the memory of recent sentences and words."""


@runtime_checkable
class Charging(Protocol):
    """A scorer whose score is a sum over words."""

    language: "Language | None"  # None if it reads many

    def charges(self, pair: tuple[str, str]) -> list[tuple[Sequence[str], list["Charge"]]]:
        """For each sentence, its words as the model spells them, and what each costs."""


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
