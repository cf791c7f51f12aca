"""What the entailment head reads of a pair: direction and negation, which |v_a − v_b| cannot show."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from dlstm.learning.perceptron import pair_inputs
from dlstm.learning.stacker import Differences
from dlstm.support import exact
from dlstm.support.arrays import Array
from dlstm.text.english import PARSED_FILLERS, is_negation, stem
from dlstm.text.pairs import Pair
from dlstm.text.sentence import Sentence
from dlstm.text.vectors import WordVectors

MAX_PAIRED_WORDS = 5

TokenPair = tuple[Sequence[str], Sequence[str]]


def differences_of(pairs: Sequence[TokenPair], vectors: WordVectors) -> Differences:
    numbers, directions, words = zip(
        *(_compare(first, second, vectors) for first, second in pairs), strict=True
    )
    return Differences(np.array(numbers, np.float32), list(words), np.array(directions, np.float32))


def parsed_differences(
    pairs: Sequence[Pair], parses: Mapping[str, Sentence], vectors: WordVectors
) -> Differences:
    return differences_of(
        [(parses[pair.first].tokens, parses[pair.second].tokens) for pair in pairs], vectors
    )


def _compare(
    first: Sequence[str], second: Sequence[str], vectors: WordVectors
) -> tuple[list[float], Array, list[str]]:
    negations = [
        sorted({word for token in tokens if is_negation(word := token.lower())}) for tokens in (first, second)
    ]
    one, two = (
        {
            stem(word): token
            for token in tokens
            if (word := token.lower()) not in PARSED_FILLERS and word[0].isalnum() and not is_negation(word)
        }
        for tokens in (first, second)
    )
    only = [[word for word in one if word not in two], [word for word in two if word not in one]]
    directions = [vectors.directions(list(side.values())) for side in (one, two)]
    cosines = exact.product(directions[0], directions[1].T)
    rows, columns = (
        [index for index, word in enumerate(side) if word in own]
        for side, own in zip((one, two), only, strict=True)
    )
    swapped = cosines[np.ix_(rows, columns)]  # between the words that were exchanged

    numbers: list[float] = [len(negations[0]), len(negations[1]), bool(negations[0]) != bool(negations[1])]
    for side, own, to_all, to_swapped in (
        (one, only[0], cosines[rows], swapped),
        (two, only[1], cosines.T[columns], swapped.T),
    ):
        numbers += [len(side), len(own), len(own) / max(len(side), 1)]
        for matrix in (to_all, to_swapped):
            best = matrix.max(1, initial=0).tolist() or [1.0]
            numbers += [min(best), max(best), math.fsum(1 - value for value in best)]
    shared = [[word for word in side if word in other] for side, other in ((one, two), (two, one))]
    moved = sum(left != right for left, right in zip(*shared, strict=True))
    numbers += [
        len(only[0]) - len(only[1]),
        len(first) - len(second),
        moved,
        ("by" in first) != ("by" in second),
    ]

    polarity = "flipped" if numbers[2] else "same"
    sizes = f"{min(len(only[0]), 3)} {min(len(only[1]), 3)}"
    words = [f"negations {negations}", f"sizes {sizes} {polarity}", f"all {only} {polarity}"]
    words += [
        f"{name} {word} {polarity}"
        for name, own in zip(("first", "second"), only, strict=True)
        for word in own
    ]
    if max(map(len, only)) <= MAX_PAIRED_WORDS:
        for left in only[0]:
            for right in only[1]:
                words += [
                    f"pair {left} {right}",
                    f"unordered {min(left, right)} {max(left, right)} {polarity}",
                ]
    totals = [own.sum(0) for own in (directions[0][rows], directions[1][columns])]
    return numbers, pair_inputs(*(total / max(float(exact.norm(total)), 1) for total in totals)), words
