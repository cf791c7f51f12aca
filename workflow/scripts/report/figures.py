"""Draw the D-LSTM paper's result figures."""

import pandas as pd

from dlstm.lab.report.dlstm_figures import alpha_curves, alpha_sweep, pretraining_curves
from dlstm.lab.report.plotting import write_figures
from dlstm.lab.workflow import paths
from dlstm.siamese.sweep import read_choice, variants
from dlstm.support.params import Params
from dlstm.support.records import read_json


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
