"""Gradient-boosted trees. LightGBM grows them; they are kept and applied as plain arrays.

So a stored model does not depend on LightGBM's format, and scoring does not wait for its import.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dlstm.learning.settings import TreeSettings
from dlstm.support import exact
from dlstm.support.arrays import Array, load_tensors, save_tensors

Objective = Literal["binary", "multiclass", "regression"]
LEAF = -1
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Trees:
    objective: Objective
    roots: Array  # (rounds, outputs), indices of nodes
    features: Array  # (nodes,) the feature that a node tests, or LEAF
    values: Array  # (nodes,) its threshold, or a leaf's output
    children: Array  # (nodes, 3): for a feature at most the threshold, above it, and NaN

    @classmethod
    def fit(
        cls,
        features: Array,
        targets: Array,
        objective: Objective,
        settings: TreeSettings,
        seed: int,
        classes: int = 1,
    ) -> "Trees":
        import lightgbm

        options = {
            "objective": objective,
            "num_class": classes,
            "num_leaves": settings.leaves,
            "learning_rate": settings.learning_rate,
            "min_data_in_leaf": settings.min_leaf,
            "feature_fraction": settings.feature_share,
            "lambda_l2": 1.0,
            "max_bin": 63,
            "feature_pre_filter": False,
            "seed": seed % 2**31,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        booster = lightgbm.train(options, lightgbm.Dataset(features, targets), settings.rounds)
        nodes: list[tuple[int, float, list[int]]] = []

        def add(node: dict[str, Any]) -> int:
            if "leaf_value" in node:
                nodes.append((LEAF, node["leaf_value"], [0, 0, 0]))
            else:
                left, right = add(node["left_child"]), add(node["right_child"])
                threshold = node["threshold"]
                # Where training saw no NaN, LightGBM reads one as 0.
                nan_goes_left = node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0
                children = [left, right, left if nan_goes_left else right]
                nodes.append((node["split_feature"], threshold, children))
            return len(nodes) - 1

        roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
        tested, values, children = zip(*nodes, strict=True)
        return cls(
            objective,
            np.array(roots, np.int32).reshape(-1, classes),
            np.array(tested, np.int16),
            np.array(values),
            np.array(children, np.int32),
        )

    def predict(self, features: Array) -> Array:
        """Probabilities of the second class or of all classes, or values."""
        blocks = np.split(features, range(ROWS_AT_ONCE, len(features), ROWS_AT_ONCE))
        totals = np.concatenate(list(map(self._sums, blocks)))
        if self.objective == "multiclass":
            return exact.softmax(totals)
        return np.asarray(1 / (1 + exact.exp(-totals[:, 0])) if self.objective == "binary" else totals[:, 0])

    def _sums(self, features: Array) -> Array:
        nodes = np.tile(self.roots.ravel(), len(features))  # where each row is in each tree
        moving = np.flatnonzero(self.features[nodes] != LEAF)
        while len(moving):
            current = nodes[moving]
            tested = features[moving // self.roots.size, self.features[current]]
            branch = (tested > self.values[current]) + 2 * np.isnan(tested)
            nodes[moving] = reached = self.children[current, branch]
            moving = moving[self.features[reached] != LEAF]
        return np.asarray(self.values[nodes].reshape(-1, *self.roots.shape).sum(1))

    def save(self, path: Path) -> None:
        arrays = {name: array for name, array in vars(self).items() if name != "objective"}
        save_tensors(path, arrays, objective=self.objective)

    @classmethod
    def load(cls, path: Path) -> "Trees":
        arrays, header = load_tensors(path)
        return cls(header["objective"], **arrays)


def narrowed(trees: Trees) -> Trees:
    """In smaller types, since the package has a limit on its size."""
    largest = np.finfo(np.float32).max  # LightGBM's threshold for "all but NaN" is beyond it
    return replace(
        trees,
        children=trees.children.astype(np.min_scalar_type(len(trees.children))),
        values=trees.values.clip(-largest, largest).astype(np.float32),
    )
