"""Lexical and syntactic features of two segments, one from each sentence."""

import functools
import itertools
import re
from collections.abc import Sequence

import numpy as np

from dlstm.alignment.evidence import Evidence
from dlstm.alignment.words import Words
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.chunked import Chunk
from dlstm.text.english import NUMBERS, is_negation
from dlstm.text.sentence import ROOT
from dlstm.text.vectors import WordVectors

TAG_GROUPS = ("NNP", "NN", "VB", "JJ", "RB", "CD", "PRP", "IN", "CC", "DT", "MD", "TO", "W")
RELATIONS = (
    "nsubj",
    "obj",
    "root",
    "obl",
    "nmod",
    "conj",
    "acl",
    "advcl",
    "xcomp",
    "ccomp",
    "cop",
    "aux",
    "advmod",
    "amod",
    "compound",
    "appos",
    "mark",
    "cc",
    "punct",
)
NUMBER_WORDS = {word: value for word, value in NUMBERS.items() if 1 <= value <= 12}


class _Side:
    """Segments of one sentence."""

    def __init__(self, words: Words, segments: Sequence[Chunk]) -> None:
        parse, count = words.parse, len(words)
        self.words = words
        self.member = np.array(
            [[index in segment for index in range(count)] for segment in map(set, segments)]
        )
        self.heads = np.array([head_of(words, segment) for segment in segments])
        self.governors = np.array(
            [head if parse.heads[head] == ROOT else parse.heads[head] for head in self.heads]
        )
        self.starts, self.ends = np.array([[segment[0], segment[-1]] for segment in segments]).T
        self.position = (self.starts + self.ends + 1) / 2 / count
        self.content = self.member & words.is_content
        self.function = self.member & words.is_word & ~words.is_content
        counted = np.where(self.content.any(1, keepdims=True), self.content, self.member)
        self.centres = exact.unit(exact.sums(counted, words.vectors))
        values = np.array([_magnitude(form) for form in words.forms.tolist()])
        self.magnitude = np.fmax.reduce(np.where(self.member, values, np.nan), axis=1)
        self.token_tags = np.array([_rank(tag, TAG_GROUPS) for tag in parse.tags])
        self.token_relations = np.array([_rank(parse.relation(index), RELATIONS) for index in range(count)])
        self.tag, self.relation = self.token_tags[self.heads], self.token_relations[self.heads]
        self.negations = self.member @ np.array([is_negation(form) for form in words.forms.tolist()], int)
        self.tag_counts = self.member @ (self.token_tags[:, None] == np.arange(10)).astype(int)

    def description(self) -> list[Array]:
        words = self.words
        return [
            *(part.sum(1) for part in (self.member, self.content, self.function)),
            self.position,
            self.tag,
            self.relation,
            self.negations,
            self.token_tags[self.starts],
            self.token_relations[self.governors],
            np.full(len(self.member), len(words)),
            np.full(len(self.member), np.isin(words.forms, ["a", "the"]).mean()),
            words.vectors[self.heads].any(1),
        ]

    def coverage(self, other: "_Side", measures: Array) -> list[Array]:
        """How well each own segment's words are matched within each other segment: (own, other) arrays."""
        best = (measures[:, None] * other.member[None, :, :, None]).max(2)  # (tokens, other, measures)
        anywhere = measures.max(1)  # (tokens, measures)
        found = []
        for part in (self.content, self.member & self.words.is_word):
            share = part / np.maximum(part.sum(1, keepdims=True), 1)
            found += list((share[:, :, None, None] * best).sum(1).transpose(2, 0, 1))
        unmatched = best[..., 1] < 1
        loose = self.content[:, :, None] & unmatched  # (own, tokens, other): content words with no same root
        cosines = best[..., 2]
        return [
            *found,
            loose.sum(1),
            self.function.astype(int) @ unmatched,
            np.where(loose, cosines, 1).min(1),
            np.where(loose, cosines, 0).max(1),
            (loose * anywhere[:, 1, None]).sum(1),  # of those, how many match elsewhere
            (loose & np.char.startswith(self.words.parse.tags, "NNP")[:, None]).sum(1),
            cosines[self.heads],
            best[self.heads, :, 1],
            exact.sums(self.content, anywhere[:, None, 2] - cosines),  # regret against the best partner
        ]

    def leftovers(self, other: "_Side", measures: Array) -> Array:
        """(own, other, dimension): the direction of the content words that the other segment lacks."""
        unmatched = ~((measures[..., 1] > 0).astype(int) @ other.member.T).astype(bool)
        return exact.unit(exact.sums(self.content[:, None] & unmatched.T, self.words.vectors))


