"""What the sweep shows on the test set, each figure with its spread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from dlstm.corpora.pairs import Pair, gold_labels, gold_scores
from dlstm.metrics.intervals import Comparison, Estimate, mean_estimate, pearson_estimates
from dlstm.metrics.scores import changes_without_worst
from dlstm.relatedness.sweep import Start, Variant, parabola
from dlstm.support.arrays import Array
from dlstm.support.params import CompareSettings

EARLY_EPOCHS = 10


@dataclass(frozen=True)
class SweepFindings:
    chosen: Mapping[str, Variant]
    pearson: Mapping[Variant, Estimate]
    tuned: Estimate  # its Pearson
    spearman: Estimate  # of the chosen D-LSTM
    accuracy: Mapping[str, Estimate]  # of each chosen model's SVM; empty without labels
    early: Mapping[Variant, Estimate]  # development Pearson over the first epochs
    instability: Estimate  # how much more MSE moves than Pearson, without the worst predictions

    @classmethod
    def of(
        cls,
        test: Sequence[Pair],
        predictions: Mapping[str, Array],
        labels: Mapping[str, Array],
        curves: Mapping[Variant, Array],
        chosen: Mapping[str, Variant],
        settings: CompareSettings,
    ) -> "SweepFindings":
        """`predictions` has each variant's name, and `tuned`."""
        gold, dlstm = gold_scores(test), predictions[chosen["dlstm"].name]
        pearson = pearson_estimates(predictions, gold, settings)
        changes = changes_without_worst(dlstm, gold, settings.drop_worst)
        return cls(
            chosen,
            {variant: pearson[variant.name] for variant in curves},
            pearson["tuned"],
            pearson_estimates({"ranks": rankdata(dlstm, axis=-1)}, rankdata(gold), settings)["ranks"],
            {
                model: mean_estimate(own == gold_labels(test), settings)
                for model, own in labels.items()
                if test[0].entailment
            },
            {variant: Estimate.over(curve[:, :EARLY_EPOCHS].mean(1)) for variant, curve in curves.items()},
            Estimate.over(np.abs(changes["mse"]["change"]) - np.abs(changes["pearson"]["change"])),
        )

    @property
    def alphas(self) -> list[float]:
        return sorted({variant.alpha for variant in self.pearson})

    @property
    def starts(self) -> list[Start]:
        return sorted({variant.start for variant in self.pearson})

    def mask_effect(self, scores: Mapping[Variant, Estimate], start: Start) -> Estimate:
        """For each seed, the mean over every α above 0, less α = 0. No choice of α plays a part."""
        return (
            Estimate.mean(scores[Variant(alpha, start)] for alpha in self.alphas[1:])
            - scores[Variant(0, start)]
        )

    def gain_at(self, alpha: float) -> Estimate:
        """Over α = 0, as a mean over the starts."""
        return Estimate.mean(
            self.pearson[Variant(alpha, start)] - self.pearson[Variant(0, start)] for start in self.starts
        )

    def pretraining_effect(self, alphas: Sequence[float]) -> Estimate:
        return Estimate.mean(
            self.pearson[Variant(alpha, "pretrained")] - self.pearson[Variant(alpha, "scratch")]
            for alpha in alphas
        )

    def slope(self, start: Start, at: float) -> Estimate:
        """Of a parabola through Pearson against α. For a parabola, this central difference is exact."""
        weights = parabola(self.alphas, at + 0.5) - parabola(self.alphas, at - 0.5)
        terms = (
            self.pearson[Variant(alpha, start)] * own for alpha, own in zip(self.alphas, weights, strict=True)
        )
        return Estimate.mean(terms) * len(weights)

    def comparisons(self, confidence: float) -> dict[str, Comparison]:
        """Those over the whole sweep, then those of the chosen models."""
        dlstm, has_both = self.chosen["dlstm"], len(self.starts) == 2
        found = {f"mask_over_sweep_{start}": self.mask_effect(self.pearson, start) for start in self.starts}
        if has_both:
            found["pretraining_over_sweep"] = self.pretraining_effect(self.alphas)
        for start in self.starts:
            found[f"dlstm_vs_malstm_{start}"] = (
                self.pearson[Variant(dlstm.alpha, start)] - self.pearson[Variant(0, start)]
            )
        for model, variant in self.chosen.items() if has_both else ():
            found[f"pretrained_vs_scratch_{model}"] = self.pretraining_effect([variant.alpha])
        found["tuned_vs_dlstm"] = self.tuned - self.pearson[dlstm]
        return {name: estimate.against(confidence) for name, estimate in found.items()}
