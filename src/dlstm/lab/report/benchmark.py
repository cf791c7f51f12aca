"""The table of the package's three models and their peers."""

from collections.abc import Mapping
from typing import Any

from dlstm.files.table import Table, interval_cell

Results = Mapping[str, Mapping[str, Mapping[str, Any]]]  # corpus, model, figure

CORPORA = {"sick": "SICK", "stsb": "STS-B", "sts2016": "STS 2016"}
LABELLED = {"sick": "SICK labels", "snli": "SNLI labels"}
MODELS = {
    "general": ("general", "STS-B, SICK"),
    "accurate": ("accurate", "STS-B, SICK; its transformers on web pairs and NLI"),
    "sick": ("sick", "SICK"),
    "tfidf": ("TF-IDF", "no labels"),
    "wordllama": ("WordLlama", "web pairs and NLI"),
    "minilm": ("all-MiniLM-L6-v2", "web pairs and NLI"),
}


def benchmark_table(results: Results, costs: Mapping[str, float]) -> Table:
    """`costs` is what benchmarks/inference.py measured."""

    rows = [
        [
            name,
            *(interval_cell(results[corpus][model], "pearson") for corpus in CORPORA),
            *(
                f"{own['accuracy']:.3f}" if "accuracy" in (own := results[corpus].get(model, {})) else ""
                for corpus in LABELLED
            ),
            f"{float(f'{speed:.2g}'):,.0f}" if (speed := costs.get(f"{model}_sentences_per_second")) else "",
            f"{size:.0f}" if (size := costs.get(f"{model}_megabytes")) else "",
            data,
        ]
        for model, (name, data) in MODELS.items()
    ]
    leads = ", ".join(
        f"{own['difference']:+.3f} [{own['difference_low']:+.3f}, {own['difference_high']:+.3f}] on {name}"
        for corpus, name in CORPORA.items()
        for own in [results[corpus]["general"]]
    )
    return Table.of(
        "Our models and their peers, on the test sets",
        ["Model", *CORPORA.values(), *LABELLED.values(), "Sentences a second", "MB", "Learned from"],
        rows,
        "Pearson with its 95% interval over the test pairs; then the share of right labels. "
        "general and accurate learned from STS-B's and SICK's training and development pairs, and the peers did not. "
        "STS 2016 is without its headlines, and SNLI is the counterfactual test set. "
        f"In a paired test, general differs from MiniLM by {leads}. "
        + "Speed is from raw text to scores on one thread, and the size counts what a model downloads."
        * bool(costs),
        [*CORPORA.values(), *LABELLED.values()],
    )
