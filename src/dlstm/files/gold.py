"""Scores and labels as people write them."""

import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping

from dlstm.files.names import normal
from dlstm.support.errors import DlstmError
from dlstm.text.cells import NUMBER, is_missing

TRUTH_VALUES = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
PLACEHOLDERS = {sign * (10.0**digits - 1) for sign in (1, -1) for digits in range(1, 7)} | {-1.0, -100.0}
ALIKE = r"entail(ment|s|ed)?|same|similar|equivalent|equal|(is)?duplicates?|dup|(is)?paraphrase|match(ing)?|related"
# Higher is more alike. The first that fits counts.
CLASS_RANKS = {
    r"contradict(ion|s|ory)?": 0,
    rf"(not|non|no|un|dis|mis|in)({ALIKE})|different|distinct|no|false": 1,
    r"neutral|unknown": 2,
    rf"{ALIKE}|yes|true": 3,
}
NLI_NUMBERS = {"0": 3, "1": 2, "2": 0}  # Hugging Face's order: entailment, neutral, contradiction

log = logging.getLogger(__name__)


def number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    bare = text.removesuffix("%").rstrip()
    if NUMBER.fullmatch(bare) and math.isfinite(value := float(bare.replace(",", "."))):
        return value if bare == text else value / 100
    return TRUTH_VALUES.get(text.lower())


def read_scores(places: Mapping[str, str], has_decimal_commas: bool) -> dict[str, float]:
    """The value of each way that a score is written. `places` says where each first stands."""
    values = {}
    for text, where in places.items():
        if (value := number(text)) is None:
            raise DlstmError(
                f"{where}: the score {text[:60]!r} is not a number. Write it like 3.5, or leave the cell empty."
            )
        values[text] = value
    percent = [text for text in values if text.endswith("%")]
    if percent and (plain := [text for text in values if values[text] and not text.endswith("%")]):
        odd, usual = sorted([plain, percent], key=len)
        raise DlstmError(
            f"{places[odd[0]]}: the score {odd[0]} stands among scores like {usual[0]}. Write all with % or none."
        )
    for mark in ",.":
        marked = [text for text in values if mark in text]
        if marked and all(re.fullmatch(rf"-?[1-9]\d{{0,2}}[{mark}]\d{{3}}", text) for text in marked):
            others = [abs(value) for text, value in values.items() if mark not in text]
            is_in_doubt = mark == "," and not others and not has_decimal_commas
            if is_in_doubt or max(others, default=0) > max(99, *(abs(values[text]) for text in marked)):
                text = marked[0]
                raise DlstmError(
                    f"{places[text]}: the score {text} could have a thousands separator or a decimal mark. "
                    f"Write such scores like {text.replace(mark, '')}, or like {values[text]:.4f}."
                )
    return values


def stray_scores(scores: Collection[float]) -> list[float]:
    """Of distinct scores, those far from the rest: a code for "no score" such as -999, or 45 for 4.5."""
    usual = sorted(set(scores) - PLACEHOLDERS)
    if len(usual) < 2:
        return []
    low, high = usual[0], usual[-1]
    trimmed = max(len(usual) // 10, len(usual) > 4)
    core_low, core_high = usual[trimmed], usual[-1 - trimmed]

    def is_stray(score: float) -> bool:
        if score == -1:
            return low >= 0 and usual != [0, 1]  # -1, 0 and 1 are a scale
        if score in PLACEHOLDERS:
            return max(low - score, score - high) >= high - low
        return abs(score) > 10 and max(core_low - score, score - core_high) > 8 * (core_high - core_low)

    return list(filter(is_stray, scores))


def read_labels(counts: Counter[str]) -> dict[str, str | None]:
    """The label for each way that one is written. Of `not_entailment` and `Not entailment.`, the commoner."""
    spellings: dict[str, str] = {}
    labels: dict[str, str | None] = {}
    for text, _ in counts.most_common():
        label = " ".join(unicodedata.normalize("NFKC", text).split()).upper().rstrip(".")
        if NUMBER.fullmatch(label) and (value := number(label)) is not None:
            label = f"{value:.15g}"
        key = re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])", "", label)
        labels[text] = None if is_missing(text) or not label else spellings.setdefault(key, label)
    if set(labels.values()) - {None} != {"-1", "1"}:  # else two classes, as many losses want them
        return {text: None if label == "-1" else label for text, label in labels.items()}
    return labels


def class_rank(label: str) -> int | None:
    return next((rank for names, rank in CLASS_RANKS.items() if re.fullmatch(names, normal(label))), None)


def class_scores(places: Mapping[str, str]) -> dict[str, float]:
    """Evenly from 0 to 1, in the order of how alike a class's pairs are. `places` says where each first stands."""
    known = {label: rank for label in places if (rank := class_rank(label)) is not None}
    unknown = [label for label in places if label not in known]
    ranks: Mapping[str, float]
    if not unknown and len(set(known.values())) > 1:
        ranks, doubt = known, ""
    elif "2" in places and places.keys() <= NLI_NUMBERS.keys():
        ranks = {label: NLI_NUMBERS[label] for label in places}
        doubt = "That takes 0, 1 and 2 for entailment, neutral and contradiction"
    elif all(map(NUMBER.fullmatch, places)):
        ranks, doubt = {label: float(label) for label in places}, "That is the order of their numbers"
    else:
        odd = (unknown or list(places))[0]
        raise DlstmError(
            f"{places[odd]}: cannot tell how alike the label {odd!r} says that two sentences are, among "
            f"{', '.join(list(places)[:10])}. Mend it, or give the labels an order: add a column `score` of numbers."
        )
    steps = sorted(set(ranks.values()))
    scores = {label: steps.index(rank) / max(len(steps) - 1, 1) for label, rank in ranks.items()}
    shown = ", ".join(f"{label} is {scores[label]:.2g}" for label in sorted(scores, key=scores.__getitem__))
    if doubt:
        log.warning("With no scores, the label %s. %s; if it is wrong, add a column of scores", shown, doubt)
    else:
        log.info("With no scores, the label %s", shown)
    return scores
