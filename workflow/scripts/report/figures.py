"""Draw the D-LSTM paper's result figures."""

import pandas as pd

from dlstm.relatedness.sweep import read_choice, variants
from dlstm.report.dlstm_figures import alpha_curves, alpha_sweep, pretraining_curves
from dlstm.report.plotting import write_figures
from dlstm.support import paths
from dlstm.support.files import read_json
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    sweep, chosen = variants(params.alphas, params.starts), read_choice(paths.CHOICE)["dlstm"]
    scores, points = read_json(paths.SWEEP_SCORES), pd.read_csv(paths.SWEEP_CURVES).groupby("run")
    curves = {variant: points.get_group(variant.name) for variant in sweep}
    pearsons = {variant: scores[variant.name]["pearson"] for variant in sweep}
    figures = {
        "fig3_pretraining": pretraining_curves(curves, chosen),
        "fig4_alpha_curves": alpha_curves(curves, chosen, params.figures.curve_alphas),
        "fig5_alpha": alpha_sweep(pearsons, chosen, is_sick=params.corpus == "sick"),
    }
    write_figures(paths.FIGURES, figures, params.figures.dpi, is_sample=params.corpus == "sample")


if __name__ == "__main__":
    run_stage(main)
