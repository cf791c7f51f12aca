"""Words as the model knows them, from the sub-word table and the dictionary, and whether they are English."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dlstm.models.language.dictionary import PROPER, Dictionary
from dlstm.models.language.table import SubwordTable
from dlstm.text.english import (
    FUNCTION_WORDS,
    NEGATIVE_ADVERBS,
    OTHER_NUMBERS,
    is_negation,
    word_set,
)
from dlstm.text.normalise import plain_words

# By their kind. Those that a slash joins mean the same.
DECISIVE_WORDS = {
    "pronoun": (
        "i/me/my/mine/myself you/your/yours/yourself he/him/his/himself she/her/hers/herself "
        "we/us/our/ours/ourselves they/them/their/theirs/themselves"
    ),
    "question": "what/which who/whom whose when where why how",
    "quantifier": (
        "all/every/each some/several most many/much few both any only more less/fewer least always often/usually "
        "sometimes/occasionally everyone/everybody someone/somebody everything something"
    ),
    "modal": "can/could may/might must should/ought will/shall would",
    "link": (
        "or but because although/though while before after until since from without against off "
        "under/below/beneath/underneath above behind"
    ),
    # With one of these, the rest of the sentence need not be true.
    "hedge": (
        "almost/nearly allegedly/supposedly/reportedly/purportedly apparently/seemingly possibly/perhaps/maybe "
        "probably/likely unlikely partly/partially falsely/wrongly/mistakenly formerly/previously if unless "
        "fake/false/counterfeit/bogus/forged/phony former/ex alleged/supposed/suspected imaginary/fictional "
        "fail/fails/failed refuse/refuses/refused pretend/pretends/pretended forget/forgets/forgot "
        "deny/denies/denied doubt/doubts/doubted"
    ),
}
TABLE, DICTIONARY = "table.safetensors", "dictionary.safetensors"
REMEMBERED_WORDS, REMEMBERED_SENTENCES = 100_000, 100_000
AUXILIARIES = {"are": "is", "am": "is", "were": "was", "has": "have", "does": "do"}

KINDS = (*DECISIVE_WORDS, "number", "sign")
_DECISIVE = {
    word: (kind, alike)
    for kind, groups in DECISIVE_WORDS.items()
    for alike in groups.split()
    for word in alike.split("/")
}

LAST_LATIN = "\u024f"
# The commonest words of French, Spanish, Portuguese, Italian, German, Dutch and others in our alphabet.
FOREIGN_WORDS = word_set(
    "le la les un une des du de et est il elle je nous vous ne pas que qui dans sur avec pour au ce mon "
    "el los las una es en y por para con del se su mi está muy yo não uma um os é "
    "di che è non per gli della sono ho der die das ist und ein eine nicht ich sie mit auf dem den zu im "
    "het een niet ik van op och är att inte jag på og ikke jest nie się bir ve bu yang tidak ini dan"
)
ALSO_FOREIGN = word_set("a i in on me as do an was will so")


@dataclass(slots=True, eq=False)  # not frozen, which takes four times as long to make
class Word:
    text: str
    pieces: Sequence[int]
    parts: str
    lemmas: frozenset[str]
    synsets: frozenset[str]
    opposites: frozenset[str]
    is_function: bool
    is_negation: bool
    is_number: bool  # or a symbol
    is_known: bool
    is_name: bool  # it may be one: capitals are not read
    kind: str | None  # one of KINDS
    meaning: str  # the same for a word's forms, and for `I` and `me`

    @classmethod
    def of(
        cls, text: str, dictionary: Dictionary, pieces: Sequence[int] = (), likes_capitals: bool = False
    ) -> "Word":
        entry = dictionary.entry(text)
        negates, is_function = is_negation(text) or text in NEGATIVE_ADVERBS, text in FUNCTION_WORDS
        is_grammar = is_function or negates
        is_number = not is_grammar and (not text.isalpha() or text in OTHER_NUMBERS)
        kind = ("number" if any(map(str.isalnum, text)) else "sign") if is_number else None
        # WordNet would read `as` as arsenic, and `was` as the plural of a state.
        lemmas = frozenset([AUXILIARIES.get(text, text)]) if is_grammar else entry.lemmas
        kind, meaning = _DECISIVE.get(text) or (kind, min(sorted(lemmas), key=len))
        return cls(
            text,
            pieces,
            entry.parts,
            lemmas=lemmas,
            synsets=frozenset() if is_grammar else entry.synsets,
            opposites=entry.opposites,
            is_function=is_function,
            is_negation=negates,
            is_number=is_number,
            is_known=bool(entry.parts) or is_grammar or is_number or (len(pieces) == 1 and likes_capitals),
            is_name=not (is_grammar or is_number)
            and (not entry.parts or PROPER in entry.parts or likes_capitals),
            kind=kind,
            meaning=meaning,
        )

    @property
    def is_common(self) -> bool:
        return self.parts not in ("", PROPER) or self.is_function or self.is_negation

    def is_form_of(self, other: "Word") -> bool:
        return not self.lemmas.isdisjoint(other.lemmas)

    def is_synonym_of(self, other: "Word") -> bool:
        return not self.synsets.isdisjoint(other.synsets)

    def opposes(self, other: "Word") -> bool:
        return not self.opposites.isdisjoint(other.lemmas) and not self.is_form_of(other)

    def contradicts(self, other: "Word") -> bool:
        """As a verb, an adjective or an adverb: the nouns `man` and `woman` are only different."""
        return (
            self.opposes(other) and not self.is_function and bool({*self.parts} & {*other.parts} & {*"var"})
        )


Words = tuple[str, ...]


class Language:
    def __init__(self, folder: Path) -> None:
        self.table, self.dictionary = SubwordTable.load(folder / TABLE), Dictionary.load(folder / DICTIONARY)
        self.word = functools.lru_cache(REMEMBERED_WORDS)(self._word)
        self.split = functools.lru_cache(REMEMBERED_SENTENCES)(
            functools.partial(plain_words, keeps_signs=self.table.keeps_signs)
        )

    def forget(self) -> None:
        self.word.cache_clear()
        self.split.cache_clear()

    def read(self, text: str) -> list[Word]:
        return list(map(self.word, self.split(text)))

    def mended(self, first: Words, second: Words) -> tuple[Words, Words]:
        """A word that is no English, and one slip of the finger from a word of the other sentence, is that word."""
        return self._mended(first, second), self._mended(second, first)

    def _mended(self, own: Words, other: Words) -> Words:
        shared = set(own).intersection(other)
        slips = [
            text for text in own if text not in shared and len(text) > 3 and not self.word(text).is_known
        ]
        if not slips:
            return own
        unmatched = [
            text for text in dict.fromkeys(other) if text not in shared and self.word(text).is_common
        ]
        meant = {slip: text for slip in slips for text in unmatched if is_one_edit(slip, text)}
        return tuple(meant.get(text, text) for text in own)

    def _word(self, text: str) -> Word:
        return Word.of(text, self.dictionary, *self.table.pieces(text))


def is_one_edit(first: str, second: str) -> bool:
    """One letter is missing, added or replaced, or two neighbours have changed places."""
    if abs(len(first) - len(second)) > 1:
        return False
    same = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    if same is None:
        return True
    one, two = first[same:], second[same:]
    return one[1:] in (two, two[1:]) or one == two[1:] or one[1::-1] + one[2:] == two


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
