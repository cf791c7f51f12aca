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


@pytest.mark.parametrize(
    "page",
    [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))],
    ids=lambda page: page.name,
)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall("^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings
        ]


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
    peers = {"wordllama": "WordLlama", "minilm": "all-MiniLM", "minilm_int8": "The same in int8"}
    for name in ("general", "wordwise", "multilingual", *peers):
        *scores, speed = row(peers.get(name, f"`{name}`"))[1:]
        rows = [benchmark[corpus].get(name) for corpus in ("stsb", "sts2016_only")]
        assert scores == [f"{own['pearson']:.2f}" if own else "" for own in rows]
        assert float(speed.replace(",", "")) == float(f"{speeds[f'{name}_sentences_per_second']:.2g}")
