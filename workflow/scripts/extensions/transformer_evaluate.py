"""Score the chosen α on the test set, beside α = 0 and the untuned encoder."""

import numpy as np

from dlstm.corpora.pairs import read_score_range, read_split
from dlstm.metrics.intervals import compare_pearson
from dlstm.metrics.scores import accuracy, means, relatedness_scores, spread
from dlstm.relatedness.predictions import write_predictions
from dlstm.relatedness.transformer.network import MaskedEncoder
from dlstm.relatedness.transformer.runs import NETWORK
from dlstm.relatedness.transformer.training import Examples, FineTuned
from dlstm.support import paths
from dlstm.support.files import read_json, write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


def main(params: Params) -> None:
    choice, seeds, (low, high) = (
        read_json(paths.TRANSFORMER_CHOICE),
        params.transformer.seeds,
        read_score_range(),
    )
    test = Examples.of(read_split("test"), read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS))
    scores, predicted = {}, {}
    for name, alpha in {
        "transformer": choice["alpha"],
        "transformer_alpha0": min(params.transformer.alphas),
    }.items():
        models = (FineTuned.load(paths.transformer_run(alpha, seed) / NETWORK) for seed in seeds)
        outputs = [model.predict(test, (low, high)) for model in models]
        predicted[name], labels = (np.stack(part) for part in zip(*outputs, strict=True))
        scores[name] = relatedness_scores(predicted[name], test.scores)
        scores[name]["entailment_accuracy"] = spread(accuracy(labels, np.array(test.labels)))
    untuned = MaskedEncoder(paths.PRETRAINED_TRANSFORMER, 0, params.transformer.training.pooling)
    scores["untuned_encoder"] = relatedness_scores(
        low + (high - low) * untuned.cosines(test.pairs)[None], test.scores
    )

    write_predictions(paths.TRANSFORMER_PREDICTIONS, predicted, seeds, test.pairs)
    write_metrics(paths.EXTENSION_HEADLINE, {params.corpus: means(scores)})
    mask_effect = compare_pearson(
        predicted["transformer"], predicted["transformer_alpha0"], test.scores, params.compare
    )
    write_metrics(paths.TRANSFORMER_SCORES, {**choice, "test": scores, "mask_effect": mask_effect})


if __name__ == "__main__":
    run_stage(main)
