"""Whether a sentence is in another language. Names, codes and typos are not."""

from collections.abc import Sequence

from dlstm.general.words import Word
from dlstm.text.normalise import word_set

LAST_LATIN = "\u024f"
# The commonest words of French, Spanish, Portuguese, Italian, German, Dutch and others in our alphabet.
FOREIGN_WORDS = word_set(
    "le la les un une des du de et est il elle je nous vous ne pas que qui dans sur avec pour au ce mon "
    "el los las una es en y por para con del se su mi está muy yo não uma um os é "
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
    english = sum(word.is_function and word.text not in ALSO_FOREIGN for word in letters)
    odd = sum(word.text in FOREIGN_WORDS or not word.is_known for word in letters) / len(letters)
    if foreign > 1:
        return foreign > 2 * english and odd > 0.4
    return len(letters) > 2 and not english and odd > (0.5 if foreign else 0.75)
