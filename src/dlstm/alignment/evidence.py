"""How well each token of one sentence matches each token of the other.

The word aligner follows Sultan et al. 2014: similar words in similar contexts, surest evidence first.
A high vector cosine stands in for its paraphrase database, and runs of proper nouns for its named entities.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from dlstm.alignment.words import Words
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.chunked import ChunkedPair
from dlstm.text.sentence import ROOT, Sentence
from dlstm.text.vectors import WordVectors

PARAPHRASE = 0.9
WORD_WEIGHT = 0.9  # against 0.1 for the context
WINDOW = 3
# Relations that paraphrases exchange: "the man's hat" and "the hat of the man", active and passive.
ALIKE_RELATIONS = [
    {"nsubj", "obj", "obl", "iobj", "acl"},
    {"nmod", "compound", "amod", "appos", "flat", "obl"},
]

Context = Callable[[int, int], float]


@dataclass(frozen=True)
class Evidence:
    """The four token-by-token measures of one pair."""

    first: Words
    second: Words
    measures: Array  # (first, second, 4): lower-case match, stem or lemma match, cosine, word aligner

    @classmethod
    def gather(
        cls, pair: ChunkedPair, parses: Mapping[str, Sentence], vectors: WordVectors, paraphrase_cosine: float
    ) -> "Evidence":
        first, second = (Words(parses[text], vectors) for text in pair.texts)
        cosines = exact.product(first.vectors, second.vectors.T).astype(np.float32)
        aligner = _Alignment(first, second, cosines >= paraphrase_cosine)
        cosines = np.maximum(cosines, aligner.identical)  # equal words have 1, with or without a vector
        measures = np.stack([aligner.identical, aligner.same_root, cosines, aligner.run()], -1)
        return cls(first, second, measures * (first.is_word[:, None] & second.is_word)[..., None])


class _Alignment:
    def __init__(self, first: Words, second: Words, paraphrases: Array) -> None:
        self.first, self.second = first, second
        self.identical = first.forms[:, None] == second.forms
        self.same_root = (first.stems[:, None] == second.stems) | (first.lemmas[:, None] == second.lemmas)
        self.similarity = np.where(self.identical | self.same_root, 1, PARAPHRASE * paraphrases)
        self.content = first.is_content[:, None] & second.is_content
        self.aligned = np.zeros_like(self.identical)

    def run(self) -> Array:
        self._identical_runs()
        self._groups(self.first, self.second, self.aligned)
        self._groups(self.second, self.first, self.aligned.T)
        names = _is_name(self.first)[:, None] & _is_name(self.second)
        self._greedy(names & self.identical, self._window_context, needs_context=False)
        alike = self.similarity * self.content
        self._greedy(self.content, lambda i, j: self._dependency_context(i, j, alike))
        self._greedy(self.content, self._window_context, needs_context=False)
        self._greedy(~self.content, lambda i, j: self._dependency_context(i, j, self.aligned))
        self._greedy(~self.content, self._aligned_neighbours)
        return np.asarray(self.aligned)

    def _is_free(self, i: int, j: int) -> bool:
        return not self.aligned[i].any() and not self.aligned[:, j].any()

    def _identical_runs(self) -> None:
        runs = []
        for i, j in np.argwhere(self.identical).tolist():
            length = int(np.append(self.identical[i:, j:].diagonal(), False).argmin())
            if length > 1 and self.first.is_content[i : i + length].any():
                runs.append((length, i, j))
        for length, i, j in sorted(runs, key=lambda run: -run[0]):
            if all(self._is_free(i + step, j + step) for step in range(length)):
                self.aligned[range(i, i + length), range(j, j + length)] = True

    @staticmethod
    def _groups(one: Words, other: Words, aligned: Array) -> None:
        """One token for several: `well-known` for `well known`, `UN` for `United Nations`."""
        forms, is_name = other.forms.tolist(), _is_name(other)
        for i, token in enumerate(one.parse.tokens):
            parts, letters = token.lower().split("-"), list(token.lower().replace(".", ""))
            is_acronym = token.isupper() and len(letters) > 1
            for j in range(len(other)):
                words, names = slice(j, j + len(parts)), slice(j, j + len(letters))
                if len(parts) > 1 and forms[words] == parts:
                    span = words
                elif is_acronym and [form[0] for form in forms[names]] == letters and is_name[names].all():
                    span = names
                else:
                    continue
                if not aligned[i].any() and not aligned[:, span].any():
                    aligned[i, span] = True

    def _greedy(self, allowed: Array, context: Context, needs_context: bool = True) -> None:
        candidates = []
        for i, j in np.argwhere(allowed & (self.similarity > 0)).tolist():
            if self._is_free(i, j) and ((evidence := context(i, j)) > 0 or not needs_context):
                candidates.append((WORD_WEIGHT * self.similarity[i, j] + (1 - WORD_WEIGHT) * evidence, i, j))
        for _, i, j in sorted(candidates, key=lambda candidate: -candidate[0]):
            if self._is_free(i, j):
                self.aligned[i, j] = True

    def _dependency_context(self, i: int, j: int, evidence: Array) -> float:
        return float(
            sum(
                evidence[k, m]
                for k, first_relation in _arcs(self.first, i)
                for m, second_relation in _arcs(self.second, j)
                if first_relation == second_relation
                or any({first_relation, second_relation} <= alike for alike in ALIKE_RELATIONS)
            )
        )

    def _window_context(self, i: int, j: int) -> float:
        near = self.similarity * self.content
        near[i], near[:, j] = 0, 0
        return float(near[max(i - WINDOW, 0) : i + WINDOW + 1, max(j - WINDOW, 0) : j + WINDOW + 1].sum())

    def _aligned_neighbours(self, i: int, j: int) -> float:
        rows, columns = self.aligned.shape
        neighbours = (i - 1, j - 1), (i + 1, j + 1)
        return float(sum(0 <= k < rows and 0 <= m < columns and self.aligned[k, m] for k, m in neighbours))


def _is_name(words: Words) -> Array:
    return np.array([tag.startswith("NNP") for tag in words.parse.tags])


def _arcs(words: Words, index: int) -> Iterator[tuple[int, str]]:
    """The token's head and its children, each with the arc's relation."""
    parse = words.parse
    if parse.heads[index] != ROOT:
        yield parse.heads[index], parse.relation(index)
    yield from ((child, parse.relation(child)) for child, head in enumerate(parse.heads) if head == index)
