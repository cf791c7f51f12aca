"""Draw the D-LSTM paper's result figures."""

import pandas as pd

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.dlstm_figures import alpha_curves, alpha_sweep, pretraining_curves
from dlstm.lab.report.plotting import write_figures
from dlstm.siamese.checkpoint import LSTM
from dlstm.siamese.sweep import read_choice, sweep_points
from dlstm.support.records import read_json


def main(params: Params) -> None:
    sweep, chosen = sweep_points(params.alphas, params.starts), read_choice(paths.CHOICE)["dlstm"]
    scores, points = read_json(paths.SWEEP_SCORES), pd.read_csv(paths.SWEEP_CURVES).groupby("run")
    curves = {point: points.get_group(point.name) for point in sweep}
    pearsons = {point: scores[point.name]["pearson"] for point in sweep}
    figures = {
        "fig3_pretraining": pretraining_curves(curves, chosen),
        "fig4_alpha_curves": alpha_curves(curves, chosen, params.figures.curve_alphas),
        "fig5_alpha": alpha_sweep(pearsons, chosen, is_sick=params.corpus == "sick"),
    }
    for figure in figures.values() if params.encoder != LSTM else ():
        figure.axes[0].set_title(f"Encoder: {params.encoder}", loc="right", fontsize=9)
    write_figures(paths.FIGURES, figures, params.figures.dpi, is_sample=params.corpus == "sample")
