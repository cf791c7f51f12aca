"""The usual names of the columns."""

import re
import unicodedata
from collections.abc import Sequence

from dlstm.files.sheet import Layout, as_text
from dlstm.text.english import word_set

_STEMS = ("sentence", "sent", "text", "question", "string", "phrase", "word")
PLAIN_NAMES = [
    *((stem + one, stem + two) for stem in _STEMS for one, two in ("12", "ab")),
    *(
        (one + stem, two + stem)
        for stem in ("sentence", "text")
        for one, two in (("first", "second"), ("left", "right"))
    ),
    ("premise", "hypothesis"),
    ("1string", "2string"),
]
# These also name columns of other things, such as a corpus or a language.
VAGUE_NAMES = [
    *((stem + one, stem + two) for stem in "sq" for one, two in ("12", "ab")),
    ("a", "b"),
    ("first", "second"),
    ("left", "right"),
    ("source", "target"),
    ("anchor", "positive"),
    ("reference", "candidate"),
    ("question", "sentence"),
]
LIST_NAMES = {"text", "sentence", "question", "query"}
BOTH_IN_ONE = {"text", "texts", "pair", "sentences"}

SCORE_NAMES = word_set(
    "relatednessscore relatedness similarityscore similarity score goldscore gold sim rating "
    "isduplicate duplicate paraphrase isparaphrase quality"
)
# In ranks. A name beats those of a later rank, and two columns of one rank need the user's word.
LABEL_NAMES = [
    {"entailmentjudgment", "entailmentlabel", "entailment", "goldlabel", "nli"},
    {"relation"},
    {"labeltext", "labelname"},
    {"label", "labels"},
]
NLI_LABELS = {"entailment", "neutral", "contradiction"}
SPLIT_NAMES = [{"split"}, {"semevalset"}, {"partition"}]
COLUMN_NAMES = {"id", "pairid", "idx", "index"}.union(SCORE_NAMES, *LABEL_NAMES, *SPLIT_NAMES)
STS_INPUT_NAME = re.compile(r"STS[^/]*\.input\.[^/]*$")
# Words that people use when they name a column of sentences themselves.
TEXT_WORDS = re.compile(
    r"\b(sentence|text|question|answer|response|reply|query|original|rewrit\w+|paraphrase|translation|summary"
    r"|reference|candidate|source|target|premise|hypothesis|claim|title|caption|description|version|column|name|subject|body|message)s?\b",
    re.IGNORECASE,
)


def normal(name: object) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", as_text(name)).casefold())


def sentence_names(cells: Sequence[object], layout: Layout) -> list[tuple[str, str]]:
    """The names of sentence columns, in normal form, that `cells` has if it is a header."""
    names = set(map(normal, cells)) - {""}
    if layout.first and layout.second and not layout.first.isdecimal():
        given = normal(layout.first), normal(layout.second)
        if names.issuperset(given):
            return [given]
    return [pair for pair in PLAIN_NAMES + VAGUE_NAMES if names.issuperset(pair)]


def is_header(cells: Sequence[object], layout: Layout) -> bool:
    """By its names alone."""
    names = set(map(normal, cells))
    return bool(sentence_names(cells, layout) or (names & BOTH_IN_ONE and names & COLUMN_NAMES))
