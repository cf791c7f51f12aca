"""Score folders of predictions. A file is named SYSTEM.SCENARIO.SEED.wa."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from dlstm.alignment.scoring import Scorer
from dlstm.common.files import write_text
from dlstm.corpora.chunked import ChunkedPair
from dlstm.corpora.wa import format_wa, read_wa

RELATIONS = ("EQUI", "SPE1", "SPE2", "SIMI", "REL", "OPPO")


def write_prediction(
    folder: Path, system: str, scenario: str, seed: int, pairs: Iterable[ChunkedPair]
) -> None:
    write_text(folder / f"{system}.{scenario}.{seed}.wa", format_wa(pairs))


def score_files(
    gold: Sequence[ChunkedPair], files: Iterable[Path]
) -> dict[str, dict[str, list[dict[str, float]]]]:
    """System, then scenario, then the four metrics for each seed."""
    scorer = Scorer(gold)
    scores: dict[str, dict[str, list[dict[str, float]]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        system, scenario, _ = file.stem.split(".")
        scores[system][scenario].append(scorer.score(read_wa(file)))
    return scores


def confusion_matrix(
    system: str, datasets: Iterable[tuple[Sequence[ChunkedPair], Sequence[Path]]]
) -> dict[str, dict[str, float]]:
    """Gold, then predicted relation of the gold-chunk links that the system got exactly right, per seed."""
    counts = {gold: dict.fromkeys(RELATIONS, 0.0) for gold in RELATIONS}
    for gold, files in datasets:
        seeds = [file for file in files if file.name.startswith(f"{system}.gold.")]
        for file in seeds:
            for truth, pair in zip(gold, read_wa(file), strict=True):
                expected = {link.sides: link.relation for link in truth.aligned}
                for link in pair.aligned:
                    if expected.get(link.sides) in counts:
                        counts[expected[link.sides]][link.relation] += 1 / len(seeds)
    return counts
