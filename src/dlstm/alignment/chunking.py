"""System chunks: base chunks from the parse, then the paper's four merging rules."""

import re
from collections.abc import Sequence

from dlstm.text.chunked import Chunk
from dlstm.text.sentence import ROOT, Sentence

# A chunk's kind is one letter, so that the rules are regular expressions, as in the paper.
NOUN, VERB, PREPOSITION, CONJUNCTION, COMMA, OTHER = "NVPC,O"
MERGING_RULES = [
    re.compile(rule)
    for rule in (
        "N(,N)*,CN",  # noun phrases separated by punctuation and a conjunction
        "N(,N)*CN",  # by a conjunction
        "N(,N)+",  # by punctuation
        "P+N",  # a preposition and the noun phrase after it
    )
]
PREMODIFIERS = frozenset(
    {"det", "amod", "compound", "nummod", "flat", "fixed", "goeswith", "nmod:poss", "nmod:desc"}
)
PREPOSITIONS = frozenset({"in front of", "on top of"})  # whose noun is not a phrase of its own
NEGATIONS = frozenset({"not", "n't", "never"})


def base_chunks(parse: Sentence) -> list[tuple[str, Chunk]]:
    """Runs of tokens that belong to one noun, verb or other head, each with its kind."""
    owners = [_owner(parse, index) for index in range(len(parse.tokens))]
    # What stands inside a phrase: "black and white cat", "well - known".
    for index in range(1, len(owners) - 1):
        if owners[index - 1] in owners[index + 1 : index + 4] and _kind(parse, owners[index - 1]) == NOUN:
            owners[index] = owners[index - 1]
    chunks: list[tuple[str, Chunk]] = []
    for index, owner in enumerate(owners):
        kind = _kind(parse, owner)
        continues_verb = kind == VERB and chunks and chunks[-1][0] == VERB and _is_verb_group(parse, index)
        if index and (owner == owners[index - 1] or continues_verb) and parse.tags[index] != "POS":
            chunks[-1] = (chunks[-1][0], (*chunks[-1][1], index))
        else:
            chunks.append((kind, (index,)))
    return chunks


def merge(chunks: Sequence[tuple[str, Chunk]]) -> list[Chunk]:
    merged = list(chunks)
    for rule in MERGING_RULES:
        for match in reversed(list(rule.finditer("".join(kind for kind, _ in merged)))):
            span = slice(*match.span())
            merged[span] = [(NOUN, tuple(index for _, chunk in merged[span] for index in chunk))]
    return [chunk for _, chunk in merged]


def chunk(parse: Sentence) -> list[Chunk]:
    return merge(base_chunks(parse))


def _owner(parse: Sentence, index: int) -> int:
    """The head of the base chunk that token `index` is in."""
    head, relation = parse.heads[index], parse.relation(index)
    if head == ROOT:
        return index
    if parse.tags[index] == "POS":  # 's opens the chunk of what is owned
        return index if parse.heads[head] == ROOT else _owner(parse, parse.heads[head])
    is_possessor = index + 1 < len(parse.tags) and parse.tags[index + 1] == "POS"
    joins = (
        ((relation in PREMODIFIERS or parse.relations[index] in PREMODIFIERS) and not is_possessor)
        or (relation == "nmod" and index < head and not is_possessor and not _has_preposition(parse, index))
        or (relation == "advmod" and index == head - 1 and parse.tags[head].startswith(("JJ", "CD", "RB")))
        or (relation == "advmod" and index < head and parse.relation(head) in ("amod", "nummod"))
        or (relation == "appos" and index == head + 1)
        or (relation == "conj" and index - head <= 3 and parse.relation(head) == "amod")
        or (relation == "cc" and parse.heads[head] != ROOT and parse.relation(parse.heads[head]) == "amod")
    )
    return _owner(parse, head) if joins else index


def _has_preposition(parse: Sentence, index: int) -> bool:
    return any(head == index and parse.relation(child) == "case" for child, head in enumerate(parse.heads))


def _is_verb_group(parse: Sentence, index: int) -> bool:
    """Whether a verb-like token continues the one before it: "is | not | sitting", "to | go"."""
    before = index - 1
    return parse.tokens[index].lower() in NEGATIONS or (
        parse.relation(before) in ("aux", "mark", "advmod")
        and parse.heads[before] in (index, parse.heads[index])
    )


def _kind(parse: Sentence, index: int) -> str:
    tag, relation = parse.tags[index], parse.relation(index)
    if relation == "case" or " ".join(parse.tokens[max(index - 1, 0) : index + 2]).lower() in PREPOSITIONS:
        return PREPOSITION
    if tag.startswith(("VB", "MD", "TO")) or parse.tokens[index].lower() in NEGATIONS:
        return VERB
    if tag.startswith(("NN", "PRP", "CD", "$")) or relation in ("nsubj", "obj", "obl", "nmod"):
        return NOUN
    # Only a conjunction or comma within a coordination of nouns may join noun phrases.
    head = parse.heads[index]
    if relation == "cc" and parse.relation(head) == "conj" and not _is_clause(parse, head):
        return CONJUNCTION
    if parse.tokens[index] == "," and any(
        parse.relation(later) == "conj" and parse.heads[later] < index and not _is_clause(parse, later)
        for later in range(index + 1, min(index + 5, len(parse.tokens)))
    ):
        return COMMA
    return OTHER


def _is_clause(parse: Sentence, index: int) -> bool:
    return parse.tags[index].startswith("VB") or any(
        head == index and parse.relation(child) in ("nsubj", "cop") for child, head in enumerate(parse.heads)
    )
