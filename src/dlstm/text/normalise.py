"""One spelling for what means the same: apostrophes, contractions, case, numbers and punctuation."""

import re
import sys
import unicodedata

from dlstm.text.english import BEFORE_NOT, CLITICS, NUMBERS, word_set

_APOSTROPHES = re.compile("(?<=\\w)[’‘`´′＇ʹ‛]|ʼ|(?<!\\S)’")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff\ud800-\udfff]")
_NEGATED = re.compile(
    r"\b(?:(\w+?) ?n't|(can)not|(ca|wo|do|does|did|is|are|was|were|has|have|had|could|should|would)nt)(?!\w)",
    re.IGNORECASE,
)
_MAY_BE_NEGATED = re.compile(r"n(?:'t|not|t(?<=[aodsel]nt)(?!\w))")  # far quicker to look for
_CLITIC = re.compile(r"\b(\w+) ?'(s|d|re|ve|ll|m)\b(?=\s*(\w*)\s*(\w*)|)", re.IGNORECASE)


_NEVER_POSSESSIVE = word_set("it he she that there here what who where when why how")
_DETERMINERS = word_set("a an the my your his her its our their")
_AFTER_IS = _DETERMINERS | word_set("not going being")
_AFTER_HAVE = word_set("been got gotten had")
_ADVERBS = word_set("never already just always ever not")
_PARTICIPLES = word_set(
    "gone done seen taken given eaten written left made lost found bought told said known forgotten met sent "
    "paid won heard thought brought spent fallen"
)


def plain_apostrophes(text: str) -> str:
    return _APOSTROPHES.sub("'", text)


def spelled_out(text: str) -> str:
    """With plain apostrophes and no contractions. Case and punctuation stay."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", plain_apostrophes(_INVISIBLE.sub("", text)))
    elif "`" in text:
        text = plain_apostrophes(text)
    if _MAY_BE_NEGATED.search(text.lower()):
        text = _NEGATED.sub(_with_not, text)
    return _CLITIC.sub(_with_verb, text) if "'" in text else text


def _with_not(match: re.Match[str]) -> str:
    verb = match[1] or match[2] or match[3]
    return f"{BEFORE_NOT.get(verb.lower(), verb)} not"


def _with_verb(match: re.Match[str]) -> str:
    """The words that follow tell `is` from `has` and from a possessive, and `would` from `had`."""
    host, clitic, following, then = (part.lower() for part in match.groups(""))
    verb = then if following in _ADVERBS else following
    is_participle = verb in _PARTICIPLES or (verb.endswith("ed") and not verb.endswith("eed"))
    if clitic == "d":
        full = "had" if is_participle or verb in _AFTER_HAVE or verb == "better" else "would"
    elif clitic != "s":
        full = CLITICS[f"'{clitic}"]
    elif host == "let":
        full = "us"
    elif verb in _AFTER_HAVE or (is_participle and (then in _DETERMINERS or following in _ADVERBS - {"not"})):
        full = "has"
    elif host in _NEVER_POSSESSIVE or following in _AFTER_IS:
        full = "is"
    else:
        return match[0]
    return f"{match[1]} {full}"


_WORD = re.compile(
    r"""(?:(?<![\w-])-)?(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*  # a number, with its sign; a date; a time
    | (?:[^\W\d_]\.){2,} | (?:[^\W\d_]\.)+[^\W\d_]\b        # U.S.
    | [^\W\d_]+ | (?<=\w)'s\b
    | [^\w\s.,;:!?'"`()\[\]{}/\\*|~…“”„‘’‚«»‹›‐–—¿¡。、「」-]  # a symbol that means something, such as $ or an emoji
    """,
    re.VERBOSE,
)
_SIGN = r"""(?<![^\s(`'"“‘])(?![.!?]+(?!\S)|-{2,}(?!\S))[-+*/\\=<>&|^%~?:!]{2,}?(?=[.,?!)`'"”’]?(?!\S))  # alone: ==, ?:
    | [=<>!+*/^%|&-]=+(?!>) | [-=]> | && | \|\| | << | >> | (?<=\w)::(?=\w) | \+\+  # also between words
    | (?<=\S\s)[*/\\|~](?=\s\S) | (?<=\d\s)-(?=\s\d) | (?<=\d)\*(?=\d) | ~(?=\d)  # arithmetic
    | (?:(?<=\b[a-fo])|(?<=\bab)|(?<=\brh))-(?=[.,?!)]?(?!\S))  # a grade or a blood type
    | (?<=\d)[′″]+
    |"""
_WORD_OR_SIGN = re.compile(rf"\ ?+([^\W\d_]{{2,}}|{_SIGN}{_WORD.pattern})", re.VERBOSE)  # plain words first
_QUOTED_OR_MEASURE = re.compile(
    r"""(?<!\w)(?:["“][^"“”]*["”]|['‘][^'‘’]*'(?!\w))|(?<=\d)(''|["”]|'(?![^\W\d]))"""
)
_THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_SAME = {
    # `one` is more often a pronoun or an article than a count.
    **{word: str(value) for word, value in NUMBERS.items() if word != "one"},
    **{"%": "percent", "&": "and", "an": "a", "noone": "nobody"},
}
_TENS = "|".join(word for word, value in NUMBERS.items() if value >= 20)
_UNITS = "|".join(word for word, value in NUMBERS.items() if 0 < value < 10)
# Each rewriting with a part of its pattern, which is far quicker to look for.
_REWRITINGS = [
    ("one", re.compile(r"\bno[ -]one\b"), lambda _: "nobody"),
    (" not a", re.compile(r"(there \w+) not (a|an|any)\b"), lambda match: f"{match[1]} no"),
    ("'s ", re.compile(r"'s(?= \w{2,}ing\b)"), lambda _: " is"),
    (
        "ty",
        re.compile(rf"\b({_TENS})[ -]({_UNITS})\b"),
        lambda match: str(sum(map(NUMBERS.__getitem__, match.groups()))),
    ),
]


def plain_words(text: str, keeps_signs: bool = False) -> tuple[str, ...]:
    """In lower case and without punctuation, unless there is nothing else. Never empty.

    Signs are punctuation that carries meaning: operators such as `!=`, the minus of `A-`, and feet and inches.
    """
    # Through upper case, so that ß and SS agree.
    lower = " ".join(spelled_out(text).upper().lower().replace("−", "-").split())
    for part, pattern, replacement in _REWRITINGS:
        if part in lower:
            lower = pattern.sub(replacement, lower)
    if keeps_signs and ("'" in lower or '"' in lower or "”" in lower):
        lower = with_primes(lower)
    found = (_WORD_OR_SIGN if keeps_signs else _WORD).findall(lower)
    words = [
        _SAME.get(word, word) if word.isalnum() or len(word) == 1 else _unpunctuated(word) for word in found
    ]
    return tuple(map(sys.intern, words or lower.split() or ["?"]))


def with_primes(text: str) -> str:
    """A quotation mark after a digit stands for feet or inches, unless it closes a quotation."""
    return _QUOTED_OR_MEASURE.sub(lambda mark: {None: mark[0], "'": "′"}.get(mark[1], "′′"), text)


def _unpunctuated(word: str) -> str:
    if word[0].isalpha():
        return word.replace(".", "")
    return word.replace(",", "") if _THOUSANDS.fullmatch(word) else word
