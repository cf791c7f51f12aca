"""Tables 1-4 of Zhu et al. 2018 from this run. On SICK, the published figures stand beside ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dlstm.common.tensors import Array
from dlstm.corpora.pairs import Pair, pair_key
from dlstm.relatedness.sweep import Variant
from dlstm.report import dlstm_published as published
from dlstm.report.statistics import (
    Comparison,
    Spread,
    Stability,
    relatedness_scores,
    spread,
)
from dlstm.report.table import Table, comparison_cells, plus_minus
from dlstm.text.examples import PUBLISHED_MASKS
from dlstm.text.sentence import ROOT, Sentence

MODEL_NAMES = {"malstm": "MaLSTM", "dlstm": "D-LSTM"}
METRIC_NAMES = {"pearson": "Pearson", "spearman": "Spearman", "mse": "MSE"}
CONTRAST_NAMES = {
    "dlstm_vs_malstm_pretrained": "D-LSTM − MaLSTM, pre-trained",
    "dlstm_vs_malstm_scratch": "D-LSTM − MaLSTM, not pre-trained",
    "pretrained_vs_scratch_malstm": "Pre-trained − not, MaLSTM",
    "pretrained_vs_scratch_dlstm": "Pre-trained − not, D-LSTM",
    "tuned_vs_dlstm": "Tuned − D-LSTM",
}
SPREAD_NOTE = "Ours: mean ± standard deviation over seeds."
PUBLISHED_NOTE = " Published figures are those of Zhu et al. 2018."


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
    return Table("Table 1. Parses and subject/predicate/object masks", columns, rows)


def significance(comparisons: Mapping[str, Comparison], confidence: float) -> Table:
    return Table(
        "Paired bootstrap on test Pearson",
        ["Comparison", "Difference", f"{confidence:.0%} interval", "p"],
        [[CONTRAST_NAMES[name], *comparison_cells(result)] for name, result in comparisons.items()],
        "Test pairs and seeds are resampled together. p is two-sided and not corrected for several comparisons.",
    )


def overview(title: str, models: Mapping[str, Mapping[str, Spread]]) -> Table:
    names = METRIC_NAMES | {"entailment_accuracy": "Entailment accuracy"}
    rows = [
        [model, *(plus_minus(scores[name]) if name in scores else "" for name in names)]
        for model, scores in models.items()
    ]
    return Table(title, ["Model", *names.values()], rows, SPREAD_NOTE).without_empty_columns()


@dataclass(frozen=True)
class SweepTables:
    test: Sequence[Pair]
    predictions: Mapping[Variant, Array]
    chosen: Mapping[str, Variant]
    is_sick: bool

    @property
    def _gold(self) -> Array:
        return np.array([pair.score for pair in self.test])

    def _table(
        self, title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], note: str = ""
    ) -> Table:
        note = f"{SPREAD_NOTE}{PUBLISHED_NOTE if self.is_sick else ''} {note}".strip()
        return Table(title, columns, rows, note).without_empty_columns()

    def _published(self, values: Sequence[float] | None, count: int, digits: int) -> list[str]:
        return [f"{value:.{digits}f}" for value in values] if self.is_sick and values else [""] * count

    def relatedness(self) -> Table:
        rows = []
        if self.is_sick:
            rows = [
                [f"{name} (published)", "", "", "", "", *self._published(values, 3, 4)]
                for name, values in published.SEMEVAL_RELATEDNESS.items()
            ]
        for variant, predicted in self.predictions.items():
            name = f"D-LSTM({variant.alpha})" if variant.alpha else "MaLSTM"
            rows.append(
                [
                    f"{name}, chosen" if variant == self.chosen["dlstm"] else name,
                    "yes" if variant.start == "pretrained" else "no",
                    *map(plus_minus, relatedness_scores(predicted, self._gold).values()),
                    *self._published(published.RELATEDNESS[variant.start].get(variant.alpha), 3, 4),
                ]
            )
        names = list(METRIC_NAMES.values())
        columns = ["Model", "Pre-trained", *names, *(f"Published {name}" for name in names)]
        return self._table(
            "Table 2. Relatedness on the test set",
            columns,
            rows,
            "Epochs and the chosen α come from development data.",
        )

    def entailment(self, accuracies: Mapping[str, Spread]) -> Table:
        others = published.OTHER_ENTAILMENT if self.is_sick else {}
        rows = [[f"{name} (published)", "", f"{value:.1f}"] for name, value in others.items()]
        rows += [
            [
                f"SVM with {MODEL_NAMES[model]} features",
                plus_minus(value, 1, 100),
                *self._published([published.ENTAILMENT[model]], 1, 1),
            ]
            for model, value in accuracies.items()
        ]
        return self._table(
            "Table 3. Entailment accuracy on the test set, in percent",
            ["Model", "Accuracy", "Published accuracy"],
            rows,
        )

    def examples(self) -> Table:
        """On SICK the paper's four pairs; otherwise four spread over the range of scores."""
        if self.is_sick:
            index = {pair_key(pair.first, pair.second): number for number, pair in enumerate(self.test)}
            shown = {index[pair_key(*texts)]: values for texts, values in published.EXAMPLES.items()}
        else:
            by_score = np.argsort(self._gold, kind="stable")
            shown = dict.fromkeys(by_score[np.linspace(0, len(by_score) - 1, 4).astype(int)], (0, 0))
        rows = [
            [
                self.test[number].first,
                self.test[number].second,
                f"{self.test[number].score:g}",
                *(
                    plus_minus(spread(self.predictions[self.chosen[model]][:, number]), 2)
                    for model in MODEL_NAMES
                ),
                *self._published(values, 2, 2),
            ]
            for number, values in shown.items()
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
        return self._table("Table 4. Example predictions", columns, rows)

    def without_worst(self, check: Stability) -> Table:
        count = check["dropped"]
        rows = [
            [
                METRIC_NAMES[name],
                plus_minus(values["all"]),
                plus_minus(values["without"]),
                plus_minus(values["change"], 1, 100).replace("-", "−"),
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

    def overview(self, accuracies: Mapping[str, Spread], tuned: Mapping[str, Spread]) -> Table:
        models = {
            f"{MODEL_NAMES[model]}, α = {variant.alpha}": relatedness_scores(
                self.predictions[variant], self._gold
            )
            | ({"entailment_accuracy": accuracies[model]} if accuracies else {})
            for model, variant in self.chosen.items()
        }
        return overview(
            "The paper's recipe and the tuned one, on the test set", models | {"tuned": dict(tuned)}
        )
