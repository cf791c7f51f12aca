"""Tables 1-4 of Zhu et al. 2018 from this run. On SICK, the published figures stand beside ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dlstm.lab.report import dlstm_published as published
from dlstm.metrics.scores import (
    Spread,
    Stability,
    spread,
)
from dlstm.metrics.table import Table, chance, comparison_cells, plus_minus, spread_note
from dlstm.siamese.checkpoint import LSTM
from dlstm.siamese.sweep import SweepPoint
from dlstm.support.arrays import Array
from dlstm.text.pairs import Pair, gold_scores, pair_key
from dlstm.text.sentence import PUBLISHED_MASKS, ROOT, Sentence

MODEL_NAMES = {"malstm": "MaLSTM", "dlstm": "D-LSTM"}
METRIC_NAMES = {"pearson": "Pearson", "spearman": "Spearman", "mse": "MSE"}
CONTRAST_NAMES = {
    "mask_over_sweep_pretrained": "Gain of the mask over MaLSTM, as a mean over α, pre-trained",
    "mask_over_sweep_scratch": "Gain of the mask over MaLSTM, as a mean over α, not pre-trained",
    "pretraining_over_sweep": "Gain from pre-training, as a mean over α",
    "dlstm_vs_malstm_pretrained": "Gain of the chosen α over MaLSTM, pre-trained",
    "dlstm_vs_malstm_scratch": "Gain of the chosen α over MaLSTM, not pre-trained",
    "pretrained_vs_scratch_malstm": "Gain from pre-training, for MaLSTM",
    "pretrained_vs_scratch_dlstm": "Gain from pre-training, at the chosen α",
    "tuned_vs_dlstm": "Gain of tuned over the D-LSTM",
}
PUBLISHED_NOTE = "Published figures are those of Zhu et al. 2018."
HIGHEST = ("Pearson", "Spearman", "Accuracy", "Entailment accuracy")


def encoder_note(encoder: str) -> str:
    return (
        "Our encoder is the paper's, lstm."
        if encoder == LSTM
        else f"Our encoder is {encoder}, and not the paper's LSTM."
    )


def masks(parses: Mapping[str, Sentence]) -> Table:
    rows = []
    for text, expected in PUBLISHED_MASKS.items():
        parse = parses[text]
        words = [f"{token}/{tag}" for token, tag in zip(parse.tokens, parse.tags, strict=True)]
        arcs = [
            f"{parse.relations[i]}({words[head]}, {words[i]})"
            for i, head in enumerate(parse.heads)
            if head != ROOT
        ]
        rows.append([text, "; ".join(arcs), str(tuple(map(int, parse.mask))), str(expected)])
    columns = ["Sentence", "Dependencies", "Mask", "Published mask"]
    return Table.of("Parses and subject/predicate/object masks", columns, rows)


def significance(comparisons: Mapping[str, Mapping[str, Any]], confidence: float, seeds: int) -> Table:
    return Table.of(
        "Differences on the test set",
        ["Comparison", "Difference in Pearson", f"{confidence:.0%} interval", "p", "Difference in Spearman"],
        [
            [
                CONTRAST_NAMES[name],
                *comparison_cells(result),
                " ".join(comparison_cells(result["spearman"])[:2]),
            ]
            for name, result in comparisons.items()
        ],
        f"The intervals cover {chance(seeds)}. p is two-sided and not corrected for several comparisons.",
    )


def _spread_note(models: Mapping[Any, Mapping[str, Spread]]) -> str:
    return spread_note(scores["pearson"] for scores in models.values())


def overview(title: str, models: Mapping[str, Mapping[str, Spread]]) -> Table:
    names = METRIC_NAMES | {"entailment_accuracy": "Entailment accuracy"}
    rows = [
        [model, *(plus_minus(scores[name]) if name in scores else "" for name in names)]
        for model, scores in models.items()
    ]
    return Table.of(title, ["Model", *names.values()], rows, _spread_note(models), HIGHEST, ["MSE"])


@dataclass(frozen=True)
class SweepTables:
    scores: Mapping[SweepPoint, Mapping[str, Spread]]
    chosen: Mapping[str, SweepPoint]
    is_sick: bool
    encoder: str

    def _table(
        self, title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], note: str = ""
    ) -> Table:
        notes = [encoder_note(self.encoder), _spread_note(self.scores), PUBLISHED_NOTE * self.is_sick, note]
        return Table.of(title, columns, rows, " ".join(filter(None, notes)), HIGHEST, ["MSE"])

    def _published(self, values: Sequence[float] | None, count: int, digits: int) -> list[str]:
        return [f"{value:.{digits}f}" for value in values] if self.is_sick and values else [""] * count

    def relatedness(self) -> Table:
        rows = []
        if self.is_sick:
            rows = [
                [f"{name} (published)", "", "", "", "", *self._published(values, 3, 4)]
                for name, values in published.SEMEVAL_RELATEDNESS.items()
            ]
        for point, scores in self.scores.items():
            name = f"D-LSTM({point.alpha})" if point.alpha else "MaLSTM"
            rows.append(
                [
                    f"{name}, chosen" if point == self.chosen["dlstm"] else name,
                    "yes" if point.start == "pretrained" else "no",
                    *(plus_minus(scores[metric]) for metric in METRIC_NAMES),
                    *self._published(published.RELATEDNESS[point.start].get(point.alpha), 3, 4),
                ]
            )
        names = list(METRIC_NAMES.values())
        columns = ["Model", "Pre-trained", *names, *(f"Published {name}" for name in names)]
        return self._table(
            "Relatedness on the test set",
            columns,
            rows,
            "Epochs and the chosen α come from development data.",
        )

    def entailment(self, models: Mapping[str, Mapping[str, Spread]]) -> Table:
        others = published.OTHER_ENTAILMENT if self.is_sick else {}
        rows = [[f"{name} (published)", "", f"{value:.1f}"] for name, value in others.items()]
        rows += [
            [
                f"SVM with {MODEL_NAMES[model]} features",
                plus_minus(models[model]["entailment_accuracy"], 1, 100),
                *self._published([published.ENTAILMENT[model]], 1, 1),
            ]
            for model in MODEL_NAMES
        ]
        return self._table(
            "Entailment accuracy on the test set, in percent",
            ["Model", "Accuracy", "Published accuracy"],
            rows,
        )

    def examples(self, pairs: Sequence[Mapping[str, Any]]) -> Table:
        printed = {pair_key(*texts): values for texts, values in published.EXAMPLES.items()}
        rows = [
            [
                pair["first"],
                pair["second"],
                f"{pair['gold']:g}",
                *(plus_minus(pair[model], 2) for model in MODEL_NAMES),
                *self._published(printed.get(pair_key(pair["first"], pair["second"])), 2, 2),
            ]
            for pair in pairs
        ]
        columns = [
            "First",
            "Second",
            "Gold",
            "MaLSTM",
            f"D-LSTM({self.chosen['dlstm'].alpha})",
            "Published MaLSTM",
            "Published D-LSTM(0.5)",
        ]
        return self._table("Example predictions", columns, rows)

    def without_worst(self, check: Stability) -> Table:
        count = check["dropped"]
        rows = [
            [
                METRIC_NAMES[name],
                plus_minus(values["all"]),
                plus_minus(values["without"]),
                plus_minus(values["change"], 1, 100),
                *self._published([published.CHANGE_WITHOUT_WORST[name]] if count == 50 else None, 1, 0),
            ]
            for name, values in check["metrics"].items()
        ]
        columns = [
            "Metric",
            "All pairs",
            f"Without the worst {count}",
            "Change, %",
            "Published size of change, %",
        ]
        return self._table(f"The chosen D-LSTM without its {count} worst predictions", columns, rows)

    def overview(self, models: Mapping[str, Mapping[str, Spread]]) -> Table:
        names = {model: f"{MODEL_NAMES[model]}, α = {point.alpha}" for model, point in self.chosen.items()}
        rows = {names.get(model, model): scores for model, scores in models.items()}
        table = overview("The paper's recipe and the tuned one, on the test set", rows)
        return replace(table, note=f"{encoder_note(self.encoder)} {table.note}".strip())


def example_pairs(
    test: Sequence[Pair], predictions: Mapping[str, Array], is_sick: bool
) -> list[dict[str, Any]]:
    """For Table 4. On SICK the paper's four pairs; otherwise four spread over the range of scores."""
    if is_sick:
        index = {pair_key(pair.first, pair.second): number for number, pair in enumerate(test)}
        shown = [index[pair_key(*texts)] for texts in published.EXAMPLES]
    else:
        by_score = np.argsort(gold_scores(test), kind="stable")
        shown = list(dict.fromkeys(by_score[np.linspace(0, len(by_score) - 1, 4).astype(int)]))
    return [
        {"first": test[number].first, "second": test[number].second, "gold": test[number].score}
        | {model: spread(own[:, number]) for model, own in predictions.items()}
        for number in shown
    ]
