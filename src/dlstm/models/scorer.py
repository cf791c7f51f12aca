"""What the engine needs of a model. Each kind of model folder has a scorer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from dlstm.models.language.words import Language, is_foreign
from dlstm.support.arrays import Array
from dlstm.text.pairs import Texts

if TYPE_CHECKING:
    from dlstm.models.reader import Reader
    from dlstm.models.wordwise.model import Charge

T = TypeVar("T")


class Scorer(ABC):
    """It says what it needs, so that nothing else asks which kind a model is."""

    dimension: int
    cheap_pairs: int  # about as many as it scores in a few seconds
    has_entailment = False
    has_points = False  # whether its score is a sum over words
    has_encoder = False  # a pretrained one, so that the aligner may download one too
    # Of shared words and of the score, against 1 for the cosine of the positions.
    search_weights = 0.25, 0.25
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

    def query_positions(self, texts: Sequence[str]) -> Array:
        """Those of queries, which a search compares with the `positions` of a list."""
        return self.positions(texts)

    def judge_hits(self, texts: Texts) -> Array:
        """The relatedness of pairs of a query and a row of a list."""
        return self.judge(texts, False)[0]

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
