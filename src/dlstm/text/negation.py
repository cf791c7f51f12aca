"""English words of negation."""

NEGATIONS = frozenset(
    {"no", "not", "never", "nobody", "none", "nothing", "noone", "neither", "nor", "without", "cannot"}
)


def is_negation(lower_case_word: str) -> bool:
    return lower_case_word in NEGATIONS or lower_case_word.endswith(("n't", "n\u2019t"))
