"""Model cards: data, licence, scores and limits."""

from collections.abc import Mapping

from dlstm.explain.html import render
from dlstm.lab.report import TEMPLATES
from dlstm.lab.report.benchmark import Results, benchmark_table
from dlstm.metrics.scores import Spread
from dlstm.metrics.table import Table
from dlstm.models.folder import Manifest

Scores = Mapping[str, Mapping[str, Mapping[str, Spread]]]  # data set, scenario, metric

DATA = {
    "sick": (
        "The training pairs of SICK (Marelli et al. 2014, University of Trento), labelled by its annotators. Its trial "
        "pairs chose the epoch, the seed and the calibration, and also trained the entailment head. "
        "SICK is under CC BY-NC-SA 3.0, so treat these weights as under the same terms: "
        "credit, **no commercial use**, share alike. The MIT licence of dlstm covers its code only."
    ),
    "sample": (
        "The **sample**: a few dozen model-written, model-labelled pairs under the MIT licence. "
        "This model is of no practical use."
    ),
    "own": "Your own pairs. Their licence decides that of these weights.",
}
ALIGNER_DATA = (
    "The aligner behind `explain` learned from the training sets of SemEval-2016 Task 2 (Agirre et al. 2016), labelled "
    "by the task's annotators. Their release states no licence for the labels; the image captions are CC BY-SA."
)
LIMITS = [
    "English only, and one sentence at a time.",
    "It knows the kind of text that it was trained on. "
    "SICK is short descriptions of scenes in the present tense; on news, "
    "questions or technical text, use the model `general`, or train on pairs of your own.",
    "Relatedness is not agreement: in SICK a sentence and its negation are closely related.",
    "Entailment follows the conventions of its training data, and is no check of facts.",
    "Words without a vector all look alike to a D-LSTM, and word vectors carry the biases of web text.",
    "The aligner is a separate model. It shows how the sentences' parts relate, not how the score was computed.",
]


def model_card(manifest: Manifest, alignment_scores: Scores, versions: Mapping[str, str], device: str) -> str:
    """`versions` and `device` are those of the stages that trained it."""
    text, (low, high) = manifest.text, manifest.score_range
    assert text, "The other kinds have templates for their cards"
    tables = [
        Table.of(
            "Relatedness and entailment, on the test set",
            ["Metric", "Score"],
            [[name, f"{value:.4f}"] for name, value in manifest.test_scores.items()],
        )
    ]
    if alignment_scores:
        rows = [
            [
                dataset,
                f"{own['gold']['type_score']['mean']:.3f}",
                f"{own['system']['type_score']['mean']:.3f}",
            ]
            for dataset, own in alignment_scores.items()
        ]
        tables.append(
            Table.of(
                "Alignment: Type+Score F1 on the test sets",
                ["Data set", "Gold chunks", "Own chunks"],
                rows,
            )
        )
    libraries = ", ".join(f"{name} {own}" for name, own in versions.items() if name != "parser")
    sections = [
        f"# Model card: {manifest.name}",
        f"Scores the relatedness of two sentences from {low:g} to {high:g}. "
        f"Its encoder is {manifest.encoder}. It has α = {manifest.alpha:g} and seed {manifest.seed}, "
        f"the best on development data. It reads text with {text.parser_version} and the vectors "
        f"{text.vectors.name}. `model.json` has the details.",
        "## Data and licence",
        DATA[manifest.corpus],
        *([] if manifest.corpus == "sample" else [ALIGNER_DATA]),
        "## Scores",
        *(table.markdown().strip() for table in tables),
        "## Provenance",
        f"Trained on {device}, with {libraries}.",
        "## Limits",
        "\n".join(f"- {limit}" for limit in LIMITS),
    ]
    return "\n\n".join(sections) + "\n"


def general_card(name: str, results: Results) -> str:
    return render(TEMPLATES / f"card-{name}.md", name=name, scores=_table(results)).rstrip() + "\n"


def when_not_to_use(results: Results) -> str:
    """A further section for `sick`."""
    return (
        f"\n## When not to use it\n\nOn text unlike its training data, use `general`.\n\n{_table(results)}\n"
    )


def _table(results: Results) -> str:
    return benchmark_table(results, {}).markdown().strip()
