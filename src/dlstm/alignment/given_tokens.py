"""Parse sentences that come tokenised."""

from collections.abc import Iterable

from dlstm.alignment.words import bare
from dlstm.corpora.chunked import ChunkedPair
from dlstm.text.parsers import Parser
from dlstm.text.sentence import Sentence


def parse_given_tokens(parser: Parser, pairs: Iterable[ChunkedPair]) -> dict[str, Sentence]:
    """One parse per distinct sentence, with exactly as many tokens as it was given."""
    tokens = {text: words for pair in pairs for text, words in zip(pair.texts, pair.tokens, strict=True)}
    return dict(
        zip(tokens, parser.parse_tokens([list(map(bare, words)) for words in tokens.values()]), strict=True)
    )
