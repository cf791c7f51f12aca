"""Tables 2 and 3 of Lopez-Gazpio et al. 2016 from this run."""

from collections.abc import Mapping

from dlstm.lab.report import iubc_published as published
from dlstm.lab.report.table import Table, plus_minus
from dlstm.metrics.scores import Spread

METRIC_NAMES = {"ali": "Ali", "type": "Type", "score": "Score", "type_score": "Type+Score"}
NUMBERS = {"2015": 2, "2016": 3}

Scores = Mapping[str, Mapping[str, Mapping[str, Mapping[str, Spread]]]]  # data set, system, scenario, metric


def score_tables(scores: Scores, with_published: bool) -> dict[str, Table]:
    tables = {}
    for year, number in NUMBERS.items():
        rows = []
        for dataset in (name for name in scores if name.startswith(year)):
            theirs = published.SCORES[dataset] if with_published else {}
            for scenario in ("system", "gold"):
                for system in dict.fromkeys([*scores[dataset], *theirs]):
                    ours = scores[dataset].get(system)
                    rows.append(
                        [
                            dataset.partition("-")[2],
                            scenario,
                            system if ours else f"{system} (published)",
                            *(
                                plus_minus(ours[scenario][metric], 3) if ours else ""
                                for metric in METRIC_NAMES
                            ),
                            *(
                                [f"{value:.2f}" for value in theirs[system][scenario]]
                                if system in theirs
                                else [""] * 4
                            ),
                        ]
                    )
        if rows:
            columns = [
                "Data set",
                "Chunks",
                "System",
                *METRIC_NAMES.values(),
                *(f"Published {name}" for name in METRIC_NAMES.values()),
            ]
            note = (
                "Ours: F1, mean ± standard deviation over seeds. "
                "A deviation of 0 means that the seeds share one alignment."
            )
            note += " Published figures are those of Lopez-Gazpio et al. 2016." if with_published else ""
            tables[f"table{number}_{year}"] = Table.of(
                f"Table {number}. Interpretable STS, {year} test sets", columns, rows, note
            )
    return tables


def chunk_table(scores: Mapping[str, Mapping[str, float]]) -> Table:
    rows = [
        [dataset, *(f"{own[name]:.3f}" if name in own else "" for name in ("rules", "best"))]
        for dataset, own in scores.items()
    ]
    return Table.of("Chunk F1 on the test sets", ["Data set", "Parser and rules", "Learned (best)"], rows)
