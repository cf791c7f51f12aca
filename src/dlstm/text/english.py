"""What the models know of English: its words of negation, and its stems."""

import functools

import snowballstemmer

NEGATIONS = frozenset(
    {"no", "not", "never", "nobody", "none", "nothing", "noone", "neither", "nor", "without", "cannot"}
)


def is_negation(lower_case_word: str) -> bool:
    return lower_case_word in NEGATIONS or lower_case_word.endswith(("n't", "n\u2019t"))


@functools.lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word))
