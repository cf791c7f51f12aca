"""A row's words, without what only shows how it was typed: markup, spacing, punctuation and the form of numbers."""

import functools
import html
import itertools
import re
import sys
import unicodedata
from collections import Counter
from typing import NamedTuple

from dlstm.files.limits import MAX_CHARACTERS
from dlstm.text.english import NUMBERS, word_set
from dlstm.text.normalise import plain_apostrophes, spelled_out, with_primes

ENTITY = re.compile(r"&(?:amp;)*#?\w+;")
TAG = re.compile(r"</?(\w+)(?:\s[^<>]*)?/?>")
TARGET = re.compile(r"""(?:href|src)=["']([^"'#][^"']*)""")
# Not <del>, <sup> and their like, which change what a text says.
LOOKS = word_set("a b i u em strong span font div p h1 h2 h3 h4 h5 h6 ul ol li code pre small mark body html")
BREAKS = word_set("br hr p li")  # these need no closing tag
EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*])([^*]+)(?<=\S)\1(?![\w*])")
NUMBER_SIGN = re.compile(r"\b(?:no\.|nr\b\.?|number\b)\s*(?=#?\d)", re.IGNORECASE)

LETTER = (
    r"[^\s\x00-@\[-`{-\x7f′]"  # once `_Characters` has set the symbols apart; accents and vowel signs too
)
WORD = re.compile(
    rf"""\ ?+( [A-Za-z]++(?=[ ,]|\.?$)                                      # the usual case comes first
    | (?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+                          # an address
    | (?i:https?://|www\.|(?<![\w-])[\w-]++\.[a-z]{{2,3}}/)[^\s<>"']*[^\s<>"'.,;:!?)\]]
    | \d+(?i:st|nd|rd|th)\b
    | (?:(?<![\w-])-)?(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*                    # a number, a date or a time
    | (?<!\S)(?:[A-FOa-fo]|AB|ab|Rh)-(?=[.,;?!)]?(?!\S))                    # a grade or a blood type
    | (?<!\S)[wW]/(?:[oO]\b|(?=\s)) | {LETTER}+
    | (?<!\S)[:;]-?[()](?!\S) | != | && | \|\| | ′+ | [$%&+<=>@^]
    | (?<=\w)\#(?!\d) | (?<=\d)\* | (?<=\s)\*(?=\s\w) | (?<=\d\s)/(?=\s\d) | ~(?=\d)
    )(?=(\.?))
    """,
    re.VERBOSE,
)
CODE_LETTERS = re.compile(r"(?<![^\W\d_])[^\W\d_]++(?=-?[\d_])|(?:(?<=[\d_])|(?<=[\d_]-))[^\W\d_]+")
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
MULTIPLES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
SPELLINGS = {
    "%": "percent",
    "&": "and",
    "w/": "with",
    "w/o": "without",
    "′′": "inch",
    **{word: f"{place}{word[-2:]}" for place, word in enumerate(ORDINALS.split(), 1)},
}


class Word(NamedTuple):
    text: str  # in lower case
    written: str
    is_dotted: bool = False
    is_in_code: bool = False  # it touches a digit or an underscore, as in M8 and AB-7


class _Characters(dict[int, str]):
    """For `str.translate`: what stands for each character beyond ASCII."""

    def __missing__(self, code: int) -> str:
        self[code] = plain = self._plain(chr(code)) if code > 127 else chr(code)
        return plain

    @staticmethod
    def _plain(character: str) -> str:
        category, folded = unicodedata.category(character), unicodedata.normalize("NFKC", character)
        if category == "Cf" or character in "™®©\ufe0fـ":
            return ""
        if category == "Nd":
            return str(unicodedata.digit(character))
        if category == "No":  # 10² is not 102, nor is 1½ eleven halves
            return " " + folded.replace("⁄", "/")
        if category == "Pd" or character == "−":
            return "-"
        if character in "′″‰№":
            return {"″": "′′", "№": "#", "‰": " ‰ "}.get(character, character)
        if folded.isascii():
            return folded
        if category[0] in "PZ":
            return '"' if character in "“”" else " "
        is_ideograph = unicodedata.name(character, "").startswith("CJK")
        return " x " if character == "×" else f" {folded} " if category[0] == "S" or is_ideograph else folded


_CHARACTERS = _Characters()


@functools.lru_cache(2**14)
def words_of(text: str) -> tuple[Word, ...]:
    """Never empty. A text of punctuation alone, or one that is too long to score, is one word."""
    words = []
    if len(text) <= MAX_CHARACTERS:
        words = list(itertools.starmap(_word, WORD.findall(plain := _plain(text))))
        if re.search(r"[\d_]", plain):
            letters = set(CODE_LETTERS.findall(plain))
            words = [word._replace(is_in_code=True) if word.written in letters else word for word in words]
    if not NUMBERS.keys().isdisjoint([word.text for word in words]):
        words = _with_digits(words)
    return tuple(words) or (Word(whole := " ".join(text.split()), whole),)


def differing_words(first: str, second: str) -> str:
    """Those that only the first has, a bar, and those that only the second has."""
    sides = words_of(first), words_of(second)
    shown = []
    for own, other in (sides, sides[::-1]):
        left, only = Counter(word.text for word in other), []
        for word in own:
            left[word.text] -= 1
            only += [word.written] * (left[word.text] < 0)
        shown.append(" ".join(only))
    return " | ".join(shown).strip() if any(shown) else ""


def _plain(text: str) -> str:
    if "&" in text:
        text = ENTITY.sub(lambda entity: html.unescape(re.sub("^&(amp;)+(?=.)", "&", entity[0])), text)
    if "<" in text:
        text = _without_tags(text)
    if "*" in text:
        text = EMPHASIS.sub(r"\2", text)
    if not text.isascii():
        text = plain_apostrophes(text).translate(_CHARACTERS)
    text = spelled_out(NUMBER_SIGN.sub("", text))
    return with_primes(text).replace("'", "") if "'" in text or '"' in text else text


def _without_tags(text: str) -> str:
    """A tag that is never closed is spoken of, as in `the <b> tag`. A link keeps its target."""
    lower = text.lower()

    def replaced(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        is_markup = name in BREAKS or (name in LOOKS and f"</{name}>" in lower)
        return f" {' '.join(TARGET.findall(tag[0]))} " if is_markup else tag[0]

    return TAG.sub(replaced, text)


@functools.lru_cache(2**16)
def _word(written: str, dot: str) -> Word:
    text = written.casefold().replace("i\u0307", "i")  # from the Turkish İ
    if not text.isalpha():
        if THOUSANDS.fullmatch(text):
            text = text.replace(",", "")
        elif "/" in text and "." in text:  # the case of a link's path matters
            text = re.sub(r"^(\w+://)?[^/]*", lambda host: host[0].lower(), written)
    return Word(sys.intern(SPELLINGS.get(text, text)), written, bool(dot))


def _with_digits(words: list[Word]) -> list[Word]:
    """`twenty one` is 21, and `two hundred` is 200."""
    joined, value = list[Word](), None  # `value` is that of the last word, if it was spelled out
    for word in words:
        own = NUMBERS.get(word.text)
        if value and word.text in MULTIPLES and value < MULTIPLES[word.text]:
            own = value * MULTIPLES[word.text]
        elif value and own and value >= 20 and value % (10 if own < 10 else 100) == 0:
            own += value
        else:
            joined.append(word if own is None else Word(str(own), word.written.lower()))
            value = own
            continue
        joined[-1], value = Word(str(own), f"{joined[-1].written} {word.written.lower()}"), own
    return joined
