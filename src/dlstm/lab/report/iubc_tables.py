"""Tables 2 and 3 of Lopez-Gazpio et al. 2016 from this run."""

from collections.abc import Iterator, Mapping

from dlstm.lab.report import iubc_published as published
from dlstm.metrics.ists import TITLES
from dlstm.metrics.scores import Spread
from dlstm.metrics.table import Table, plus_minus, spread_note
from dlstm.text.chunked import genre

Scores = Mapping[str, Mapping[str, Mapping[str, Mapping[str, Spread]]]]  # data set, system, scenario, metric

TABLES = {"2015": "table2_2015", "2016": "table3_2016", "own": "alignment"}  # by how a data set's name starts


def score_tables(scores: Scores, with_published: bool) -> dict[str, Table]:
    columns = [
        "Data set",
        "Chunks",
        "System",
        *TITLES.values(),
        *(f"Published {name}" for name in TITLES.values()),
    ]
    tables = {}
    for start, name in TABLES.items():
        if datasets := [dataset for dataset in scores if dataset.startswith(start)]:
            rows = [row for dataset in datasets for row in _rows(dataset, scores[dataset], with_published)]
            seeds = spread_note(systems["gold"]["type"] for systems in scores[datasets[0]].values())
            notes = [
                "Each figure is an F1.",
                seeds,
                "Published figures are those of Lopez-Gazpio et al. 2016." * with_published,
            ]
            title = (
                "Interpretable STS, your test pairs"
                if start == "own"
                else f"Interpretable STS, {start} test sets"
            )
            tables[name] = Table.of(
                title, columns, rows, " ".join(filter(None, notes)), list(TITLES.values()), within=2
            )
    return tables


def chunk_table(scores: Mapping[str, Mapping[str, float]]) -> Table:
    rows = [
        [dataset, *(f"{own[name]:.3f}" if name in own else "" for name in ("rules", "best"))]
        for dataset, own in scores.items()
    ]
    return Table.of("Chunk F1 on the test sets", ["Data set", "Parser and rules", "Learned (best)"], rows)


def _rows(
    dataset: str, ours: Mapping[str, Mapping[str, Mapping[str, Spread]]], with_published: bool
) -> Iterator[list[str]]:
    theirs, blank = published.SCORES[dataset] if with_published else {}, [""] * len(TITLES)
    for scenario in ("system", "gold"):
        for system in dict.fromkeys([*ours, *theirs]):
            measured = (
                [plus_minus(ours[system][scenario][metric], 3) for metric in TITLES]
                if system in ours
                else blank
            )
            printed = [f"{value:.2f}" for value in theirs[system][scenario]] if system in theirs else blank
            yield [
                genre(dataset),
                scenario,
                system if system in ours else f"{system} (published)",
                *measured,
                *printed,
            ]
