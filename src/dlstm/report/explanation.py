"""Why two sentences are similar, in each of the forms that `explain` offers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dlstm.corpora.chunked import Link
from dlstm.corpora.wa import format_wa
from dlstm.inference.engine import Analysis
from dlstm.report.html import render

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


@dataclass(frozen=True)
class Explanation(Analysis):
    """Public: `relatedness`, `entailment`, `alignments`, `roles` and the `to_` methods."""

    @property
    def alignments(self) -> list[dict[str, Any]]:
        """Each link's two texts, relation, score and token numbers, which count from 1 as in .wa files."""
        return [
            {
                **{
                    side: " ".join(words)
                    for side, words in zip(("first", "second"), self.pair.words(link), strict=True)
                },
                "relation": link.label,
                "score": link.score,
                "first_tokens": [index + 1 for index in link.first],
                "second_tokens": [index + 1 for index in link.second],
            }
            for link in self.pair.links
        ]

    @property
    def roles(self) -> dict[str, dict[str, list[str]]]:
        """For `first` and `second`, the words that the model took as subject, predicate and object."""
        return {
            side: {role: [word for word, own in words if own == role] for role in ROLES}
            for side, words in zip(("first", "second"), self.words, strict=True)
        }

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
        }

    def to_wa(self) -> str:
        return format_wa([self.pair])

    def to_html(self) -> str:
        """A whole page, which needs no other file."""
        return page([self])

    def _repr_html_(self) -> str:
        return render("notebook.html", explanation=self, meanings=MEANINGS)

    def chunk_rows(self, side: int) -> list[tuple[str, str]]:
        """For the page: each chunk's text and relation."""
        relations = {index: link.relation for link in self.pair.links for index in link.sides[side]}
        return [
            (" ".join(self.pair.tokens[side][index] for index in chunk), relations[chunk[0]])
            for chunk in self.pair.chunks[side]
        ]

    def link_rows(self) -> list[tuple[Link, list[int], list[int]]]:
        """For the page: each link, and the rows of its chunks on the left and on the right."""

        def rows(link: Link, side: int) -> list[int]:
            return [row for row, chunk in enumerate(self.pair.chunks[side]) if chunk[0] in link.sides[side]]

        return [(link, rows(link, 0), rows(link, 1)) for link in self.pair.aligned]


def page(explanations: Iterable[Explanation]) -> str:
    return render("explain.html", explanations=explanations, meanings=MEANINGS)
