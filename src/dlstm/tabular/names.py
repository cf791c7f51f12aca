"""The usual names of the columns."""

import re
from collections.abc import Sequence

from dlstm.tabular.sheet import Layout, as_text

_STEMS = ("sentence", "sent", "text", "question", "string", "phrase", "s", "q", "")
SENTENCE_NAMES = [
    *((stem + one, stem + two) for stem in _STEMS for one, two in ("12", "ab") if stem or one == "a"),
    *(
        (one + stem, two + stem)
        for stem in ("", "sentence", "text")
        for one, two in (("first", "second"), ("left", "right"))
    ),
    ("premise", "hypothesis"),
    ("source", "target"),
    ("anchor", "positive"),
    ("reference", "candidate"),
    ("1string", "2string"),
]
# In order of preference. `label` can be either a score or an entailment label; its values tell.
NAMES = {
    "score": [
        "relatednessscore",
        "relatedness",
        "similarityscore",
        "similarity",
        "score",
        "goldscore",
        "gold",
        "sim",
        "rating",
        "isduplicate",
        "duplicate",
        "paraphrase",
        "quality",
        "label",
    ],
    "label": ["entailmentjudgment", "entailmentlabel", "entailment", "goldlabel", "nli", "relation", "label"],
    "split": ["split", "semevalset", "set", "subset", "partition"],
}


def normal(name: object) -> str:
    return re.sub(r"[\W_]+", "", as_text(name).casefold())


def sentence_names(cells: Sequence[object], layout: Layout) -> tuple[str, str] | None:
    """The two sentence columns' names in normal form, if `cells` is a header that has them."""
    names = set(map(normal, cells)) - {""}
    if layout.first and layout.second and {normal(layout.first), normal(layout.second)} <= names:
        return None if layout.first.isdigit() else (normal(layout.first), normal(layout.second))
    return next((pair for pair in SENTENCE_NAMES if names.issuperset(pair)), None)
