"""Further generated pairs that teach only a label. SICK's annotators often let such a change pass."""

from dlstm.lab.corpora.general import scored
from dlstm.lab.training.edits import ARTICLES, LABEL_ONLY, Edited, Editor, Kind
from dlstm.models.language.words import Language, Word
from dlstm.text.english import BE
from dlstm.text.pairs import CONTRADICTION, NEUTRAL, Corpora, Pair, distinct_sentences


class LabelEditor(Editor):
    def _kinds(self) -> list[Kind]:
        self._adjectives = [word for word in self._vocabulary if "a" in word.parts and len(word.lemmas) == 1]
        self._wordlike_names = [word for word in self._vocabulary if word.is_name and word.is_common]
        if not self._adjectives or not self._wordlike_names:
            return []
        return [
            (self._described, LABEL_ONLY, NEUTRAL),
            (self._other_adjective, LABEL_ONLY, NEUTRAL),
            (self._other_count, LABEL_ONLY, CONTRADICTION),
            (self._made_passive, LABEL_ONLY, NEUTRAL),
            (self._other_first_name, LABEL_ONLY, NEUTRAL),
        ]

    def _described(self, words: list[Word]) -> Edited:
        """The second sentence has an adjective more after each article."""
        texts = [word.text for word in words]
        longer = [
            own
            for text in texts
            for own in ([text, self._random.choice(self._adjectives).text] if text in ARTICLES else [text])
        ]
        return (texts, longer) if len(longer) > len(texts) + 1 else None

    def _other_adjective(self, words: list[Word]) -> Edited:
        new = self._random.choice(self._adjectives)
        if any(new.is_form_of(word) or new.is_synonym_of(word) for word in words):
            return None
        places = [
            n
            for n, word in enumerate(words)
            if "a" in word.parts and len(word.lemmas) == 1 and not word.is_function
        ]
        return self._replaced(words, places, lambda text: (text, new.text))

    def _other_count(self, words: list[Word]) -> Edited:
        one, two = self._random.sample(["one", "two", "three", "ten"], 2)
        articles = [n for n, word in enumerate(words) if word.text in ARTICLES]
        return self._replaced(words, articles, lambda _: (one, two))

    def _made_passive(self, words: list[Word]) -> Edited:
        """`X chased Y` against `X was chased by Y`."""
        texts = [word.text for word in words]
        places = [
            n for n, word in enumerate(words[:-1]) if n and "v" in word.parts and word.text.endswith("ed")
        ]
        if not places or not BE.isdisjoint(texts) or "by" in texts:
            return None
        verb = places[0]
        passive = [*texts[:verb], "was", texts[verb], "by", *texts[verb + 1 :]]
        first, second = self._random.sample([texts, passive], 2)
        return first, second

    def _other_first_name(self, words: list[Word]) -> Edited:
        """Of those that are common words too, such as Rose."""
        one, two = (self._random.choice(self._wordlike_names) for _ in range(2))
        places = [n for n, word in enumerate(words) if "n" in word.parts and not word.is_function]
        return (
            None if one.is_synonym_of(two) else self._replaced(words, places, lambda _: (one.text, two.text))
        )


def label_edits(language: Language, train: Corpora, count: int, seed: int) -> list[Pair]:
    return LabelEditor(language, distinct_sentences(scored(train)), seed).pairs(count)
