"""Draw the D-LSTM paper's result figures."""

from pathlib import Path

import numpy as np

from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs
from dlstm.relatedness.sweep import choose, load_sweep
from dlstm.report.dlstm_figures import alpha_curves, alpha_sweep, pretraining_curves
from dlstm.report.plotting import write_figures
from dlstm.report.predictions import read_predictions
from dlstm.stage import run_stage


def main(params: Params) -> None:
    sweep = load_sweep(Path("models/relatedness/sweep"), params.alphas, params.starts)
    chosen = choose(sweep)["dlstm"]
    by_name = read_predictions(Path("data/predictions/relatedness.parquet"))
    predictions = {variant: by_name[variant.name] for variant in sweep}
    gold = np.array([pair.score for pair in read_pairs(Path("data/pairs/test.parquet"))])
    figures = {
        "fig3_pretraining": pretraining_curves(sweep, chosen),
        "fig4_alpha_curves": alpha_curves(sweep, chosen, params.figures.curve_alphas),
        "fig5_alpha": alpha_sweep(predictions, gold, chosen, is_sick=params.corpus == "sick"),
    }
    write_figures(
        Path("results/figures/dlstm"), figures, params.figures.dpi, is_sample=params.corpus == "sample"
    )


if __name__ == "__main__":
    run_stage(main)
