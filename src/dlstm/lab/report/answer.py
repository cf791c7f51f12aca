"""Which model to use on a user's own pairs: for the top of the report, and for the exported model's card."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from dlstm.corpora.pairs import Splits, gold_scores
from dlstm.lab.report import TEMPLATES
from dlstm.lab.report.plotting import BLUE, GREY, single
from dlstm.lab.report.table import Table
from dlstm.models.evaluation import BASELINE
from dlstm.models.folder import AnyManifest, Manifest
from dlstm.models.html import render
from dlstm.support.params import OwnSettings

Record = Mapping[str, Any]
MEANINGS = {
    "general": "general, as shipped",
    "refitted": "general, refitted",
    "tuned": "tuned D-LSTM",
    "transformer": "transformer, fine-tuned",
    BASELINE: "TF-IDF",
}


def verdict(selection: Record, scores: Record) -> str:
    """The choice, and what a paired test on the test pairs says of its lead over each other model."""
    groups: dict[str, list[str]] = {}
    for name, row in scores.items():
        if "difference" in row:
            lead = "clearly behind" if row["difference_low"] > 0 else "within noise of"
            groups.setdefault("clearly ahead of" if row["difference_high"] < 0 else lead, []).append(
                MEANINGS[name]
            )
    leads = " ".join(
        f"On the test pairs it is {lead}: {'; '.join(names)}." for lead, names in sorted(groups.items())
    )
    chosen = MEANINGS[selection["chosen"]]
    return f"Use models/export. It is the best model on your development pairs: {chosen}. {leads}"


def models_table(selection: Record, scores: Record, confidence: float) -> Table:
    def interval(row: Record, key: str, sign: str = "") -> str:
        return (
            "{0:{3}.3f} [{1:{3}.3f}, {2:{3}.3f}]".format(
                row[key], row[f"{key}_low"], row[f"{key}_high"], sign
            )
            if key in row
            else ""
        )

    rows = [
        [
            MEANINGS[name] + " (exported)" * (name == selection["chosen"]),
            f"{dev:.3f}",
            *(interval(scores[name], key) for key in ("pearson", "spearman", "accuracy")),
            f"{scores[name]['auc']:.3f}" if "auc" in scores[name] else "",
            interval(scores[name], "difference", "+"),
        ]
        for name, dev in sorted(selection["dev_pearson"].items(), key=lambda item: -item[1])
    ]
    return Table.of(
        "The models on your pairs",
        [
            "Model",
            "Development Pearson",
            "Test Pearson",
            "Test Spearman",
            "Label accuracy",
            "AUC",
            "Pearson, less the exported",
        ],
        rows,
        f"In brackets, the {confidence:.0%} interval over the test pairs. TF-IDF is a baseline, and is never exported. "
        "general has learned from the training and development pairs of STS-B and SICK, "
        "so on those its figures flatter it.",
    )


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
    figure, axes = single(f"{MEANINGS[chosen]}, on {shown}", "Gold score", "Predicted score")
    axes.scatter(
        gold, errors["predicted"], s=12, color=BLUE, alpha=max(0.15, min(0.8, 100 / len(gold))), linewidths=0
    )
    axes.plot(*[[min(gold), max(gold)]] * 2, color=GREY, linewidth=1, label="Predicted = gold")
    axes.legend(frameon=False)
    return figure


def own_card(
    manifest: AnyManifest,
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
            Path(getattr(own, split) or own.train or "").name,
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
        parses=isinstance(manifest, Manifest),
        model=MEANINGS[selection["chosen"]],
        data=data.markdown().strip(),
        scores=models_table(selection, scores, confidence).markdown().strip(),
        versions=", ".join(f"{name} {version}" for name, version in versions.items()),
    )
