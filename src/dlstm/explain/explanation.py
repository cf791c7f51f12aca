"""Why two sentences are similar, in each of the forms that `explain` offers."""

import difflib
import functools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from dlstm.explain.html import render
from dlstm.support.errors import DlstmError
from dlstm.text.chunked import Chunk, ChunkedPair, Link
from dlstm.text.wa import format_wa

if TYPE_CHECKING:
    from dlstm.models.wordwise.model import Charge

RoledWords = list[tuple[str, str | None]]
WordPoints = dict[str, Any]  # the word, its partner or None, and its points
Points = list[list[WordPoints]]  # for each sentence, one for each word

TYPED_WORD = re.compile(r"\w+|\S")
ROLES = ("subject", "predicate", "object")
MEANINGS = {
    "EQUI": "same meaning",
    "SPE1": "the first is more specific",
    "SPE2": "the second is more specific",
    "SIMI": "similar",
    "REL": "related",
    "OPPO": "opposite",
    "NOALI": "no counterpart",
}
SEPARATE_MODEL = (
    "The chunks are aligned by a separate model: they do not show how the score or the label was reached."
)
SHARES = (
    "A word's points are its share of what the score lacks. They are not what deleting the word would give back, "
    "since the other words would then cost more or less."
)
SUMS = "A separate model aligns the chunks, and each shows the sum of its words' points."
VISIBLE = 0.005  # fewer points are shown as none
SUMMARY = (
    *("relatedness", "entailment", "first_share_aligned", "second_share_aligned"),
    *("opposed", "only_in_first", "only_in_second", "disagreement"),
)


@dataclass(frozen=True)
class Explanation:
    """Public: `relatedness`, `entailment`, `points`, `alignments`, `roles`, `disagreement` and the `to_` methods."""

    sentences: tuple[str, str]
    relatedness: float | None  # None with an empty sentence
    entailment: str | None
    score_range: tuple[float, float]
    pair: ChunkedPair
    words: tuple[RoledWords, RoledWords]
    points: Points | None = None
    why_no_chunks: str | None = field(default=None, repr=False)

    @property
    def alignments(self) -> list[dict[str, Any]]:
        """Each link's two texts, relation, score and token numbers, which count from 1 as in .wa files."""
        return [
            {
                "first": " ".join(self.pair.words(link)[0]),
                "second": " ".join(self.pair.words(link)[1]),
                "relation": link.label,
                "score": link.score,
                "first_tokens": [index + 1 for index in link.first],
                "second_tokens": [index + 1 for index in link.second],
                **({"points": self.points_of(*link.sides)} if self.points else {}),
            }
            for link in self.pair.links
        ]

    def points_of(self, first: Chunk, second: Chunk) -> float:
        """Of these tokens of the two sentences."""
        sides = zip(self._token_points, (first, second), strict=False)
        return math.fsum(points[index] for points, chunk in sides for index in chunk)

    @functools.cached_property
    def _token_points(self) -> list[list[float]]:
        return list(map(token_points, self.points or (), self.pair.tokens))

    @property
    def costly_words(self) -> list[tuple[int, WordPoints]]:
        """Each with its sentence's number, the costliest first."""
        words = [(number, word) for number, own in enumerate(self.points or (), 1) for word in own]
        visible = (own for own in words if own[1]["points"] >= VISIBLE)
        return sorted(visible, key=lambda own: -own[1]["points"])

    @property
    def sum_line(self) -> str:
        """As `5 − 0.41 − 0.62 = 3.97`. The last term takes the rounding, so that the line adds up as printed."""
        first, _ = self.points or ([], [])
        top, score = self.score_range[1], round(self.relatedness or 0, 2)
        lost = min(round(sum(word["points"] for word in first), 2), round(top - score, 2))
        return f"{top:g} − {lost:.2f} (first sentence) − {abs(top - score - lost):.2f} (second) = {score:.2f}"

    @property
    def roles(self) -> dict[str, dict[str, list[str]]]:
        """For `first` and `second`, the words that the parser took as subject, predicate and object."""
        return {
            side: {role: [word for word, own in words if own == role] for role in ROLES}
            for side, words in zip(("first", "second"), self.words, strict=True)
        }

    @property
    def disagreement(self) -> str | None:
        """A sentence that says so, if the chunks speak against the label."""
        label = "" if self.why_no_chunks else (self.entailment or "").upper()
        relations = {link.relation for link in self.pair.links if self._has_words(link)}
        if label in ("ENTAILMENT", "NEUTRAL") and "OPPO" in relations:
            reason = "some are opposites"
        elif label in ("CONTRADICTION", "NEUTRAL") and relations == {"EQUI"}:
            reason = "all mean the same"
        elif label == "CONTRADICTION" and relations.isdisjoint({"OPPO", "SIMI", "REL"}):
            reason = "none conflict"
        elif label == "ENTAILMENT" and relations <= {"NOALI", "REL"}:
            reason = "none match"
        else:
            return None
        return f"The chunks disagree with the label {self.entailment}: {reason}."

    def summary(self) -> list[Any]:
        """The cells of `SUMMARY`. A share is of the words, and opposed ones do not count toward it."""
        links = list(filter(self._has_words, self.pair.links))
        agreeing = [own for own in links if own.relation not in ("NOALI", "OPPO")]
        shares, alone = [], []
        for side, tokens in enumerate(self.pair.tokens):
            words = {index for index, token in enumerate(tokens) if any(map(str.isalnum, token))}
            matched = words & {index for own in agreeing for index in own.sides[side]}
            shares.append(round(len(matched) / len(words), 3) if words and not self.why_no_chunks else None)
            unmatched = (" ".join(self.pair.words(own)[side]) for own in links if not own.sides[1 - side])
            alone.append(" | ".join(unmatched))
        opposed = (" ≠ ".join(map(" ".join, self.pair.words(own))) for own in links if own.relation == "OPPO")
        score = None if self.relatedness is None else round(self.relatedness, 6)
        return [score, self.entailment, *shares, " | ".join(opposed), *alone, self.disagreement or ""]

    def _has_words(self, link: Link) -> bool:
        return any(any(map(str.isalnum, token)) for side in self.pair.words(link) for token in side)

    @property
    def notes(self) -> list[str]:
        """For the terminal and the page."""
        notes = [SHARES, self.why_no_chunks or SUMS] if self.points else [SEPARATE_MODEL]
        return [*filter(None, [self.disagreement]), *notes]

    def costs(self) -> str:
        """For a table's cell."""
        return " | ".join(f"{word['word']} {word['points']:.2f}" for _, word in self.costly_words)

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": int(self.pair.id),
            "first": self.sentences[0],
            "second": self.sentences[1],
            "relatedness": self.relatedness,
            "entailment": self.entailment,
            "tokens": dict(zip(("first", "second"), self.pair.tokens, strict=True)),
            "roles": self.roles,
            "alignments": self.alignments,
            "points": self.points,
        }

    def to_wa(self) -> str:
        if self.why_no_chunks:
            raise DlstmError(f"A .wa file holds aligned chunks, and there are none. {self.why_no_chunks}")
        return format_wa([self.pair])

    def to_html(self) -> str:
        """A whole page, which needs no other file."""
        return page([self])

    def _repr_html_(self) -> str:
        return render("notebook.html", explanation=self, meanings=MEANINGS)

    def chunk_rows(self, side: int) -> list[tuple[str, str, float]]:
        """For the page: each chunk's text, relation and points."""
        relations = {index: link.relation for link in self.pair.links for index in link.sides[side]}
        return [
            (
                " ".join(self.pair.tokens[side][index] for index in chunk),
                relations[chunk[0]],
                self.points_of((), chunk) if side else self.points_of(chunk, ()),
            )
            for chunk in self.pair.chunks[side]
        ]

    def link_rows(self) -> list[tuple[Link, list[int], list[int]]]:
        """For the page: each link, and the rows of its chunks on the left and on the right."""

        def rows(link: Link, side: int) -> list[int]:
            return [row for row, chunk in enumerate(self.pair.chunks[side]) if chunk[0] in link.sides[side]]

        return [(link, rows(link, 0), rows(link, 1)) for link in self.pair.aligned]


