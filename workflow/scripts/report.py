"""Write results/report.html."""

from pathlib import Path

from dlstm.api import load
from dlstm.common.files import read_json, write_text
from dlstm.config import Params
from dlstm.relatedness.sweep import choose, load_sweep
from dlstm.report.claims import dlstm_claims, iubc_claims
from dlstm.report.page import EXAMPLES, Part, provenance, report_page
from dlstm.stage import run_stage

RESULTS = Path("results")
METRICS = RESULTS / "metrics"


def main(params: Params) -> None:
    sweep = load_sweep(Path("models/relatedness/sweep"), params.alphas, params.starts)
    scores = read_json(METRICS / "sweep.json")
    chosen = choose(sweep)
    claims = {
        "Zhu et al. 2018: D-LSTM": dlstm_claims(
            read_json(RESULTS / "metrics.json")[params.corpus],
            {
                start: {
                    each.alpha: scores[each.name]["pearson"]["mean"] for each in sweep if each.start == start
                }
                for start in params.starts
            },
            read_json(METRICS / "significance.json"),
            {model: sweep[variant].dev_pearson.mean(0) for model, variant in chosen.items()},
            read_json(METRICS / "without-worst.json"),
            is_sick=params.corpus == "sick",
        )
    }
    parts = [Part.read("D-LSTM", RESULTS / "tables/dlstm", RESULTS / "figures/dlstm")]
    if params.corpus != "own":
        curves = {cell: read_json(Path(f"data/ists/curves/{cell}.json")) for cell in ("lstm", "rnn")}
        claims["Lopez-Gazpio et al. 2016: iUBC"] = iubc_claims(
            read_json(METRICS / "ists.json"), curves, with_published=params.corpus == "sick"
        )
        parts.append(Part.read("iUBC", RESULTS / "tables/iubc", RESULTS / "figures/iubc"))
    if ((extensions := RESULTS / "extensions") / "tables").is_dir():
        note = "These come from the last run of `./run extensions`, with the params of that time."
        parts.append(Part.read("Extensions", extensions / "tables", extensions / "figures", note))
    model = load("models/export")
    sources = provenance(
        read_json(METRICS / "parse.json")["parser"], map(Path, ("inputs", "data/raw", "models/export"))
    )
    page = report_page(
        params.corpus,
        claims,
        parts,
        [model.explain(*pair) for pair in EXAMPLES],
        sources,
        Path("params.yaml").read_text(),
    )
    write_text(RESULTS / "report.html", page)


if __name__ == "__main__":
    run_stage(main)
