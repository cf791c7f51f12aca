"""The table of systems by test sets, from results/scores.csv."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping

from dlstm.lab.steps.scoring import UNSEEN, Score
from dlstm.metrics.table import Table

AVERAGE = "average"


def by_system(rows: Iterable[Score]) -> dict[str, dict[str, dict[str, list[float]]]]:
    """The seeds' values, by system, set and metric."""
    values: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for system, _, name, metric, value in rows:
        values[system][name][metric].append(value)
    return values


def set_tables(
    rows: Iterable[Score], sizes: Mapping[str, Mapping[str, int]], metric: str
) -> dict[str, Table]:
    """On all pairs, as others publish them; and, if any system has learned from some, on the rest."""
    values, names = by_system(rows), [name for name in sizes if name != "dev"]

    def table(title: str, metrics: Mapping[str, str], note: str, is_fair: bool = True) -> Table:
        cells = []
        for system, own in values.items():
            means = [statistics.fmean(own[name][kind]) for name, kind in metrics.items() if own[name][kind]]
            if len(means) == len(metrics):
                cells.append([system, *(f"{mean:.3f}" for mean in (*means, statistics.fmean(means)))])
        columns = [*metrics, AVERAGE.capitalize()]
        return Table.of(
            f"{metric.capitalize()} {title}", ["System", *columns], cells, note, columns * is_fair
        )

    def counts(key: str, among: Iterable[str]) -> str:
        return ", ".join(f"{name} {sizes[name][key]:,}" for name in among)

    seen = [
        [system, *(f"{own[name]['seen'][0]:.0f}" if own[name]["seen"] else "0" for name in names)]
        for system, own in values.items()
        if any(own[name]["seen"] for name in names)
    ]
    note = f"Means over seeds, on all pairs: {counts('pairs', names)}."
    note += " Some systems have learned from some of them, which flatters their figures." * bool(seen)
    tables = {"test_sets": table("on each test set", dict.fromkeys(names, metric), note, is_fair=not seen)}
    if seen:
        title, note = (
            "Test pairs that each system has learned from",
            "What a peer from elsewhere has seen is not known.",
        )
        tables["test_sets_seen"] = Table.of(title, ["System", *names], seen, note)
        whole = {name: metric for name in names if sizes[name]["unseen"] == sizes[name]["pairs"]}
        enough = [
            name
            for name in names
            if name in whole or any(own[name][metric + UNSEEN] for own in values.values())
        ]
        if enough:
            note = f"Means over seeds. Pairs left: {counts('unseen', names)}."
            note += " A set with too few is left out." * (enough != names)
            metrics = {name: whole.get(name, metric + UNSEEN) for name in enough}
            tables["test_sets_unseen"] = table("on the pairs that no system has learned from", metrics, note)
    return tables
