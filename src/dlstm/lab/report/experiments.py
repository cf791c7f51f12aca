"""A researcher's own variants and peers, as rows, tables and a figure."""

from collections.abc import Mapping
from typing import Any

from dlstm.metrics.intervals import correlation_estimates, judged
from dlstm.metrics.scores import CORRELATIONS, METRICS
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table, chance, interval_cell
from dlstm.support.arrays import Array

Rows = Mapping[str, Mapping[str, Any]]


def variant_row(
    predictions: Mapping[str, Array],
    base: Array,
    gold: Mapping[str, Array],
    metric: str,
    settings: CompareSettings,
) -> dict[str, Any]:
    """`predictions` and `gold` are by split, and `base` is on the development pairs. Predictions are (seeds, pairs)."""
    ours, theirs = (
        correlation_estimates(scores, gold["dev"], settings) for scores in (predictions["dev"], base)
    )
    changes = {kind: (ours[kind] - theirs[kind]).against(settings.confidence) for kind in CORRELATIONS}
    row: dict[str, Any] = {f"dev_{kind}": float(ours[kind].runs.mean()) for kind in CORRELATIONS}
    row |= {kind: float(METRICS[kind](predictions["test"], gold["test"]).mean()) for kind in CORRELATIONS}
    row |= judged(changes[metric])
    for kind, change in changes.items():
        key = f"{kind}_difference"
        row |= {key: change["difference"], f"{key}_low": change["low"], f"{key}_high": change["high"]}
    return row


def variant_table(rows: Rows, metric: str, confidence: float, seeds: int) -> Table:
    on_dev = [f"Development {kind.capitalize()}" for kind in CORRELATIONS]
    differences = [f"Difference in {kind.capitalize()}" for kind in CORRELATIONS]
    on_test = [f"Test {kind.capitalize()}" for kind in CORRELATIONS]
    cells = [
        [
            name,
            row["base"],
            row["encoder"],
            *(f"{row[f'dev_{kind}']:.4f}" for kind in CORRELATIONS),
            *(interval_cell(row, f"{kind}_difference", "+", 4) for kind in CORRELATIONS),
            row["verdict"],
            *(f"{row[kind]:.4f}" for kind in CORRELATIONS),
        ]
        for name, row in rows.items()
    ]
    note = (
        f"The variants are ranked by {metric.capitalize()} on the development pairs, which also gives the "
        f"verdict. Each difference is from the variant's base, with its {confidence:.0%} interval over "
        f"{chance(seeds)}. No interval is corrected for the number of variants. "
        "The test figures play no part in the ranking."
    )
    return Table.of(
        "Variants",
        ["Variant", "Base", "Encoder", *on_dev, *differences, "Verdict", *on_test],
        cells,
        note,
        on_dev,
    )
