"""The claims of Zhu et al. 2018, each as differences that it says are above 0."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dlstm.lab.report import dlstm_published as published
from dlstm.lab.report.verdicts import Claim, above_zero, as_a_whole, claim
from dlstm.metrics.intervals import Estimate, mean_estimate, pearson_estimates
from dlstm.metrics.scores import changes_without_worst, ranks
from dlstm.metrics.settings import CompareSettings
from dlstm.siamese.sweep import Start, SweepPoint, parabola
from dlstm.support.arrays import Array
from dlstm.text.pairs import Pair, gold_labels, gold_scores

START_NAMES = {"pretrained": "Pre-trained", "scratch": "Not pre-trained"}
PEAK = (0.45, 0.65)  # the α that round to 0.5 and 0.6

EARLY_EPOCHS = 10


@dataclass(frozen=True)
class SweepFindings:
    chosen: Mapping[str, SweepPoint]
    pearson: Mapping[SweepPoint, Estimate]
    tuned: Estimate  # its Pearson
    spearman: Mapping[str, Estimate]  # by the name of each point, and `tuned`. A resample keeps the ranks
    accuracy: Mapping[str, Estimate]  # of each chosen model's SVM; empty without labels
    early: Mapping[SweepPoint, Estimate]  # development Pearson over the first epochs
    instability: Estimate  # how much more MSE moves than Pearson, without the worst predictions

    @classmethod
    def of(
        cls,
        test: Sequence[Pair],
        predictions: Mapping[str, Array],
        labels: Mapping[str, Array],
        curves: Mapping[SweepPoint, Array],
        chosen: Mapping[str, SweepPoint],
        settings: CompareSettings,
    ) -> "SweepFindings":
        """`predictions` has each point's name, and `tuned`."""
        gold, dlstm = gold_scores(test), predictions[chosen["dlstm"].name]
        pearson = pearson_estimates(predictions, gold, settings)
        changes = changes_without_worst(dlstm, gold, settings.drop_worst)
        return cls(
            chosen,
            {point: pearson[point.name] for point in curves},
            pearson["tuned"],
            pearson_estimates(
                {name: ranks(scores) for name, scores in predictions.items()}, ranks(gold), settings
            ),
            {model: mean_estimate(own == gold_labels(test), settings) for model, own in labels.items()},
            {point: Estimate.over(curve[:, :EARLY_EPOCHS].mean(1)) for point, curve in curves.items()},
            Estimate.over(np.abs(changes["mse"]["change"]) - np.abs(changes["pearson"]["change"])),
        )

    @property
    def alphas(self) -> list[float]:
        return sorted({point.alpha for point in self.pearson})

    @property
    def starts(self) -> list[Start]:
        return sorted({point.start for point in self.pearson})

    def mask_effect(self, scores: Mapping[SweepPoint, Estimate], start: Start) -> Estimate:
        """For each seed, the mean over every α above 0, less α = 0. No choice of α plays a part."""
        return (
            Estimate.mean(scores[SweepPoint(alpha, start)] for alpha in self.alphas[1:])
            - scores[SweepPoint(0, start)]
        )

    def gain_at(self, alpha: float) -> Estimate:
        """Over α = 0, as a mean over the starts."""
        return Estimate.mean(
            self.pearson[SweepPoint(alpha, start)] - self.pearson[SweepPoint(0, start)]
            for start in self.starts
        )

    def pretraining_effect(self, alphas: Sequence[float]) -> Estimate:
        return Estimate.mean(
            self.pearson[SweepPoint(alpha, "pretrained")] - self.pearson[SweepPoint(alpha, "scratch")]
            for alpha in alphas
        )

    def slope(self, start: Start, at: float) -> Estimate:
        """Of a parabola through Pearson against α. For a parabola, this central difference is exact."""
        weights = parabola(self.alphas, at + 0.5) - parabola(self.alphas, at - 0.5)
        terms = (
            self.pearson[SweepPoint(alpha, start)] * own
            for alpha, own in zip(self.alphas, weights, strict=True)
        )
        return Estimate.mean(terms) * len(weights)

    def comparisons(self, confidence: float) -> dict[str, dict[str, Any]]:
        """Each in Pearson, with the same in Spearman inside it."""
        by_point = {point: self.spearman[point.name] for point in self.pearson}
        on_ranks = replace(self, pearson=by_point, tuned=self.spearman["tuned"])._contrasts()
        return {
            name: {**estimate.against(confidence), "spearman": on_ranks[name].against(confidence)}
            for name, estimate in self._contrasts().items()
        }

    def _contrasts(self) -> dict[str, Estimate]:
        """Those over the whole sweep, then those of the chosen models."""
        dlstm, has_both = self.chosen["dlstm"], len(self.starts) == 2
        found = {f"mask_over_sweep_{start}": self.mask_effect(self.pearson, start) for start in self.starts}
        if has_both:
            found["pretraining_over_sweep"] = self.pretraining_effect(self.alphas)
        for start in self.starts:
            found[f"dlstm_vs_malstm_{start}"] = (
                self.pearson[SweepPoint(dlstm.alpha, start)] - self.pearson[SweepPoint(0, start)]
            )
        for model, point in self.chosen.items() if has_both else ():
            found[f"pretrained_vs_scratch_{model}"] = self.pretraining_effect([point.alpha])
        found["tuned_vs_dlstm"] = self.tuned - self.pearson[dlstm]
        return found


