"""The score as a sum over words, and the evidence that labels are learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from dlstm.models.language.words import Language
from dlstm.models.wordwise import network
from dlstm.models.wordwise.features import Described, describe
from dlstm.models.wordwise.links import NO_PARTNER
from dlstm.models.wordwise.reading import Reader, Sentence
from dlstm.pretrained.word_states import WordEncoder
from dlstm.support.arrays import Array, load_tensors, save_tensors

SETUP, NETWORK, ADAPTER = "wordwise.json", "network.safetensors", "adapter.safetensors"


class Setup(BaseModel):
    encoder: str
    layers: list[int]
    language: dict[str, str]  # the checksums of the files of `general` that it reads, if it is for English
    weights: dict[str, str] | None = (
        None  # likewise of the adapter and the network, if they are those of `wordwise`
    )
    nli: str | None = None  # a pretrained model that gives the labels
    contradiction_cosine: float | None = None  # under it, that model's CONTRADICTION becomes NEUTRAL


class Charge(NamedTuple):
    partner: int | None  # a word of the other sentence
    share: float  # of the score's range


def load_reader(
    encoder: str | Path, layers: Sequence[int], adapter: Path, language: Language | None
) -> Reader:
    return Reader(WordEncoder(encoder, layers, load_tensors(adapter)[0]), language)


@dataclass(frozen=True)
class SumOverWords:
    """Its methods take sentences that a `Reader` has read, and (pairs, 2) indices of them."""

    weights: dict[str, Array]
    language: Language | None

    def save(self, folder: Path) -> None:
        save_tensors(folder / NETWORK, self.weights)

    @classmethod
    def load(cls, folder: Path, language: Language | None) -> "SumOverWords":
        return cls(load_tensors(folder / NETWORK)[0], language)

    def relatedness(self, sentences: Sequence[Sentence], pairs: Array) -> Array:
        """Within [0, 1]."""
        scores = np.empty(len(pairs))
        for batch, _, shares in self._charged(sentences, pairs):
            scores[batch] = 1 - shares.sum((1, 2))
        return scores

    def evidence(self, sentences: Sequence[Sentence], pairs: Array) -> Array:
        """A row for each pair: its relatedness, and then each side's word features, pooled in three ways."""
        batches, rows = [], []
        for batch, described, shares in self._charged(sentences, pairs):
            features, totals = described.features, shares.sum(2, keepdims=True)
            costliest = np.take_along_axis(features, shares.argmax(2)[..., None, None], 2)[:, :, 0]
            by_cost = (features * shares[..., None]).sum(2) / totals.clip(network.STEP)
            of_charged = (features * described.is_charged[..., None]).sum(2)
            pooled = [totals, shares.max(2, keepdims=True), costliest * (totals > 0), by_cost, of_charged]
            sides = np.concatenate(pooled, -1).astype(np.float32).reshape(len(batch), -1)
            rows.append(np.column_stack([1 - totals.sum((1, 2)), (totals[:, 0] - totals[:, 1]), sides]))
            batches.append(batch)
        return np.concatenate(rows)[np.concatenate(batches).argsort()]

    def charges(self, first: Sentence, second: Sentence) -> list[list[Charge]]:
        """For each sentence, one for each word."""
        ((_, described, shares),) = self._charged([first, second], np.array([[0, 1]]))
        return [
            [
                Charge(None if partner == NO_PARTNER else partner, share)
                for partner, share in zip(partners[is_word].tolist(), costs[is_word].tolist(), strict=True)
            ]
            for partners, costs, is_word in zip(
                described.partners[0], shares[0], described.is_word[0], strict=True
            )
        ]

    def _charged(
        self, sentences: Sequence[Sentence], pairs: Array
    ) -> Iterator[tuple[Array, Described, Array]]:
        for batch, described in describe(sentences, pairs, self.language):
            yield batch, described, network.shares(self.weights, described)
