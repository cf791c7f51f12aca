"""What the engine needs of a model. Each kind of model folder has a scorer."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

from dlstm.corpora.pairs import Texts
from dlstm.support.arrays import Array

if TYPE_CHECKING:
    from dlstm.models.reader import Reader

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

    def points(self, texts: Sequence[str]) -> Array:
        """A row for each sentence. Those that would score high lie close, by Euclidean distance."""

    def can_read(self, texts: Sequence[str]) -> list[bool]: ...

    def forget(self) -> None:
        """Empty the memory of recent sentences and words."""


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


def remembered(
    recent: OrderedDict[str, T], texts: Sequence[str], compute: Callable[[list[str]], Iterable[T]], limit: int
) -> list[T]:
    """Each text's value, which is computed only if it is not among the `limit` most recent."""
    if new := list(dict.fromkeys(text for text in texts if text not in recent)):
        recent.update(zip(new, compute(new), strict=True))
    for text in texts:
        recent.move_to_end(text)
    values = [recent[text] for text in texts]
    while len(recent) > limit:
        recent.popitem(last=False)
    return values
