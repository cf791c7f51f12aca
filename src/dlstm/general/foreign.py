"""Whether a sentence is in another language. Names, codes and typos are not."""

from collections.abc import Sequence

from dlstm.general.words import Word
from dlstm.text.normalise import word_set

LAST_LATIN = "\u024f"
# The commonest words of French, Spanish, Portuguese, Italian, German, Dutch and others in our alphabet.
FOREIGN_WORDS = word_set(
    "le la les un une des du de et est il elle je nous vous ne pas que qui dans sur avec pour au ce mon "
    "el los las una es en y por para con del se su mi está muy yo não uma um os com é "
    "di che è non per gli della sono ho der die das ist und ein eine nicht ich sie mit auf dem den zu im "
    "het een niet ik van op och är att inte jag på og ikke jest nie się bir ve bu yang tidak ini dan"
)
ALSO_FOREIGN = word_set("a i in on me as do an was will so")


def is_foreign(words: Sequence[Word]) -> bool:
    letters = [word for word in words if word.text.isalpha()]
    unknown = [word.text for word in letters if not word.is_known]
    foreign = sum(word.text in FOREIGN_WORDS for word in letters)
    if not unknown and not foreign:
        return False
    other_script = sum(len(text) for text in unknown if max(text) > LAST_LATIN)
    if 2 * other_script > sum(len(word.text) for word in letters):
        return True
    if sum(word.is_function and word.text not in ALSO_FOREIGN for word in letters) >= max(foreign, 1):
        return False
    is_long = len(letters) > 2
    return is_long and (
        2 * (foreign + len(unknown)) >= len(letters) if foreign else len(unknown) > 0.7 * len(letters)
    )
