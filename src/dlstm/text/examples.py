"""The sentences of Table 1 in Zhu et al. 2018, with the masks printed there."""

PUBLISHED_MASKS = {
    "A classroom is full of students": (0, 1, 0, 1, 0, 0),
    "A classroom is empty": (0, 1, 0, 1),
}