def dlstm_claims(found: SweepFindings, confidence: float, is_sick: bool) -> list[Claim]:
    def tested(statement: str, measure: str, estimates: Mapping[str, Estimate]) -> Claim:
        return claim(statement, measure, above_zero(estimates, confidence))

    def rise_and_fall(before: float, after: float) -> dict[str, Estimate]:
        alphas = found.alphas
        if "pretrained" not in found.starts or len(alphas) < 3 or after > alphas[-1]:
            return {}
        return {
            f"Rise at α = {before:g}": found.slope("pretrained", before),
            f"Fall at α = {after:g}": found.slope("pretrained", after) * -1,
        }

    accuracy, slope = found.accuracy, "Slope of a parabola through test Pearson against α"
    claims = [
        tested(
            "The mask helps: D-LSTM scores relatedness better than MaLSTM.",
            "Gain in test Pearson over α = 0, as a mean over every other α",
            {START_NAMES[start]: found.mask_effect(found.pearson, start) for start in found.starts},
        ),
        tested(
            "Pre-training on STS helps.",
            "Gain in test Pearson from pre-training",
            {"Mean of every α": found.pretraining_effect(found.alphas)} if len(found.starts) == 2 else {},
        ),
        tested(
            "Every α above 0 beats MaLSTM.",
            "Gain in test Pearson, as a mean over the starts",
            {f"α = {alpha}": found.gain_at(alpha) for alpha in found.alphas[1:]},
        ),
        tested(
            "With pre-training, Pearson rises and then falls with α.",
            slope,
            rise_and_fall(0, found.alphas[-1]),
        ),
        as_a_whole(
            tested("With pre-training, Pearson peaks at α = 0.5 to 0.6.", slope, rise_and_fall(*PEAK))
        ),
        tested(
            "D-LSTM learns faster than MaLSTM.",
            f"Gain in development Pearson over α = 0 in the first {EARLY_EPOCHS} epochs, as a mean over every other α",
            {START_NAMES[start]: found.mask_effect(found.early, start) for start in found.starts},
        ),
        tested(
            "MSE is less stable than Pearson when the worst predictions are dropped.",
            "How much more MSE changes than Pearson, relative to its size",
            {"Chosen D-LSTM": found.instability},
        ),
        tested(
            "D-LSTM's features classify entailment better than MaLSTM's.",
            "Gain in test accuracy",
            {"Chosen models": accuracy["dlstm"] - accuracy["malstm"]} if accuracy else {},
        ),
    ]
    return claims + _against_semeval(found, confidence) if is_sick else claims


def _against_semeval(found: SweepFindings, confidence: float) -> list[Claim]:
    pearson, spearman, _ = np.max(list(published.SEMEVAL_RELATEDNESS.values()), axis=0).tolist()
    accuracy = max(published.OTHER_ENTAILMENT.values()) / 100
    return [
        claim(
            "D-LSTM beats the best SemEval 2014 systems on Pearson and Spearman.",
            "Lead of the chosen D-LSTM over the best published figure",
            {
                f"Pearson, published {pearson:.4f}": found.pearson[found.chosen["dlstm"]].against(
                    confidence, pearson, 0.00005
                ),
                f"Spearman, published {spearman:.4f}": found.spearman[found.chosen["dlstm"].name].against(
                    confidence, spearman, 0.00005
                ),
            },
        ),
        claim(
            "An SVM on D-LSTM's features beats the best SemEval 2014 entailment system.",
            "Lead in test accuracy over the best published figure",
            {f"Published {accuracy:.3f}": found.accuracy["dlstm"].against(confidence, accuracy, 0.0005)},
        ),
    ]
