"""Which model to use on a user's own pairs: for the top of the report, and for the exported model's card."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from dlstm.evaluation import BASELINE, describe_seen, evaluation_table
from dlstm.explain.html import render
from dlstm.files.settings import OwnSettings
from dlstm.lab.report import TEMPLATES
from dlstm.lab.report.plotting import BLUE, GREY, single
from dlstm.metrics.table import Table
from dlstm.models.engine import ALIKE
from dlstm.models.folder import Manifest
from dlstm.text.pairs import Splits, gold_scores

Record = Mapping[str, Any]
MEANINGS = {
    "general": "general, as shipped",
    "refitted": "general, refitted",
    "wordwise": "wordwise, refitted",
    "tuned": "tuned D-LSTM",
    "transformer": "transformer, fine-tuned",
    BASELINE: "TF-IDF",
}


def meaning(model: str) -> str:
    return MEANINGS.get(model, f"the variant {model}")


def verdict(selection: Record, scores: Record, pairs: int) -> str:
    """The choice, and what a paired test on the test pairs says of its lead over each other model."""
    groups: dict[str, list[str]] = {}
    for name, row in scores.items():
        if "difference" in row:
            lead = "clearly behind" if row["difference_low"] > 0 else "within noise of"
            groups.setdefault("clearly ahead of" if row["difference_high"] < 0 else lead, []).append(
                MEANINGS.get(name, name)
            )
    leads = [f"On the test pairs it is {lead}: {'; '.join(names)}." for lead, names in sorted(groups.items())]
    sentences = [
        f"The best model was {meaning(selection['chosen'])}. It is saved in models/export.",
        why_chosen(selection),
        describe_seen(scores, pairs, "test pairs"),
        *leads,
        describe_threshold(selection, scores),
    ]
    return " ".join(filter(None, sentences))


def models_table(selection: Record, scores: Record, confidence: float) -> Table:
    names = MEANINGS | {selection["chosen"]: f"{meaning(selection['chosen'])} (exported)"}
    ranked = dict(sorted(scores.items(), key=lambda item: -item[1].get("dev_pearson", -1)))
    note = f"In brackets, the {confidence:.0%} interval. TF-IDF and the peers are never exported."
    note += " A D-LSTM is measured over all its seeds, and on the development pairs without its calibration."
    return evaluation_table("The models on your pairs", ranked, note, names)


def answer_tables(selection: Record, scores: Record, errors: Record, confidence: float) -> dict[str, Table]:
    worst = [
        [first, second, f"{gold:.3g}", f"{predicted:.3g}"]
        for first, second, gold, predicted in errors["worst"]
    ]
    return {
        "models": models_table(selection, scores, confidence),
        "worst_errors": Table.of(
            "The exported model's worst errors on the test pairs",
            ["First", "Second", "Gold", "Predicted"],
            worst,
        ),
    }


def prediction_figure(chosen: str, errors: Record) -> Figure:
    gold, count = errors["gold"], errors["pairs"]
    shown = f"{count:,} test pairs" if len(gold) == count else f"{len(gold):,} of {count:,} test pairs"
    figure, axes = single(f"{meaning(chosen)}, on {shown}", "Gold score", "Predicted score")
    axes.scatter(
        gold, errors["predicted"], s=12, color=BLUE, alpha=max(0.15, min(0.8, 100 / len(gold))), linewidths=0
    )
    axes.plot(*[[min(gold), max(gold)]] * 2, color=GREY, linewidth=1, label="Predicted = gold")
    axes.legend(frameon=False)
    return figure


def own_card(
    manifest: Manifest,
    own: OwnSettings,
    splits: Splits,
    selection: Record,
    scores: Record,
    confidence: float,
    versions: Mapping[str, str],
) -> str:
    rows = [
        [
            split,
            ", ".join(Path(file).name for file in getattr(own, split) or own.train),
            f"{len(pairs):,}",
            f"{gold_scores(pairs).mean():.3g}",
            f"{sum(len(f'{pair.first} {pair.second}'.split()) for pair in pairs) / len(pairs) / 2:.0f}",
            ", ".join(
                f"{label} {count:,}"
                for label, count in Counter(filter(None, (p.entailment for p in pairs))).most_common(10)
            ),
        ]
        for split, pairs in splits.items()
    ]
    data = Table.of(
        "Your pairs", ["Split", "File", "Pairs", "Mean score", "Words in a sentence", "Labels"], rows
    )
    return render(
        TEMPLATES / "card-own.md",
        manifest=manifest,
        why_chosen=f"{why_chosen(selection)} {describe_threshold(selection, scores)}".strip(),
        model=meaning(selection["chosen"]),
        data=data.markdown().strip(),
        scores=models_table(selection, scores, confidence).markdown().strip(),
        versions=", ".join(f"{name} {version}" for name, version in versions.items()),
    )


def why_chosen(selection: Record) -> str:
    pairs, seen, compared = (selection["dev_pairs"][key] for key in ("pairs", "seen", "compared"))
    if not seen:
        return "It was chosen on your development pairs."
    opening = f"A model has learned from {seen:,} of your {pairs:,} development pairs."
    if compared < pairs:
        return f"{opening} This one is the best on the other {compared:,}."
    return (
        f"{opening} Too few are left to choose on, so it was chosen on all of them, which flatters the models "
        "that have seen them. For that reason the refitted model is preferred to general as shipped."
    )


def describe_threshold(selection: Record, scores: Record) -> str:
    if selection.get("threshold") is None:
        return ""
    row, (low, high) = scores[selection["chosen"]], selection["score_range"]
    return (
        f"Its threshold for duplicates is {row['threshold']:.3g}, which best found the development pairs that you "
        f"scored {low + ALIKE * (high - low):g} or more. On the test pairs it has a precision of "
        f"{row['precision']:.2f}, a recall of {row['recall']:.2f} and an F1 of {row['f1']:.2f}. Its accuracy is "
        f"{row['threshold_accuracy']:.2f}, against {row['always_no_accuracy']:.2f} for always answering no."
    )
