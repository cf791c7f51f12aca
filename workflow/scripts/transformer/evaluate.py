"""Score the chosen α on the test set, beside α = 0 and the untuned encoder."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_parses, read_score_range, read_split, write_predictions
from dlstm.lab.steps.transformer_runs import predict_runs
from dlstm.metrics.intervals import compare_pearson
from dlstm.metrics.scores import accuracy, means, relatedness_scores, spread
from dlstm.models.masked import MaskedEncoder
from dlstm.siamese.entailment import parsed_differences
from dlstm.support.records import read_json, write_metrics
from dlstm.text.pairs import gold_labels, gold_scores, stretched
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    choice, seeds, scale = read_json(paths.TRANSFORMER_CHOICE), params.transformer.seeds, read_score_range()
    test, parses = read_split("test"), read_parses(paths.PARSES)
    differences = parsed_differences(test, parses, WordVectors.load(paths.WORD_VECTORS))
    alphas = {"transformer": choice["alpha"], "transformer_alpha0": min(params.transformer.alphas)}
    gold, scores, predicted = gold_scores(test), {}, {}
    for name, alpha in alphas.items():
        relatedness, labels = predict_runs(alpha, seeds, test, parses, differences)
        predicted[name] = stretched(relatedness, scale)
        scores[name] = relatedness_scores(predicted[name], gold)
        scores[name]["entailment_accuracy"] = spread(accuracy(labels, gold_labels(test)))
    untuned = MaskedEncoder(paths.PRETRAINED_TRANSFORMER, 0, params.transformer.training.pooling)
    scores["untuned_encoder"] = relatedness_scores(stretched(untuned.cosines(test), scale)[None], gold)

    write_predictions(paths.TRANSFORMER_PREDICTIONS, predicted, seeds, test)
    write_metrics(paths.EXTENSION_HEADLINE, {params.corpus: means(scores)})
    mask_effect = compare_pearson(
        predicted["transformer"], predicted["transformer_alpha0"], gold, params.compare
    )
    write_metrics(paths.TRANSFORMER_SCORES, {**choice, "test": scores, "mask_effect": mask_effect})
