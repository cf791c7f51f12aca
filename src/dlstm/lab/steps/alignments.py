"""Score folders of predictions. A file is named SYSTEM.SCENARIO.SEED.wa."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dlstm.lab import paths
from dlstm.lab.steps.stored import read_chunked
from dlstm.metrics.intervals import Estimate, f1_estimates
from dlstm.metrics.ists import METRICS, Scorer
from dlstm.metrics.scores import Spread, spread
from dlstm.metrics.settings import CompareSettings
from dlstm.support.files import write_text
from dlstm.text.chunked import ChunkedPair
from dlstm.text.wa import format_wa, read_wa

RELATIONS = ("EQUI", "SPE1", "SPE2", "SIMI", "REL", "OPPO")
SCENARIOS = ("gold", "system")  # whose chunks
CONTROL = "control"  # the links of `best`, labelled without lexical features
PREDICTIONS = {
    "dev": (paths.ISTS_DEV_PREDICTIONS, paths.BEST_DEV_PREDICTIONS),
    "test": (paths.ISTS_PREDICTIONS, paths.BEST_PREDICTIONS),
}


def write_prediction(
    folder: Path, system: str, scenario: str, seed: int, pairs: Iterable[ChunkedPair]
) -> None:
    write_text(folder / f"{system}.{scenario}.{seed}.wa", format_wa(pairs))


@dataclass(frozen=True)
class SystemOutputs:
    """One test set, and what every system made of it."""

    gold: list[ChunkedPair]
    systems: dict[str, dict[str, list[list[ChunkedPair]]]]  # system, scenario, seed

    @classmethod
    def read(cls, dataset: str, split: str = "test", root: Path = Path()) -> "SystemOutputs":
        systems: dict[str, dict[str, list[list[ChunkedPair]]]] = {}
        for folder in PREDICTIONS[split]:
            for file in sorted((root / folder).glob(f"{dataset}/*.wa")):
                system, scenario, _ = file.stem.split(".")
                systems.setdefault(system, {}).setdefault(scenario, []).append(read_wa(file))
        return cls(read_chunked(root / paths.ists_pairs(split, dataset)), systems)

    def scores(self) -> dict[str, dict[str, dict[str, Spread]]]:
        """System, scenario, metric."""
        scorer = Scorer(self.gold)

        def over(seeds: list[list[ChunkedPair]]) -> dict[str, Spread]:
            scores = list(map(scorer.score, seeds))
            return {metric: spread(own[metric] for own in scores) for metric in METRICS}

        return {
            system: {scenario: over(seeds) for scenario, seeds in scenarios.items()}
            for system, scenarios in self.systems.items()
            if system != CONTROL
        }

    def estimates(self, settings: CompareSettings) -> dict[tuple[str, str, str], Estimate]:
        """By system, scenario and metric."""
        scorer = Scorer(self.gold)
        return {
            (system, scenario, metric): estimate
            for system, scenarios in self.systems.items()
            for scenario, seeds in scenarios.items()
            for metric, estimate in f1_estimates(np.array(list(map(scorer.tallies, seeds))), settings).items()
        }


def confusion_matrix(system: str, datasets: Sequence[SystemOutputs]) -> dict[str, dict[str, float]]:
    """Gold, then predicted relation of the gold-chunk links that the system got exactly right, per seed."""
    counts = {gold: dict.fromkeys(RELATIONS, 0.0) for gold in RELATIONS}
    for outputs in datasets:
        seeds = outputs.systems[system]["gold"]
        for pairs in seeds:
            for truth, pair in zip(outputs.gold, pairs, strict=True):
                expected = {link.sides: link.relation for link in truth.aligned}
                for link in pair.aligned:
                    if expected.get(link.sides) in counts:
                        counts[expected[link.sides]][link.relation] += 1 / len(seeds)
    return counts