def page(explanations: Iterable[Explanation]) -> str:
    return render("explain.html", explanations=explanations, meanings=MEANINGS)


def points_of(
    pair: tuple[str, str], charged: Sequence[tuple[Sequence[str], Sequence["Charge"]]], span: float
) -> Points:
    """`span` is the width of the score's range."""
    typed = [_as_typed(words, text) for (words, _), text in zip(charged, pair, strict=True)]
    return [
        [
            {"word": word, "partner": None if partner is None else others[partner], "points": share * span}
            for word, (partner, share) in zip(words, charges, strict=True)
        ]
        for words, others, (_, charges) in zip(typed, typed[::-1], charged, strict=True)
    ]


def token_points(words: Sequence[WordPoints], tokens: Sequence[str]) -> list[float]:
    """The same points, for the tokens that the aligner made of the sentence."""
    totals = [0.0] * len(tokens)
    for word, owner in zip(words, _owners([word["word"] for word in words], tokens), strict=True):
        totals[owner] += word["points"]
    return totals


def _as_typed(words: Sequence[str], text: str) -> list[str]:
    """With their capitals. A word that the model respells, as `not` for `n't`, keeps the model's spelling."""
    tokens = TYPED_WORD.findall(text) or [text]
    typed = (tokens[owner] for owner in _owners(words, tokens))
    return [
        own if own.casefold() == word.casefold() else word for word, own in zip(words, typed, strict=True)
    ]


def _owners(words: Sequence[str], tokens: Sequence[str]) -> list[int]:
    """For each word, the token that it was made from. Where the two differ, they are paired in order."""
    folded = [word.casefold() for word in words]
    places = [
        place for place, token in enumerate(tokens) if any(map(str.isalnum, token)) or token in folded
    ] or [0]
    matcher = difflib.SequenceMatcher(None, folded, [tokens[at].casefold() for at in places], autojunk=False)
    owners = []
    for _, start, end, first, last in matcher.get_opcodes():
        between = places[first:last] or [places[max(first - 1, 0)]]
        for step, word in enumerate(folded[start:end]):
            in_order = between[step * len(between) // (end - start)]
            holders = (at for at in (in_order, *between) if word in tokens[at].casefold())
            owners.append(next(holders, in_order))
    return owners
