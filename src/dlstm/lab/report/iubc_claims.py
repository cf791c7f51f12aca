"""The claims of Lopez-Gazpio et al. 2016, each as differences that it says are above 0."""

from collections.abc import Mapping, Sequence
from typing import Any

from dlstm.lab.report import iubc_published as published
from dlstm.lab.report.verdicts import Claim, above_zero, claim
from dlstm.lab.steps.alignments import CONTROL, SCENARIOS
from dlstm.metrics.intervals import Comparison, Estimate
from dlstm.metrics.ists import METRICS
from dlstm.text.chunked import genre

ROUNDING = 0.005  # the paper prints two decimals

Estimates = Mapping[str, Mapping[tuple[str, str, str], Estimate]]  # data set; system, scenario and metric
Cases = dict[str, tuple[str, str]]  # a label, then its data set and scenario


def iubc_claims(
    scores: Estimates, curves: Mapping[str, Mapping[str, Any]], confidence: float, with_published: bool
) -> list[Claim]:
    def cases(ending: str = "", scenarios: Sequence[str] = SCENARIOS) -> Cases:
        return {
            f"{genre(dataset)}, {scenario} chunks": (dataset, scenario)
            for dataset in scores
            for scenario in scenarios
            if dataset.endswith(ending)
        }

    def gains(one: str, other: str, metric: str, chosen: Cases) -> dict[str, Comparison]:
        differences = {
            label: scores[dataset][one, scenario, metric] - scores[dataset][other, scenario, metric]
            for label, (dataset, scenario) in chosen.items()
        }
        return above_zero(differences, confidence)

    def leads(signs: Mapping[str, int], chosen: Cases) -> dict[str, Comparison]:
        """Of run 2 over the best other participant, in a sum of metrics."""
        found = {}
        for label, (dataset, scenario) in chosen.items():
            row = dict(zip(METRICS, published.SCORES[dataset]["best other"][scenario], strict=True))
            first, *rest = (scores[dataset]["run2", scenario, name] * sign for name, sign in signs.items())
            theirs = sum(row[name] * sign for name, sign in signs.items())
            found[label] = sum(rest, first).against(confidence, theirs, ROUNDING * len(signs))
        return found

    gain = "Gain in Type+Score on the test pairs"
    by_fold = {
        label: Estimate.over(curves["lstm"][name][-1]) - Estimate.over(curves["rnn"][name][-1])
        for label, name in (("Label F", "label_f_held_out"), ("Score Pearson", "score_pearson_held_out"))
    }
    claims = [
        claim("The LSTM (run 2) beats the RNN (run 1).", gain, gains("run2", "run1", "type_score", cases())),
        claim("Run 2 beats the baseline.", gain, gains("run2", "baseline", "type_score", cases())),
        claim(
            "Noisy training data (run 3) helps on headlines with system chunks.",
            gain,
            gains("run3", "run2", "type_score", cases("headlines", ["system"])),
        ),
        claim(
            "In cross-validation the LSTM does better than the RNN on held-out data.",
            "Gain after the last epoch, over the folds",
            above_zero(by_fold, confidence),
        ),
        claim(
            "Adding lexical features would improve the labels.",
            "Gain in Type: the learned aligner's links, labelled from the LSTM with and without them",
            gains("best", CONTROL, "type", cases()),
        ),
    ]
    if with_published:
        claims += [
            claim(
                "Against the best participants, iUBC does better on scores than on labels.",
                "How much larger the lead over the published best is in Score than in Type",
                leads({"score": 1, "type": -1}, cases()),
            ),
            claim(
                "With gold chunks, iUBC aligns better than any other participant.",
                "Lead over the published best in Ali",
                leads({"ali": 1}, cases(scenarios=["gold"])),
            ),
            claim(
                "iUBC is the top system on answers-students.",
                "Lead over the published best in Type+Score",
                leads({"type_score": 1}, cases("students")),
            ),
        ]
    return claims
