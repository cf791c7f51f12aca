"""The claims of the two papers, each with a verdict that is computed from this run's results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dlstm.common.tensors import Array
from dlstm.report import dlstm_published, iubc_published
from dlstm.report.iubc_tables import Scores
from dlstm.report.statistics import Comparison, Stability

EARLY_EPOCHS = 10


class Claim(NamedTuple):
    statement: str
    verdict: str
    evidence: str


def _in_cases(statement: str, holds: Sequence[bool], evidence: str) -> Claim:
    verdict = (
        "not tested"
        if not holds
        else "supported"
        if all(holds)
        else "partly"
        if any(holds)
        else "not supported"
    )
    return Claim(statement, verdict, evidence if holds else "This run lacks the models or the data for it.")


def _by_interval(statement: str, results: Mapping[str, Comparison | None]) -> Claim:
    found = {name: result for name, result in results.items() if result}
    evidence = "; ".join(
        f"{name}: {result['difference']:+.4f} [{result['low']:+.4f}, {result['high']:+.4f}]"
        for name, result in found.items()
    )
    return _in_cases(
        statement, [result["low"] > 0 for result in found.values()], f"Test Pearson, {evidence}."
    )


def dlstm_claims(
    headline: Mapping[str, Mapping[str, float]],
    sweep: Mapping[str, Mapping[float, float]],
    significance: Mapping[str, Comparison],
    curves: Mapping[str, Array],
    stability: Stability,
    is_sick: bool,
) -> list[Claim]:
    """`sweep` is start, then α, then mean test Pearson. `curves` is each chosen model's development curve."""
    above = [score > scores[0] for scores in sweep.values() for alpha, score in scores.items() if alpha]
    pretrained = sweep.get("pretrained", {})
    peak = max(pretrained, key=pretrained.__getitem__, default=0)
    early = {model: float(curve[:EARLY_EPOCHS].mean()) for model, curve in curves.items()}
    accuracy = {model: headline[model].get("entailment_accuracy", np.nan) for model in ("dlstm", "malstm")}
    changes = {name: values["change"]["mean"] for name, values in stability["metrics"].items()}
    claims = [
        _by_interval(
            "D-LSTM scores relatedness better than MaLSTM.",
            {
                "pre-trained": significance.get("dlstm_vs_malstm_pretrained"),
                "not pre-trained": significance.get("dlstm_vs_malstm_scratch"),
            },
        ),
        _in_cases(
            "Every α above 0 beats MaLSTM.",
            above,
            f"{sum(above)} of {len(above)} runs have a higher test Pearson.",
        ),
        _by_interval(
            "Pre-training on STS improves both models.",
            {
                "MaLSTM": significance.get("pretrained_vs_scratch_malstm"),
                "D-LSTM": significance.get("pretrained_vs_scratch_dlstm"),
            },
        ),
        _in_cases(
            "With pre-training, Pearson rises and then falls with α, and peaks at 0.5 to 0.6.",
            [0 < peak < max(pretrained), 0.5 <= peak <= 0.6] if len(pretrained) > 2 else [],
            f"Test Pearson peaks at α = {peak}.",
        ),
        _in_cases(
            "D-LSTM learns faster than MaLSTM.",
            [early["dlstm"] > early["malstm"]],
            f"Development Pearson over the first {EARLY_EPOCHS} epochs: "
            f"{early['dlstm']:.4f} against {early['malstm']:.4f}.",
        ),
        _in_cases(
            "MSE is less stable than Pearson when the worst predictions are dropped.",
            [abs(changes["mse"]) > abs(changes["pearson"])],
            f"MSE changes by {changes['mse']:+.1%}, Pearson by {changes['pearson']:+.1%}.",
        ),
        _in_cases(
            "D-LSTM's features classify entailment better than MaLSTM's.",
            [] if np.isnan(accuracy["dlstm"]) else [accuracy["dlstm"] > accuracy["malstm"]],
            f"Accuracy {accuracy['dlstm']:.2%} against {accuracy['malstm']:.2%}.",
        ),
    ]
    if is_sick:
        pearson, spearman, _ = np.max(list(dlstm_published.SEMEVAL_RELATEDNESS.values()), axis=0)
        ours, best_accuracy = headline["dlstm"], max(dlstm_published.OTHER_ENTAILMENT.values()) / 100
        claims += [
            _in_cases(
                "D-LSTM beats the best SemEval 2014 systems on Pearson and Spearman.",
                [ours["pearson"] > pearson, ours["spearman"] > spearman],
                f"{ours['pearson']:.4f} and {ours['spearman']:.4f}, against the published "
                f"{pearson:.4f} and {spearman:.4f}.",
            ),
            _in_cases(
                "An SVM on D-LSTM's features beats the best SemEval 2014 entailment system.",
                [accuracy["dlstm"] > best_accuracy],
                f"Accuracy {accuracy['dlstm']:.1%}, against the published {best_accuracy:.1%}.",
            ),
        ]
    return claims


