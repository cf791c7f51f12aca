"""The table of the package's models and their peers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dlstm.metrics.intervals import f1_estimates, judged
from dlstm.metrics.ists import Scorer
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table, interval_cell
from dlstm.text.chunked import ChunkedPair

Results = Mapping[str, Mapping[str, Mapping[str, Any]]]  # corpus, model, figure

CORPORA = {"sick": "SICK", "stsb": "STS-B", "sts2016_only": "STS 2016"}
LABELLED = {"sick": "SICK labels", "snli": "SNLI labels"}
MODELS = {
    "general": "general",
    "wordwise": "wordwise",
    "multilingual": "multilingual",
    "accurate": "accurate",
    "sick": "sick",
    "tfidf": "TF-IDF",
    "wordllama": "WordLlama",
    "minilm": "all-MiniLM-L6-v2",
}
ONLY_TIMED = {"minilm_int8": "The same in int8 ONNX"}

ALIGNERS = {
    "best": "best, as the workflow scores it: a folder with its own",
    "dictionary": "With the dictionary: general and sick",
    "encoder": "With the dictionary and the encoder: wordwise and accurate",
}


def benchmark_table(results: Results, costs: Mapping[str, float]) -> Table:
    """`costs` is what benchmarks/inference.py measured."""
    rows = [
        [
            name,
            *(interval_cell(results[corpus].get(model, {}), "pearson") for corpus in (*CORPORA, "german")),
            *(
                f"{own['accuracy']:.3f}" if "accuracy" in (own := results[corpus].get(model, {})) else ""
                for corpus in LABELLED
            ),
            f"{float(f'{speed:.2g}'):,.0f}" if (speed := costs.get(f"{model}_sentences_per_second")) else "",
            f"{size:.0f}" if (size := costs.get(f"{model}_megabytes")) else "",
        ]
        for model, name in (MODELS | ONLY_TIMED if costs else MODELS).items()
    ]
    marked = [*CORPORA.values(), "German STS-B", *LABELLED.values()]
    return Table.of(
        "Our models and their peers, on the test sets",
        ["Model", *marked, "Sentences a second", "MB"],
        rows,
        "The first four columns give Pearson with its 95% interval over the test pairs, and the next two the share "
        "of right labels. sick learned from SICK, and our other models from the training and development pairs of "
        "SICK and STS-B. The labels of wordwise also learned from counterfactual SNLI, whose test set is "
        "the SNLI column. Those of accurate come from a model that learned from SNLI and MultiNLI. "
        "The peers learned from none of these. STS 2016 is without its headlines and the pairs "
        "that STS-B's test set has too. "
        + " ".join(_against_minilm(results, model) for model in ("general", "wordwise"))
        + " Speed is from raw text to scores without labels on one thread, and the size counts downloads."
        * bool(costs),
        marked,
    )


def _against_minilm(results: Results, model: str) -> str:
    leads = ", ".join(
        f"{own['difference']:+.3f} [{own['difference_low']:+.3f}, {own['difference_high']:+.3f}] on {name}"
        for corpus, name in CORPORA.items()
        for own in [results[corpus][model]]
    )
    return f"In a paired test, {model} differs from MiniLM by {leads}."


def search_table(results: Results) -> Table:
    jobs = "Questions", "Products", "Paragraphs"
    return Table.of(
        "Search on real lists",
        ["Model", *jobs],
        [
            [MODELS[model], *(interval_cell(results[f"search-{job.lower()}"][model], "top1") for job in jobs)]
            for model in ("wordwise", "general", "minilm", "wordllama")
        ],
        "Each cell gives the share of queries whose first hit is right, with its 95% interval. "
        "The two peers rank by the cosine of their vectors.",
        jobs,
    )


def against_best(
    gold: list[ChunkedPair], systems: Mapping[str, list[ChunkedPair]], settings: CompareSettings
) -> dict[str, Any]:
    scorer = Scorer(gold)
    found = {name: f1_estimates(np.array([scorer.tallies(own)]), settings) for name, own in systems.items()}
    return {
        name: {
            metric: {
                "f1": float(own[metric].runs[0]),
                **judged(own[metric].less(found["best"][metric], settings.confidence), settings.confidence),
            }
            for metric in ("ali", "type_score")
        }
        for name, own in found.items()
    }


def explainer_table(results: Mapping[str, Mapping[str, Mapping[str, Mapping[str, float]]]]) -> Table:
    """By `split/dataset/scenario`, aligner and metric."""
    tested = {name.removeprefix("test/"): own for name, own in results.items() if name.startswith("test/")}
    rows = [
        [
            title,
            *(
                f"{own[aligner]['ali']['f1']:.3f} / {own[aligner]['type_score']['f1']:.3f}"
                for own in tested.values()
            ),
        ]
        for aligner, title in ALIGNERS.items()
    ]
    return Table.of(
        "The aligners of explain, on the test sets",
        ["Aligner", *(f"{name.replace('/', ', ')} chunks" for name in tested)],
        rows,
        "Each cell gives alignment F1 and then Type+Score, for the one seed that is shipped. "
        "explainer.json has the paired interval of each difference from best, and the development figures.",
    )
