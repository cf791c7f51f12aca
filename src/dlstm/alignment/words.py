"""What the aligners know about each token of a sentence."""

from collections.abc import Iterable

import numpy as np

from dlstm.text.chunked import ChunkedPair, bare
from dlstm.text.english import FUNCTION_TAGS, stem
from dlstm.text.parsers import Parser
from dlstm.text.sentence import Sentence
from dlstm.text.vectors import WordVectors


class Words:
    """One sentence; each attribute has one entry per token."""

    def __init__(self, parse: Sentence, vectors: WordVectors) -> None:
        self.parse = parse
        self.forms = np.array([token.lower() for token in parse.tokens])
        self.lemmas = np.array([lemma.lower() for lemma in parse.lemmas])
        self.stems = np.array([stem(form) for form in self.forms.tolist()])
        self.is_word = np.array([any(map(str.isalnum, token)) for token in parse.tokens])
        is_function = [
            (tag in FUNCTION_TAGS and parse.relation(index) not in ("nsubj", "obj", "conj"))
            or parse.relation(index) in ("aux", "cop")
            for index, tag in enumerate(parse.tags)
        ]
        self.is_content = self.is_word & ~np.array(is_function)
        self.vectors = vectors.directions(parse.tokens)

    def __len__(self) -> int:
        return len(self.forms)


def parse_given_tokens(parser: Parser, pairs: Iterable[ChunkedPair]) -> dict[str, Sentence]:
    """One parse per distinct sentence, with exactly as many tokens as it was given."""
    tokens = {text: words for pair in pairs for text, words in zip(pair.texts, pair.tokens, strict=True)}
    parses = parser.parse_tokens([list(map(bare, words)) for words in tokens.values()])
    return dict(zip(tokens, parses, strict=True))
