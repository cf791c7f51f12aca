"""Compare each ablation with the run that it differs from, on the test set."""

from pathlib import Path

import numpy as np

from dlstm.ablations.changes import WITHOUT, planted_indices, with_mask
from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs, read_score_range
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.kernel import predict_scores
from dlstm.relatedness.sweep import Variant, read_choice
from dlstm.relatedness.tuned.stored import Tuned
from dlstm.relatedness.weights import Checkpoint
from dlstm.report.ablations import CONTAMINATED, ablation
from dlstm.report.predictions import read_predictions
from dlstm.stage import run_stage

PAIRS, MODELS = Path("data/pairs"), Path("extensions/models")


def main(params: Params) -> None:
    pairs, scale, data = (
        read_pairs(PAIRS / "test.parquet"),
        read_score_range(PAIRS),
        Dataset.load(Path("data/encoded/test.safetensors")),
    )
    gold, sweep = (
        np.array([pair.score for pair in pairs]),
        read_predictions(Path("data/predictions/relatedness.parquet")),
    )
    chosen = read_choice(Path("results/metrics/choice.json"))
    alpha = chosen["dlstm"].alpha
    scratch, pretrained = (
        sweep[variant.name] for variant in (Variant(alpha, "scratch"), Variant(alpha, "pretrained"))
    )

    masks = {"No mask (MaLSTM)": sweep[Variant(chosen["malstm"].alpha, "scratch").name]}
    for kind, change in {"all": "All words", "random": "As many words, at random"}.items():
        models = {seed: Checkpoint.load(MODELS / f"masks/{kind}/{seed}.safetensors") for seed in params.seeds}
        masks[change] = np.concatenate(
            [predict_scores(model, with_mask(data, kind, seed), scale) for seed, model in models.items()]
        )
    rows = [
        ablation("In place of the dependency mask", name, own, scratch, gold, params.compare)
        for name, own in masks.items()
    ]

    leaky = predict_scores(Checkpoint.load(MODELS / "CONTAMINATED.safetensors"), data, scale)
    planted = np.isin(np.arange(len(pairs)), planted_indices(pairs, params.ablations.planted_pairs))
    group = f"{planted.sum()} test pairs planted in pre-training"
    for name, part in {
        "all test pairs": planted | ~planted,
        "the planted pairs": planted,
        "the other pairs": ~planted,
    }.items():
        rows.append(
            ablation(
                group,
                f"{CONTAMINATED}, on {name}",
                leaky[:, part],
                pretrained[:, part],
                gold[part],
                params.compare,
            )
        )

    tuned = Tuned.load(Path("models/tuned/network"))
    without = {name: Tuned.load(MODELS / "without" / name).predict(data, scale) for name in WITHOUT}
    without["calibration"] = predict_scores(tuned.run.checkpoint, data, scale)
    reference = tuned.predict(data, scale)
    rows += [
        ablation(
            "Tuned, with one ingredient left out", f"Without {name}", own, reference, gold, params.compare
        )
        for name, own in without.items()
    ]
    write_metrics(Path("results/extensions/ablations.json"), rows)


if __name__ == "__main__":
    run_stage(main)
