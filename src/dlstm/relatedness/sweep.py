"""The runs of the α sweep, and the choice among them on development data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from dlstm.common.files import read_json
from dlstm.relatedness.weights import Run

Start = Literal["pretrained", "scratch"]


class Variant(NamedTuple):
    alpha: float
    start: Start

    @property
    def name(self) -> str:
        """As DVC names the stage: train@0.5-scratch."""
        return f"{self.alpha}-{self.start}"


def variants(alphas: Sequence[float], starts: Sequence[Start]) -> list[Variant]:
    return [Variant(alpha, start) for start in sorted(starts) for alpha in sorted(alphas)]


def load_sweep(folder: Path, alphas: Sequence[float], starts: Sequence[Start]) -> dict[Variant, Run]:
    """Only the runs that params.yaml lists: the folder may still hold those of a removed α."""
    return {variant: Run.load(folder / variant.name) for variant in variants(alphas, starts)}


def choose(sweep: Mapping[Variant, Run]) -> dict[str, Variant]:
    """MaLSTM, and the D-LSTM with the best development Pearson. Both pre-trained, if the sweep has that."""
    start = "pretrained" if any(variant.start == "pretrained" for variant in sweep) else "scratch"
    malstm, *others = sorted(variant for variant in sweep if variant.start == start)
    return {"malstm": malstm, "dlstm": max(others, key=lambda variant: sweep[variant].best_dev_pearson)}


def read_choice(path: Path) -> dict[str, Variant]:
    return {model: Variant(choice["alpha"], choice["start"]) for model, choice in read_json(path).items()}


def contrasts(chosen: Mapping[str, Variant], starts: Sequence[Start]) -> dict[str, tuple[Variant, Variant]]:
    """The pairs of runs that differ in one thing only: the mask, or pre-training."""
    alphas = {model: variant.alpha for model, variant in chosen.items()}
    found = {
        f"dlstm_vs_malstm_{start}": (Variant(alphas["dlstm"], start), Variant(alphas["malstm"], start))
        for start in sorted(starts)
    }
    if len(starts) == 2:
        for model, alpha in alphas.items():
            found[f"pretrained_vs_scratch_{model}"] = (
                Variant(alpha, "pretrained"),
                Variant(alpha, "scratch"),
            )
    return found
