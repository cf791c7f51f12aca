"""Choose α on the development set."""

from pathlib import Path

from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.relatedness.sweep import choose, load_sweep
from dlstm.report.series import write_series
from dlstm.stage import run_stage

MODELS = Path("models/relatedness")


def main(params: Params) -> None:
    sweep = load_sweep(MODELS / "sweep", params.alphas, params.starts)
    choices, curves = {}, {}
    for model, variant in choose(sweep).items():
        run = sweep[variant]
        run.checkpoint.save(MODELS / f"{model}.safetensors")
        choices[model] = {**variant._asdict(), "dev_pearson": run.best_dev_pearson}
        curves[model] = enumerate(run.dev_pearson.mean(0), 1)
    write_metrics(Path("results/metrics/choice.json"), choices)
    write_series(Path("results/plots/curves"), "epoch", "dev_pearson", curves)


if __name__ == "__main__":
    run_stage(main)