def iubc_claims(scores: Scores, curves: Mapping[str, Mapping[str, Any]], with_published: bool) -> list[Claim]:
    recent = [dataset for dataset in scores if dataset.startswith("2016")]

    def ours(system: str, metric: str = "type_score") -> Callable[[str, str], float]:
        return lambda dataset, scenario: scores[dataset][system][scenario][metric]["mean"]

    def theirs(system: str, metric: int) -> Callable[[str, str], float]:
        return lambda dataset, scenario: iubc_published.SCORES[dataset][system][scenario][metric]

    def beats(
        statement: str,
        measure: str,
        one: Callable[[str, str], float],
        other: Callable[[str, str], float],
        datasets: Sequence[str] = recent,
        scenarios: Sequence[str] = ("gold", "system"),
    ) -> Claim:
        gaps = [
            one(dataset, scenario) - other(dataset, scenario)
            for dataset in datasets
            for scenario in scenarios
        ]
        evidence = f"{measure}, 2016: {', '.join(f'{gap:+.3f}' for gap in gaps)}."
        return _in_cases(statement, [gap > 0 for gap in gaps], evidence)

    final = {
        cell: {name: float(np.mean(values[-1])) for name, values in own.items()}
        for cell, own in curves.items()
    }
    held_out = ("label_f_held_out", "score_pearson_held_out")
    claims = [
        beats("The LSTM (run 2) beats the RNN (run 1).", "Gain in Type+Score", ours("run2"), ours("run1")),
        beats("Run 2 beats the baseline.", "Gain in Type+Score", ours("run2"), ours("baseline")),
        beats(
            "Noisy training data (run 3) helps on headlines with system chunks.",
            "Gain in Type+Score",
            ours("run3"),
            ours("run2"),
            [dataset for dataset in recent if dataset.endswith("headlines")],
            scenarios=["system"],
        ),
        _in_cases(
            "In cross-validation the LSTM does better than the RNN on held-out data.",
            [final["lstm"][name] > final["rnn"][name] for name in held_out],
            "Label F {:.3f} against {:.3f}; score Pearson {:.3f} against {:.3f}.".format(
                *(final[cell][name] for name in held_out for cell in ("lstm", "rnn"))
            ),
        ),
    ]
    if with_published:
        students = [dataset for dataset in recent if dataset.endswith("students")]

        def lead(metric: str, column: int) -> Callable[[str, str], float]:
            return lambda *case: ours("run2", metric)(*case) - theirs("best other", column)(*case)

        claims += [
            beats(
                "Against the best participants, iUBC does better on scores than on labels.",
                "Lead in Score less lead in Type",
                lead("score", 2),
                lead("type", 1),
            ),
            beats(
                "With gold chunks, iUBC aligns better than any other participant.",
                "Gain in Ali",
                ours("run2", "ali"),
                theirs("best other", 0),
                scenarios=["gold"],
            ),
            beats(
                "iUBC is the top system on answers-students.",
                "Gain in Type+Score",
                ours("run2"),
                theirs("best other", 3),
                students,
            ),
        ]
    if any("best" in scores[dataset] for dataset in recent):
        claims.append(
            beats(
                "Adding lexical features would improve the labels (tested with our learned aligner).",
                "Gain in Type",
                ours("best", "type"),
                ours("run2", "type"),
            )
        )
    return claims
