"""Write the extensions' tables and figure."""

from dataclasses import replace
from pathlib import Path

from dlstm.common.files import read_json
from dlstm.config import Params
from dlstm.report.ablations import ablation_figure, ablation_table
from dlstm.report.dlstm_tables import overview
from dlstm.report.plotting import write_figures
from dlstm.report.table import comparison_cells, write_tables
from dlstm.stage import run_stage

RESULTS = Path("results/extensions")


def main(params: Params) -> None:
    transformer = read_json(RESULTS / "transformer.json")
    names = {
        "transformer": f"Transformer, α = {transformer['alpha']}",
        "transformer_alpha0": "Transformer, α = 0",
        "untuned_encoder": "Untuned encoder",
    }
    scores = overview(
        f"{params.transformer.encoder} on the test set",
        {names[model]: own for model, own in transformer["test"].items()},
    )
    effect = "The mask changes Pearson by {}, interval {}, p = {}.".format(
        *comparison_cells(transformer["mask_effect"])
    )
    rows = [*read_json(RESULTS / "ablations.json"), *read_json(RESULTS / "other-text.json").values()]
    tables = {
        "transformer": replace(scores, note=f"{scores.note} {effect}"),
        "ablations": ablation_table(rows, params.compare.confidence),
    }
    write_tables(RESULTS / "tables", tables, is_sample=False)
    write_figures(
        RESULTS / "figures",
        {"ablations": ablation_figure(rows, params.compare.confidence)},
        params.figures.dpi,
        is_sample=False,
    )


if __name__ == "__main__":
    run_stage(main)
