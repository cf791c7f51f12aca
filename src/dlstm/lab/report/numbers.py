"""results/numbers.tex: macros by which a paper's text follows the results."""

import itertools
import re
import statistics
from collections.abc import Collection, Iterable, Iterator, Mapping

from dlstm.lab.report.test_sets import AVERAGE, by_system
from dlstm.lab.steps.predictions import Systems
from dlstm.lab.steps.scoring import Score, estimates
from dlstm.metrics.scores import CORRELATIONS
from dlstm.metrics.settings import CompareSettings
from dlstm.text.pairs import Splits

MOST_VARIANTS = (
    20  # with more, no variant is compared with another: TeX's memory has room for only so many names
)
MACROS = r"""% Written by the stage `scores`. \input it before \begin{document}.
%   \result{SYSTEM}{SET}{METRIC}      the mean over seeds
%   \spread{SYSTEM}{SET}{METRIC}      their standard deviation
%   \difference{A}{B}{SET}{METRIC}    A less B
%   \interval{A}{B}{SET}{METRIC}      the interval of that difference
\DeclareRobustCommand\dlstmunknown[1]{\PackageError{dlstm}{There is no \detokenize{#1}}%
  {results/scores.csv has the names of the systems, sets and metrics.}\textbf{??}}
\newcommand\dlstmget[1]{\ifcsname dlstm \detokenize{#1}\endcsname
  \csname dlstm \detokenize{#1}\endcsname\else\dlstmunknown{#1}\fi}
\newcommand\dlstmset[2]{\expandafter\def\csname dlstm \detokenize{#1}\endcsname{\ensuremath{#2}}}
\newcommand\result[3]{\dlstmget{result #1, #2, #3}}
\newcommand\spread[3]{\dlstmget{spread #1, #2, #3}}
\newcommand\difference[4]{\dlstmget{difference #1, #2, #3, #4}}
\newcommand\interval[4]{\dlstmget{interval #1, #2, #3, #4}}
"""
Number = tuple[str, tuple[str, ...], str]  # a macro, its arguments, and what it prints


def numbers_tex(numbers: Iterable[Number]) -> str:
    """A character that TeX cannot have in a name becomes a hyphen."""
    lines = []
    for macro, names, text in numbers:
        key = ", ".join(re.sub(r"[\\{}%#^]", "-", " ".join(name.split())) for name in names)
        lines.append(f"\\dlstmset{{{macro} {key}}}{{{text}}}\n")
    return MACROS + "".join(lines)


def results(rows: Iterable[Score], tests: Collection[str]) -> Iterator[Number]:
    for system, by_set in by_system(rows).items():
        figures: dict[str, Mapping[str, list[float]]] = dict(by_set)
        if all(name in by_set for name in tests):
            figures[AVERAGE] = {
                kind: list(map(statistics.fmean, zip(*(by_set[name][kind] for name in tests), strict=True)))
                for kind in CORRELATIONS
            }
        for name, metrics in figures.items():
            for metric, values in metrics.items():
                digits = 0 if metric == "seen" else 3
                yield "result", (system, name, metric), f"{statistics.fmean(values):.{digits}f}"
                if len(values) > 1:
                    yield "spread", (system, name, metric), f"{statistics.stdev(values):.{digits}f}"


def differences(
    systems: Systems, variants: Collection[str], sets: Splits, settings: CompareSettings
) -> Iterator[Number]:
    for name, pairs in sets.items():
        found = {
            system: estimates(own[name], pairs, settings) for system, own in systems.items() if name in own
        }
        for first, second in itertools.permutations(found, 2):
            if len(variants) > MOST_VARIANTS and first in variants and second in variants:
                continue
            are_paired = systems[first][name].seeds == systems[second][name].seeds
            for kind in CORRELATIONS:
                change = found[first][kind].less(found[second][kind], settings.confidence, are_paired)
                yield "difference", (first, second, name, kind), f"{change['difference']:+.3f}"
                yield (
                    "interval",
                    (first, second, name, kind),
                    f"[{change['low']:+.3f}, {change['high']:+.3f}]",
                )
