"""A corpus's pairs as the entailment head reads them."""

from collections.abc import Mapping, Sequence

from dlstm.common.tensors import Array
from dlstm.corpora.pairs import Pair
from dlstm.relatedness.encoding import encode_pairs
from dlstm.relatedness.kernel import encode
from dlstm.relatedness.tuned.head import Differences
from dlstm.relatedness.weights import Checkpoint
from dlstm.text.sentence import Sentence
from dlstm.text.word_vectors import WordVectors


def head_inputs(
    pairs: Sequence[Pair], parses: Mapping[str, Sentence], vectors: WordVectors, checkpoint: Checkpoint
) -> tuple[Differences, list[Array]]:
    """The pairs' differences, and each seed's (pairs, 2, hidden) sentence vectors."""
    data = encode_pairs(pairs, parses, vectors.by_word, (0, 1))
    return (
        Differences.of([(parses[pair.first].tokens, parses[pair.second].tokens) for pair in pairs], vectors),
        [encode(weights, data.sentences, checkpoint.alpha)[data.pairs] for weights in checkpoint.weights],
    )
