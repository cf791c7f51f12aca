"""A cache that computes many values in one call."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K")
T = TypeVar("T")


class Memory(Generic[K, T]):
    """The values of the most recent texts, with sizes that add up to `limit` at most."""

    def __init__(self, limit: int, size: Callable[[T], int] = lambda _: 1) -> None:
        self._limit, self._size = limit, size
        self._recent, self._total = OrderedDict[K, T](), 0

    def values(self, texts: Sequence[K], compute: Callable[[list[K]], Iterable[T]]) -> list[T]:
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
