"""The claims of Zhu et al. 2018, each as differences that it says are above 0."""

from collections.abc import Mapping

import numpy as np

from dlstm.metrics.intervals import Estimate
from dlstm.relatedness.findings import EARLY_EPOCHS, SweepFindings
from dlstm.report import dlstm_published as published
from dlstm.report.verdicts import Claim, above_zero, as_a_whole, claim

START_NAMES = {"pretrained": "Pre-trained", "scratch": "Not pre-trained"}
PEAK = (0.45, 0.65)  # the α that round to 0.5 and 0.6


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
            "Test Pearson: mean of every α above 0, less α = 0",
            {START_NAMES[start]: found.mask_effect(found.pearson, start) for start in found.starts},
        ),
        tested(
            "Pre-training on STS helps.",
            "Test Pearson: pre-trained less not",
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
            f"Development Pearson in the first {EARLY_EPOCHS} epochs: mean of every α above 0, less α = 0",
            {START_NAMES[start]: found.mask_effect(found.early, start) for start in found.starts},
        ),
        tested(
            "MSE is less stable than Pearson when the worst predictions are dropped.",
            "Relative change in MSE, less that in Pearson",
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
            "The chosen D-LSTM, less the best published figure",
            {
                f"Pearson, published {pearson:.4f}": found.pearson[found.chosen["dlstm"]].against(
                    confidence, pearson, 0.00005
                ),
                f"Spearman, published {spearman:.4f}": found.spearman.against(confidence, spearman, 0.00005),
            },
        ),
        claim(
            "An SVM on D-LSTM's features beats the best SemEval 2014 entailment system.",
            "Test accuracy, less the best published figure",
            {f"Published {accuracy:.3f}": found.accuracy["dlstm"].against(confidence, accuracy, 0.0005)},
        ),
    ]
