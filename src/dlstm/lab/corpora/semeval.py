"""Readers for the SemEval releases of SICK and STS.

Both hold literal quotes, so lines are split at tabs with no CSV quoting.
"""

from collections.abc import Sequence
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.text.decoding import read_lines
from dlstm.text.pairs import LABELS, SICK_RANGE, Pair, Splits, tidy, without_overlap

STS_RANGE = (0.0, 5.0)
SICK_FILES = {"train": "SICK_train.txt", "dev": "SICK_trial.txt", "test": "SICK_test_annotated.txt"}
SICK_COLUMNS = ["pair_ID", "sentence_A", "sentence_B", "relatedness_score", "entailment_judgment"]


def read_sick(path: Path) -> list[Pair]:
    rows = [
        (f"{path}, line {number}", [tidy(field) for field in line.rstrip().split("\t")])
        for number, line in enumerate(read_lines(path), 1)
        if line.strip()
    ]
    if not rows or rows[0][1] != SICK_COLUMNS:
        raise DlstmError(f"{path} must start with the tab-separated header {' '.join(SICK_COLUMNS)}.")
    pairs = []
    for where, fields in rows[1:]:
        if len(fields) != len(SICK_COLUMNS) or not all(fields):
            raise DlstmError(f"{where}: expected {len(SICK_COLUMNS)} filled, tab-separated fields.")
        pair_id, first, second, score, label = fields
        if label not in LABELS:
            raise DlstmError(f"{where}: the label {label!r} is not one of {', '.join(LABELS)}.")
        pairs.append(Pair(pair_id, first, second, _score(score, SICK_RANGE, where), label))
    return pairs


def read_sts(inputs: Path, score_range: Sequence[float]) -> tuple[list[Pair], int]:
    """One STS set rescaled to `score_range`, and the number of its pairs that have no gold score."""
    gold = inputs.with_name(inputs.name.replace(".input.", ".gs."))
    lines, scores = read_lines(inputs), read_lines(gold)
    if len(lines) != len(scores):
        raise DlstmError(f"{inputs} has {len(lines)} lines and {gold} has {len(scores)}; they must match.")
    name = f"{inputs.parent.name}/{inputs.stem.removeprefix('STS.input.')}"
    low, high = score_range
    pairs = []
    for number, (line, score) in enumerate(zip(lines, scores, strict=True), 1):
        if not score.strip():
            continue
        sentences = [tidy(field) for field in line.split("\t")[:2]]
        if len(sentences) != 2 or not all(sentences):
            raise DlstmError(f"{inputs}, line {number}: expected two sentences with a tab between them.")
        fraction = _score(score, STS_RANGE, f"{gold}, line {number}") / STS_RANGE[1]
        pairs.append(Pair(f"{name}/{number}", sentences[0], sentences[1], low + (high - low) * fraction))
    return pairs, len(lines) - len(pairs)


def pretraining_pairs(
    sts: Path, splits: Splits, score_range: Sequence[float]
) -> tuple[list[Pair], dict[str, int]]:
    """Every STS set under `sts`, less any development or test pair, and counts of what was left out."""
    sets = [read_sts(path, score_range) for path in sorted(sts.glob("*/STS.input.*.txt"))]
    scored = [pair for pairs, _ in sets for pair in pairs]
    kept = without_overlap(scored, [*splits["dev"], *splits["test"]])
    return kept, {"unscored": sum(count for _, count in sets), "overlap_removed": len(scored) - len(kept)}


def _score(text: str, allowed: tuple[float, float], where: str) -> float:
    low, high = allowed
    try:
        if low <= (score := float(text)) <= high:
            return score
    except ValueError:
        pass
    raise DlstmError(f"{where}: the score {text!r} is not a number from {low:g} to {high:g}.")
