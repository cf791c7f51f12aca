"""The opt-in results: the transformer's table, and the ablations as one table and one figure."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from dlstm.lab.report.dlstm_tables import overview
from dlstm.lab.report.plotting import interval_figure
from dlstm.lab.steps.predictions import Predicted
from dlstm.lab.steps.scoring import estimates
from dlstm.metrics.intervals import judged_together
from dlstm.metrics.scores import spread
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table, comparison_cells, plus_minus, spread_note
from dlstm.text.pairs import Pair

CONTAMINATED = "CONTAMINATED"

Ablation = Mapping[str, Any]


def ablation(
    group: str,
    change: str,
    changed: Predicted,
    reference: Predicted,
    pairs: Sequence[Pair],
    settings: CompareSettings,
) -> Ablation:
    after, before = (estimates(own, pairs, settings) for own in (changed, reference))
    return {
        "group": group,
        "change": change,
        "changed": spread(after["pearson"].runs),
        "reference": spread(before["pearson"].runs),
        "comparison": after["pearson"].less(before["pearson"], settings.confidence),
        "spearman": after["spearman"].less(before["spearman"], settings.confidence),
    }


def leak_ablations(
    leaky: Predicted,
    clean: Predicted,
    pairs: Sequence[Pair],
    leaked: Sequence[Pair],
    settings: CompareSettings,
) -> list[Ablation]:
    planted = np.array([pair in leaked for pair in pairs])
    parts = {"all test pairs": planted | ~planted, "the planted pairs": planted, "the other pairs": ~planted}
    return [
        ablation(
            f"{planted.sum()} test pairs planted in pre-training",
            f"{CONTAMINATED}, on {name}",
            Predicted(leaky.seeds, leaky.scores[:, part]),
            Predicted(clean.seeds, clean.scores[:, part]),
            list(itertools.compress(pairs, part)),
            settings,
        )
        for name, part in parts.items()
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
    ]
    rows = [
        [
            row["group"],
            row["change"],
            plus_minus(row["changed"]),
            plus_minus(row["reference"]),
            *comparison_cells({**change, "p": change["p_holm"]}),
            " ".join(comparison_cells(row["spearman"])[:2]),
        ]
        for row, change in zip(ablations, _judged(ablations, confidence), strict=True)
    ]
    seeds = spread_note(row["changed"] for row in ablations)
    note = f"{seeds} The {CONTAMINATED} run has seen test labels: it measures a leak, and is not a result."
    columns += ["p (Holm)", "Difference in Spearman"]
    return Table.of("Ablations, by test Pearson", columns, rows, note.strip())


def ablation_figure(ablations: Sequence[Ablation], confidence: float) -> Figure:
    groups: dict[str, dict[str, Any]] = {}
    for row, change in zip(ablations, _judged(ablations, confidence), strict=True):
        groups.setdefault(row["group"], {})[row["change"]] = change
    return interval_figure(groups, f"Difference in Pearson's r, with {confidence:.0%} interval")


def _judged(ablations: Sequence[Ablation], confidence: float) -> list[dict[str, Any]]:
    return list(judged_together(dict(enumerate(row["comparison"] for row in ablations)), confidence).values())
