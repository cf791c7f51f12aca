"""The opt-in results: the transformer's table, and the ablations as one table and one figure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NotRequired, TypedDict

from matplotlib.figure import Figure

from dlstm.lab.report.dlstm_tables import overview
from dlstm.lab.report.plotting import interval_figure
from dlstm.metrics.intervals import Comparison, correlation_estimates
from dlstm.metrics.scores import CORRELATIONS, Spread, spread
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table, comparison_cells, plus_minus, spread_note
from dlstm.support.arrays import Array

CONTAMINATED = "CONTAMINATED"
OTHER_TEXT = "Exported D-LSTM against the untuned encoder"

READABLE = {
    "lstm": "LSTM",
    "gru": "GRU",
    "bilstm": "BiLSTM",
    "tree": "Tree-LSTM",
    "Without adam": "Adadelta in place of Adam",
    "Without weight_decay": "Without weight decay",
    "Without averaging": "Without averaging the weights",
    "Without vector_scale": "Without longer word vectors",
    "Without forget_bias": "With the paper's forget bias",
}


class Ablation(TypedDict):
    group: str
    change: str
    changed: Spread
    reference: Spread
    comparison: Comparison
    spearman: NotRequired[Comparison]


def ablations(
    group: str, changes: Mapping[str, Array], reference: Array, gold: Array, settings: CompareSettings
) -> list[Ablation]:
    """Each change's predictions against the reference's, both (seeds, pairs)."""
    before, rows = correlation_estimates(reference, gold, settings), list[Ablation]()
    for change, predicted in changes.items():
        after = correlation_estimates(predicted, gold, settings)
        pearson, spearman = (
            (after[kind] - before[kind]).against(settings.confidence) for kind in CORRELATIONS
        )
        spreads = spread(after["pearson"].runs), spread(before["pearson"].runs)
        rows.append(
            Ablation(
                group=group,
                change=change,
                changed=spreads[0],
                reference=spreads[1],
                comparison=pearson,
                spearman=spearman,
            )
        )
    return rows


def leak_ablations(
    leaky: Array, clean: Array, gold: Array, planted: Array, settings: CompareSettings
) -> list[Ablation]:
    group = f"{planted.sum()} test pairs planted in pre-training"
    parts = {"all test pairs": planted | ~planted, "the planted pairs": planted, "the other pairs": ~planted}
    return [
        row
        for name, part in parts.items()
        for row in ablations(
            group, {f"{CONTAMINATED}, on {name}": leaky[:, part]}, clean[:, part], gold[part], settings
        )
    ]


def transformer_table(
    results: Mapping[str, Any], cross_encoder: Mapping[str, Any], encoder: str, nli: str
) -> Table:
    names = {
        "transformer": f"Transformer, α = {results['alpha']}",
        "transformer_alpha0": "Transformer, α = 0",
        "untuned_encoder": "Untuned encoder",
    }
    table = overview(
        "Transformers on the test set",
        {names[model]: own for model, own in results["test"].items()}
        | {"NLI cross-encoder, fine-tuned": cross_encoder["test"]},
    )
    effect = "The mask changes Pearson by {}, interval {}, p {}.".format(
        *comparison_cells(results["mask_effect"])
    )
    versions = ", ".join(f"{name} {results['versions'][name]}" for name in ("torch", "transformers"))
    models = f"The encoder is {encoder}. The cross-encoder is {nli.partition('@')[0]}, with one seed."
    return replace(
        table, note=f"{table.note} {models} {effect} Trained on {results['device']} with {versions}."
    )


def ablation_table(ablations: Sequence[Ablation], confidence: float) -> Table:
    columns = [
        "Question",
        "Change",
        "With the change",
        "Reference",
        "Difference",
        f"{confidence:.0%} interval",
        "p",
        "Difference in Spearman",
    ]
    rows = [
        [
            readable(row["group"]),
            readable(row["change"]),
            plus_minus(row["changed"]),
            plus_minus(row["reference"]),
            *comparison_cells(row["comparison"]),
            " ".join(comparison_cells(row["spearman"])[:2]) if "spearman" in row else "",
        ]
        for row in ablations
    ]
    seeds = spread_note(row["changed"] for row in ablations)
    note = f"{seeds} The {CONTAMINATED} run has seen test labels: it measures a leak, and is not a result."
    return Table.of("Ablations, by test Pearson", columns, rows, note.strip())


def ablation_figure(ablations: Sequence[Ablation], confidence: float) -> Figure:
    groups: dict[str, dict[str, Comparison]] = {}
    for row in ablations:
        groups.setdefault(readable(row["group"]), {})[readable(row["change"])] = row["comparison"]
    return interval_figure(groups, f"Difference in Pearson's r, with {confidence:.0%} interval")


def readable(text: str) -> str:
    return re.sub(rf"\b({'|'.join(READABLE)})\b", lambda match: READABLE[match[0]], text)
