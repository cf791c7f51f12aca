"""Choose α on the development set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import curve, write_csv
from dlstm.siamese.sweep import choose, load_sweep
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    sweep = load_sweep(paths.SWEEP, params.alphas, params.starts)
    choices = {}
    for model, point in choose({point: run.best_dev_score for point, run in sweep.items()}).items():
        run = sweep[point]
        run.checkpoint.save(paths.chosen(model))
        choices[model] = {**point._asdict(), "dev_pearson": run.best_dev_pearson}
        write_csv(paths.CURVE_PLOTS / f"{model}.csv", curve(run.dev_pearson)[["epoch", "dev_pearson"]])
    write_metrics(paths.CHOICE, choices)
