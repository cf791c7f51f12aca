"""Choose α on the development set."""

from dlstm.relatedness.predictions import curve, write_csv
from dlstm.relatedness.sweep import choose, load_sweep
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    sweep = load_sweep(paths.SWEEP, params.alphas, params.starts)
    choices = {}
    for model, variant in choose({variant: run.best_dev_pearson for variant, run in sweep.items()}).items():
        run = sweep[variant]
        run.checkpoint.save(paths.chosen(model))
        choices[model] = {**variant._asdict(), "dev_pearson": run.best_dev_pearson}
        write_csv(paths.CURVE_PLOTS / f"{model}.csv", curve(run.dev_pearson)[["epoch", "dev_pearson"]])
    write_metrics(paths.CHOICE, choices)


if __name__ == "__main__":
    run_stage(main)
