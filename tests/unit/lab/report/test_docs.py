"""The docs show the committed results."""

import json
import re

import pytest
from toy import ROOT


@pytest.mark.parametrize(("name", "page"), [("benchmark", "models"), ("search", "lists")])
def test_the_docs_show_the_current_tables(name, page):
    """A page words the caption itself, and may leave out a row."""
    header, *rows = re.findall(r"^\|.*", (ROOT / f"results/extensions/tables/{name}.md").read_text(), re.M)
    shown = (
        (ROOT / f"docs/{page}.md").read_text().partition(f"{header}\n")[2].partition("\n\n")[0].splitlines()
    )
    assert len(shown) > 3 and set(shown) <= set(rows)


def test_the_readmes_tables_are_the_results():
    main, transformer, cross_encoder, benchmark = (
        json.loads((ROOT / f"results/{name}.json").read_text())
        for name in ("metrics", "extensions/metrics", "extensions/cross-encoder", "extensions/benchmark")
    )
    speeds, readme = (
        json.loads((ROOT / "benchmarks/inference.json").read_text()),
        (ROOT / "README.md").read_text(),
    )

    def row(start):
        return (
            re.search(rf"^\| {re.escape(start)}[^|]*\|(.*)\|$", readme, re.M)[1].replace(" ", "").split("|")
        )

    on_sick = {
        "MaLSTM": main["sick"]["malstm"],
        "D-LSTM": main["sick"]["dlstm"],
        "`tuned`": main["sick"]["tuned"],
        "`transformer`": transformer["sick"]["transformer"],
        "An NLI": {name: own["mean"] for name, own in cross_encoder["test"].items()},
    }
    for name, own in on_sick.items():
        assert row(name)[::2] == [f"{own['pearson']:.4f}", f"{100 * own['entailment_accuracy']:.1f}"]
    for name, system in {"iUBC run 2": "run2", "`best`": "best"}.items():
        assert row(name) == [f"{own['gold']['type_score']:.3f}" for own in main["ists"][system].values()]
    for name in ("general", "wordwise", "multilingual", "minilm"):
        *scores, speed = row("all-MiniLM" if name == "minilm" else f"`{name}`")[1:]
        assert scores == [f"{benchmark[corpus][name]['pearson']:.2f}" for corpus in ("stsb", "sts2016_only")]
        assert float(speed.replace(",", "")) == float(f"{speeds[f'{name}_sentences_per_second']:.2g}")
