"""Each variant against its base: the verdicts, and their table."""

import json
import re
from collections.abc import Mapping
from typing import Any

from dlstm.lab.steps.predictions import Systems
from dlstm.lab.steps.scoring import estimates
from dlstm.metrics.intervals import judged_together, with_interval
from dlstm.metrics.scores import CORRELATIONS, spread
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table, chance, interval_cell, plus_minus
from dlstm.text.pairs import Splits

Rows = Mapping[str, Mapping[str, Any]]
FEW_PAIRS = 200  # with fewer, an interval is seldom narrower than ± 0.05


def judge_variants(
    systems: Systems, descriptions: Rows, sets: Splits, metric: str, settings: CompareSettings
) -> tuple[dict[str, dict[str, Any]], dict[str, dict[str, Any]]]:
    """Each variant's verdict on the development pairs, best first; and more of each variant and base, for the table."""
    bases = [own[key] for own in descriptions.values() for key in ("base", "against")]
    found = {
        name: {split: estimates(systems[name][split], sets[split], settings) for split in ("dev", "test")}
        for name in dict.fromkeys([*bases, *descriptions])
    }
    changes = {
        name: {
            kind: found[name]["dev"][kind].less(found[own["against"]]["dev"][kind], settings.confidence)
            for kind in CORRELATIONS
        }
        for name, own in descriptions.items()
    }
    verdicts = judged_together({name: own[metric] for name, own in changes.items()}, settings.confidence)
    rows = {}
    for name, own in descriptions.items():
        row: dict[str, Any] = {
            f"dev_{kind}": float(found[name]["dev"][kind].runs.mean()) for kind in CORRELATIONS
        }
        row |= {kind: float(found[name]["test"][kind].runs.mean()) for kind in CORRELATIONS} | verdicts[name]
        for kind, change in changes[name].items():
            key = f"{kind}_difference"
            row |= {key: change["difference"], f"{key}_low": change["low"], f"{key}_high": change["high"]}
        if "note" in own:
            row |= {"note": own["note"]} | ({} if row["low"] or row["high"] else {"verdict": "not tested"})
        rows[name] = row | {"base": own["base"]}
    details = {
        name: {
            **descriptions.get(name, {}),
            "dev": spread(own["dev"][metric].runs),
            **with_interval("test", own["test"][metric], settings),
        }
        for name, own in found.items()
    }
    return dict(sorted(rows.items(), key=lambda item: -item[1][f"dev_{metric}"])), details


def short(key: str) -> str:
    """Without the sections that no reader needs."""
    return re.sub(r"^(initialize|encoders\.[^.]+|tuned(\.network|\.training)?)\.", "", key)


def described(changes: Mapping[str, object]) -> str:
    return ", ".join(
        f"{short(key)} {value if isinstance(value, str) else json.dumps(value)}"
        for key, value in changes.items()
    )


def variant_table(
    verdicts: Rows, study: Mapping[str, Any], metric: str, confidence: float, seeds: int
) -> Table:
    """Each base, and under it its variants."""
    details, cells = study["systems"], []
    for base in dict.fromkeys(row["base"] for row in verdicts.values()):
        for name in (base, *(name for name, row in verdicts.items() if row["base"] == base)):
            own, row = details[name], verdicts.get(name, {})
            changes = described(own["changes"]) or "nothing" if row else "(base)"
            cells.append(
                [
                    name,
                    f"{changes}, against {own['against']}" if own.get("against", base) != base else changes,
                    str(own["parameters"]),
                    plus_minus(own["dev"], 3),
                    interval_cell(row, f"{metric}_difference", "+"),
                    f"{row['p_holm']:.3f}" if row else "",
                    row.get("verdict", ""),
                    interval_cell(own, "test"),
                ]
            )
    notes = [
        f"Mean ± standard deviation over {seeds} seeds."
        if seeds > 1
        else "With one seed, a verdict does not allow for the luck of training; list three or more.",
        f"Brackets hold {confidence:.0%} intervals over {chance(seeds)}.",
        f"The difference from the base on the {study['dev_pairs']:,} development pairs gives the verdict, "
        "by p after Holm's correction. The intervals are not corrected.",
        "So few pairs can show only a large difference." * (study["dev_pairs"] < FEW_PAIRS),
        *(f"{name}: {row['note']}".replace("`", "") for name, row in verdicts.items() if "note" in row),
    ]
    columns = ["Variant", "Changes", "Parameters", "Dev", "Difference", "p (Holm)", "Verdict", "Test"]
    return Table.of(
        f"Variants, by {metric.capitalize()}", columns, cells, " ".join(filter(None, notes)), ["Dev"]
    )
