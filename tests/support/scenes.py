"""A list with many rows that are alike."""

import itertools

SCENES = [
    f"{who} is {doing} {where}"
    for who, doing, where in itertools.product(
        ["A man", "A tall man", "A woman", "The girl", "A dog", "A puppy"],
        ["running", "jogging", "sleeping", "not sleeping", "eating"],
        ["in a park", "in the park", "on a beach", "at home"],
    )
]
