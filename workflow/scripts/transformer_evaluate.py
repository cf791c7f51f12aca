"""Choose α on development data, and score it on the test set beside α = 0 and the untuned encoder."""

from pathlib import Path

import numpy as np

from dlstm.common.files import read_json, write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs, read_score_range
from dlstm.report.predictions import write_predictions
from dlstm.report.statistics import accuracy, means, paired_bootstrap, relatedness_scores, spread
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors
from dlstm.transformer.network import MaskedEncoder
from dlstm.transformer.training import Examples, FineTuned

PAIRS, MODELS, RESULTS = Path("data/pairs"), Path("extensions/models"), Path("results/extensions")


def main(params: Params) -> None:
    settings, score_range = params.transformer, read_score_range(PAIRS)
    parses, vectors = (
        read_parses(Path("data/parses.parquet")),
        WordVectors.load(Path("data/word_vectors.safetensors")),
    )
    test = Examples.of(read_pairs(PAIRS / "test.parquet"), parses, vectors)
    runs = {
        alpha: [MODELS / f"runs/{alpha}-{seed}" for seed in settings.seeds]
        for alpha in sorted(settings.alphas)
    }
    dev = {alpha: [read_json(run / "dev.json")["dev_pearson"] for run in own] for alpha, own in runs.items()}
    chosen = max((alpha for alpha in runs if alpha), key=lambda alpha: sum(dev[alpha]))

    scores, predicted = {}, {}
    for name, alpha in {"transformer": chosen, "transformer_alpha0": min(runs)}.items():
        outputs = [FineTuned.load(run / "network").predict(test, score_range) for run in runs[alpha]]
        predicted[name], labels = (np.stack(part) for part in zip(*outputs, strict=True))
        scores[name] = relatedness_scores(predicted[name], test.scores) | {
            "entailment_accuracy": spread(accuracy(labels, np.array(test.labels)))
        }
    untuned = MaskedEncoder(MODELS / "encoder", 0, settings.training.pooling)
    cosines, (low, high) = (
        untuned.cosines([pair.first for pair in test.pairs], [pair.second for pair in test.pairs]),
        score_range,
    )
    scores["untuned_encoder"] = relatedness_scores((low + (high - low) * cosines)[None], test.scores)

    write_predictions(
        Path("extensions/data/transformer.parquet"),
        predicted,
        settings.seeds,
        [pair.id for pair in test.pairs],
    )
    write_metrics(RESULTS / "metrics.json", {params.corpus: means(scores)})
    mask_effect = paired_bootstrap(
        predicted["transformer"], predicted["transformer_alpha0"], test.scores, params.compare
    )
    choice = {"alpha": chosen, "seed": settings.seeds[int(np.argmax(dev[chosen]))]}
    write_metrics(
        RESULTS / "transformer.json",
        {**choice, "dev_pearson": dev, "test": scores, "mask_effect": mask_effect},
    )


if __name__ == "__main__":
    run_stage(main)
