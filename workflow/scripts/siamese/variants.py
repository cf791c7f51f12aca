"""Compare each variant with its base on the development pairs, and score it on the test pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.experiments import variant_row
from dlstm.lab.steps.stored import read_encoded, read_predictions, read_score_range, read_split
from dlstm.siamese.recipe import predict_masked
from dlstm.siamese.tuned import Tuned
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores, stretched


def main(params: Params) -> None:
    data, bases, scale = (
        read_encoded("dev", "test"),
        read_predictions(paths.DEV_PREDICTIONS),
        read_score_range(),
    )
    gold, rows = {split: gold_scores(read_split(split)) for split in data}, {}
    for name, variant in params.variants.items():
        model = Tuned.load(paths.VARIANT_RUNS / name)
        dev, test = (predict_masked(model.run.checkpoint, split, variant.mask) for split in data.values())
        predictions = {"dev": stretched(dev, scale), "test": model.calibrated(test, scale)}
        rows[name] = variant_row(predictions, bases[variant.base], gold, params.metric, params.compare)
        rows[name] |= {"base": variant.base, "encoder": model.run.checkpoint.encoder}
    ranking = sorted(rows, key=lambda name: -rows[name][f"dev_{params.metric}"])
    write_metrics(paths.VARIANT_SCORES, {name: rows[name] for name in ranking})
