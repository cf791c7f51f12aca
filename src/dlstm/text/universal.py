"""Convert spaCy's English (ClearNLP) trees to Universal Dependencies.

ClearNLP lets function words head their phrases; UD wants content words. "A classroom is full" is
headed by `is` in the first and by `full` in the second, and the paper's mask needs the second.
The shape of the result depends on words and labels alone, so a mask needs no tagger.
"""

from collections.abc import Collection, Sequence

from dlstm.text.english import word_set
from dlstm.text.sentence import ROOT

BE = word_set("be am is are was were been being 's 're 'm s r m ai")
PREPOSITIONS = word_set("prep agent dative")
# Adverbs that can be the predicate of a copula: "the dog is outside".
PREDICATIVE_ADVERBS = word_set(
    "here there where how why when out outside inside outdoors indoors in on off up down back away over around "
    "home well nearby together"
)
RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "nmod",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}


class _Tree:
    def __init__(self, words: Sequence[str], heads: Sequence[int], labels: Sequence[str]) -> None:
        self.words = [word.lower().replace("\u2019", "'") for word in words]
        self.heads = list(heads)
        self.labels = list(labels)

    def children(self, head: int, labels: Collection[str] | None = None) -> list[int]:
        return [
            index
            for index, parent in enumerate(self.heads)
            if parent == head and (labels is None or self.labels[index] in labels)
        ]

    def promote(self, child: int, demoted_label: str) -> None:
        """Put `child` in its head's place; the old head and its other children hang from it."""
        head = self.heads[child]
        for sibling in self.children(head):
            self.heads[sibling] = child
        self.heads[child], self.labels[child] = self.heads[head], self.labels[head]
        self.heads[head], self.labels[head] = child, demoted_label


def to_universal(
    words: Sequence[str], tags: Sequence[str], heads: Sequence[int], labels: Sequence[str]
) -> tuple[list[int], list[str]]:
    """UD heads and relations. `tags` only tell nmod from obl, and may be empty strings."""
    tree = _Tree(words, heads, labels)
    for index in range(len(words)):
        if tree.labels[index] in PREPOSITIONS | {"conj", "pcomp"}:
            _demote_preposition(tree, index)
    for index, word in enumerate(tree.words):
        if word in BE:
            _demote_copula(tree, index)
    for index in range(len(words)):
        _mark_controlled_object(tree, index)
    _flatten_coordination(tree)

    relations = []
    for index, (head, label) in enumerate(zip(tree.heads, tree.labels, strict=True)):
        is_under_noun = tags[head].startswith(("NN", "PRP", "CD"))
        if label == "prep" and is_under_noun and not tree.children(head, {"cop"}):
            label = "nmod"
        elif label == "aux" and tree.words[index] == "to":
            label = "mark"
        relations.append(RENAMED.get(label, label))
    return tree.heads, relations


def _demote_preposition(tree: _Tree, index: int) -> None:
    if objects := tree.children(index, {"pobj"}):
        if tree.labels[index] == "dative":
            tree.labels[index] = "prep"
        tree.promote(objects[-1], "case")
    elif (clauses := tree.children(index, {"pcomp"})) and not tree.children(clauses[0], {"pobj"}):
        if tree.labels[index] in PREPOSITIONS:
            tree.labels[index] = "advcl"
        tree.promote(clauses[0], "mark")


def _demote_copula(tree: _Tree, index: int) -> None:
    if tree.children(index, {"expl"}):  # "there is a man": `is` stays the head, `man` is its subject
        for child in tree.children(index, {"attr"}):
            tree.labels[child] = "nsubj"
        return
    adverbs = [
        child for child in tree.children(index, {"advmod"}) if tree.words[child] in PREDICATIVE_ADVERBS
    ]
    candidates = (
        tree.children(index, {"acomp", "attr"})
        or [child for child in adverbs if child > index]
        or [child for child in tree.children(index, {"prep"}) if child > index]
        or [child for child in tree.children(index, {"ccomp", "xcomp"}) if child > index]
        or adverbs
    )
    if not candidates:
        return
    if len(fronted := tree.children(index, {"attr"})) == 2 and not tree.children(index, {"nsubj", "csubj"}):
        tree.labels[fronted[1]] = "nsubj"  # "what is the name": the second nominal is the subject
    tree.promote(candidates[0], "cop")


def _mark_controlled_object(tree: _Tree, index: int) -> None:
    """ "Let me know", "make it work": ClearNLP's subject of the small clause is UD's object."""
    head = tree.heads[index]
    if tree.labels[index] != "ccomp" or head == ROOT or head > index:
        return
    is_infinitive = any(tree.words[child] == "to" for child in tree.children(index, {"aux"}))
    is_causative = tree.words[head].startswith(("let", "mak", "made", "help"))
    if (is_infinitive or is_causative) and not tree.children(index, {"mark"}):
        for subject in tree.children(index, {"nsubj", "nsubjpass"}):
            if subject > head:
                tree.heads[subject], tree.labels[subject], tree.labels[index] = head, "dobj", "xcomp"


def _flatten_coordination(tree: _Tree) -> None:
    """A conjunction joins the conjunct after it, and every conjunct joins the first."""
    for index, label in enumerate(tree.labels):
        if label == "cc" and (after := [c for c in tree.children(tree.heads[index], {"conj"}) if c > index]):
            tree.heads[index] = after[0]
    for index, label in enumerate(tree.labels):
        while label == "conj" and tree.labels[tree.heads[index]] == "conj":
            tree.heads[index] = tree.heads[tree.heads[index]]