def segment_features(evidence: Evidence, first: Sequence[Chunk], second: Sequence[Chunk]) -> Array:
    """(first segments, second segments, features)."""
    one, two = _Side(evidence.first, first), _Side(evidence.second, second)
    measures = np.dstack([evidence.measures, _spelling(evidence.first, evidence.second)])
    flipped = measures.transpose(1, 0, 2)
    forward, backward = one.coverage(two, measures), [values.T for values in two.coverage(one, flipped)]
    padded = np.pad(measures[..., 2], 1, constant_values=-1)
    same_root = measures[..., 1]
    columns = [
        *(values[:, None] for values in one.description()),
        *(values[None] for values in two.description()),
        *forward,
        *backward,
        *(left - right for left, right in zip(forward, backward, strict=True)),  # which side says more
        *(np.minimum(left, right) for left, right in zip(forward[:10], backward[:10], strict=True)),
        *(one.tag_counts[:, None] - two.tag_counts).transpose(2, 0, 1),
        *measures[np.ix_(one.heads, two.heads)].transpose(2, 0, 1),
        *measures[np.ix_(one.governors, two.governors)].transpose(2, 0, 1)[1:4],
        measures[np.ix_(one.starts, two.starts)][..., 2],
        measures[np.ix_(one.heads, two.governors)][..., 2],
        measures[np.ix_(one.governors, two.heads)][..., 2],
        padded[np.ix_(one.starts, two.starts)],  # the words just before
        padded[np.ix_(one.ends + 2, two.ends + 2)],  # and just after
        (one.centres[:, None] * two.centres).sum(-1),
        (one.leftovers(two, measures) * two.leftovers(one, flipped).transpose(1, 0, 2)).sum(-1),
        one.content.sum(1)[:, None] - two.content.sum(1),
        one.member.sum(1)[:, None] - two.member.sum(1),
        np.abs(one.position[:, None] - two.position),
        one.tag[:, None] == two.tag,
        one.relation[:, None] == two.relation,
        one.negations[:, None] != two.negations,
        np.abs(one.magnitude[:, None] - two.magnitude),  # NaN unless both have a number
        same_root.max(1).mean(),  # how alike the sentences are as a whole
        same_root.max(0).mean(),
        (exact.unit(evidence.first.vectors.sum(0)) * exact.unit(evidence.second.vectors.sum(0))).sum(),
    ]
    features = np.empty((len(first), len(second), len(columns)), np.float32)
    for index, column in enumerate(columns):
        features[..., index] = column
    return features


def word_features(evidence: Evidence, first: Chunk, second: Chunk) -> list[str]:
    """The words that each side has and the other lacks, alone and in pairs."""
    sides = ((evidence.first, first), (evidence.second, second))
    one, two = (
        {str(words.lemmas[index]): words.parse.tags[index][:3] for index in segment if words.is_word[index]}
        for words, segment in sides
    )
    only_one, only_two = sorted(one.keys() - two.keys()), sorted(two.keys() - one.keys())
    heads = [str(words.lemmas[head_of(words, segment)]) for words, segment in sides]
    tags = [
        " ".join(sorted(side[word] for word in only)) for side, only in ((one, only_one), (two, only_two))
    ]
    pairs = list(itertools.product(only_one[:4], only_two[:4]))
    return [
        *(f"first {word}" for word in only_one),
        *(f"second {word}" for word in only_two),
        *(f"either {word}" for word in only_one + only_two),
        *(f"pair {left} {right}" for left, right in pairs),
        *(f"unordered {min(pair)} {max(pair)}" for pair in pairs),
        f"heads {min(heads)} {max(heads)}",
        f"all {only_one} {only_two}",
        f"tags {tags}",
        f"sizes {min(len(only_one), 3)} {min(len(only_two), 3)} {min(len(one.keys() & two.keys()), 2)}",
    ]


def leftover_features(
    words: Words, segment: Chunk, matched: Array, vectors: WordVectors
) -> tuple[Array, list[float]]:
    """The words of a segment that are not `matched` on the other side: their direction, and their kind."""
    left = [index for index in itertools.compress(segment, matched == 0) if words.is_word[index]]
    content = [index for index in left if words.is_content[index]]
    direction = (np.where(words.is_content[left], 1, 0.5)[:, None] * words.vectors[left]).sum(0)
    tokens, tags, head = words.parse.tokens, words.parse.tags, head_of(words, segment)
    lengths = exact.norm(vectors.matrix([tokens[index] for index in content]))  # longer is more specific
    return direction / max(float(exact.norm(direction)), 1), [
        lengths.mean() if content else np.nan,
        sum(token[0].isupper() for token in tokens) / len(tokens),
        head in content,
        *(sum(tags[index].startswith(tag) for index in content) for tag in ("JJ", "CD")),
        tags[head].endswith("S"),
    ]


def head_of(words: Words, segment: Chunk) -> int:
    """The last token whose own head lies outside the segment, a content word if there is one."""
    tops = [index for index in segment if words.parse.heads[index] not in segment] or list(segment)
    return max(tops, key=lambda index: (bool(words.is_content[index]), bool(words.is_word[index]), index))


def _spelling(first: Words, second: Words) -> Array:
    """Dice overlap of letter trigrams, for misspellings and for Syria against Syrian."""
    one, two = (
        [{f"^{form}$"[i : i + 3] for i in range(len(form))} for form in words.forms.tolist()]
        for words in (first, second)
    )
    return np.array(
        [[2 * len(left & right) / max(len(left) + len(right), 1) for right in two] for left in one]
    )


@functools.lru_cache(maxsize=2**16)
def _magnitude(form: str) -> float:
    """log(1 + n) of a number, and NaN of any other word."""
    digits = form.replace(",", "")
    value = float(digits) if re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", digits) else NUMBER_WORDS.get(form)
    return np.nan if value is None else float(exact.log(1 + value))


def _rank(name: str, groups: Sequence[str]) -> int:
    return next((rank for rank, group in enumerate(groups) if name.startswith(group)), len(groups))
