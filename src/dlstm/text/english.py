"""What the models know of English: its function words, numbers, contractions, negations and stems.

Stored models were trained with these lists. A change to one changes their scores.
"""

import functools


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BE = word_set("is are am was were be been being")
FILLERS = BE | word_set("a the there some which that who do does did")  # they add nothing to a claim
# For text that keeps its tenses and its `an`, and in which `by` marks a passive.
PARSED_FILLERS = FILLERS - word_set("am was were been did") | word_set("an by")
PREPOSITIONS = word_set(
    "of in on at to from by with for into onto over under above below near through across along around about "
    "behind beside between against among toward towards up down out off before after during inside outside"
)
FUNCTION_WORDS = (
    FILLERS
    | PREPOSITIONS
    | word_set(
        "and or but if as than then so because while when where why how what whom whose 's i me my you your he "
        "him his she her it its we us our they them their this these those has have had will would can could "
        "shall should may might must any each every all both such itself himself herself themselves someone "
        "somebody something anyone anybody anything everyone everybody everything else until since although "
        "unless whether upon one"
    )
)
# The function words of a tagged sentence, by their Penn Treebank tags.
FUNCTION_TAGS = word_set("CC DT EX IN MD PDT POS PRP$ RP TO WDT WP WP$ WRB")

NEGATIONS = word_set("no not never nobody none nothing noone neither nor without cannot")
NEGATIVE_ADVERBS = word_set("hardly barely scarcely rarely seldom nowhere")


_COUNTS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
NUMBERS = dict(zip(_COUNTS.split(), [*range(20), *range(20, 100, 10)], strict=True))
OTHER_NUMBERS = word_set(
    "hundred thousand million billion trillion dozen half twice once first second third fourth fifth sixth "
    "seventh eighth ninth tenth"
)

CLITICS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}


def is_negation(lower_case_word: str) -> bool:
    return lower_case_word in NEGATIONS or lower_case_word.endswith(("n't", "n\u2019t"))


@functools.lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    import snowballstemmer  # slow to import

    return str(snowballstemmer.stemmer("english").stemWord(word))
