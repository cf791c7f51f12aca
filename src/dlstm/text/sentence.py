"""A parsed sentence in Universal Dependencies, and its subject/predicate/object mask."""

from dataclasses import dataclass

ROOT = -1
SUBJECTS = frozenset({"nsubj", "csubj"})
OBJECTS = frozenset({"obj", "iobj"})

# Those of Universal Dependencies 2. An encoder gets each by its place here, so add new ones at the end.
_RELATIONS = (
    "dep acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj det discourse "
    "dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan "
    "parataxis punct reparandum root vocative xcomp"
)
RELATIONS = {name: number for number, name in enumerate(_RELATIONS.split())}


@dataclass(frozen=True)
class Sentence:
    tokens: list[str]
    lemmas: list[str]
    tags: list[str]  # Penn Treebank
    heads: list[int]  # index of each token's head, or ROOT
    relations: list[str]

    def relation(self, index: int) -> str:
        """The relation to the head, without its subtype."""
        return self.relations[index].partition(":")[0]

    @property
    def roles(self) -> list[str | None]:
        """Both ends of each subject and object arc. A clause that is an argument counts as one."""
        roles: list[str | None] = [None] * len(self.tokens)
        for index, head in enumerate(self.heads):
            relation = self.relation(index)
            if head != ROOT and relation in SUBJECTS | OBJECTS:
                roles[index] = "subject" if relation in SUBJECTS else "object"
                roles[head] = roles[head] or "predicate"
        return roles

    @property
    def mask(self) -> list[bool]:
        """The paper's v_d."""
        return [role is not None for role in self.roles]


# The sentences of Table 1 in Zhu et al. 2018, with the masks printed there.
PUBLISHED_MASKS = {
    "A classroom is full of students": (0, 1, 0, 1, 0, 0),
    "A classroom is empty": (0, 1, 0, 1),
}
