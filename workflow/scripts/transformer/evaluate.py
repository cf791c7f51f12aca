"""Score the chosen α on the test set, beside α = 0 and the untuned encoder."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import Predicted, write_predictions
from dlstm.lab.steps.scoring import estimates, spreads
from dlstm.lab.steps.stored import read_parses, read_score_range, read_split
from dlstm.lab.steps.transformer_runs import predict_runs
from dlstm.metrics.scores import means
from dlstm.models.masked import MaskedEncoder
from dlstm.siamese.entailment import parsed_differences
from dlstm.support.records import read_json, write_metrics
from dlstm.text.pairs import stretched
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    choice, seeds, scale = read_json(paths.TRANSFORMER_CHOICE), params.transformer.seeds, read_score_range()
    test, parses = read_split("test"), read_parses(paths.PARSES)
    differences = parsed_differences(test, parses, WordVectors.load(paths.WORD_VECTORS))
    alphas = {"transformer": choice["alpha"], "transformer_alpha0": min(params.transformer.alphas)}
    found = {
        name: predict_runs(alpha, seeds, test, parses, differences, scale) for name, alpha in alphas.items()
    }
    untuned = MaskedEncoder(paths.PRETRAINED_TRANSFORMER, 0, params.transformer.training.pooling)
    found["untuned_encoder"] = Predicted([0], stretched(untuned.cosines(test), scale)[None])
    write_predictions(
        paths.TRANSFORMER_PREDICTIONS, {name: {"test": own} for name, own in found.items()}, {"test": test}
    )

    scores = {name: spreads(own, test) for name, own in found.items()}
    write_metrics(paths.EXTENSION_HEADLINE, {params.corpus: means(scores)})
    masked, plain = (estimates(found[name], test, params.compare)["pearson"] for name in alphas)
    mask_effect = masked.less(plain, params.compare.confidence)
    write_metrics(paths.TRANSFORMER_SCORES, {**choice, "test": scores, "mask_effect": mask_effect})
