"""Write the D-LSTM paper's tables."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.dlstm_tables import SweepTables, masks, significance
from dlstm.lab.report.headline import read_model_scores
from dlstm.metrics.latex import WHOLE_PAGE
from dlstm.metrics.table import write_tables
from dlstm.siamese.sweep import read_choice, sweep_points
from dlstm.support.records import read_json
from dlstm.text.sentence import Sentence


def main(params: Params) -> None:
    scores, examples, models = (
        read_json(paths.SWEEP_SCORES),
        read_json(paths.PAPER_EXAMPLES),
        read_model_scores(),
    )
    sweep = SweepTables(
        {point: scores[point.name] for point in sweep_points(params.alphas, params.starts)},
        read_choice(paths.CHOICE),
        is_sick=params.corpus == "sick",
        encoder=params.encoder,
    )
    tables = {
        "overview": sweep.overview(models),
        "table1_masks": masks({text: Sentence(**parse) for text, parse in examples["parses"].items()}),
        "table2_relatedness": sweep.relatedness(),
        **(
            {"table3_entailment": sweep.entailment(models)}
            if "entailment_accuracy" in models["dlstm"]
            else {}
        ),
        "table4_examples": sweep.examples(examples["pairs"]),
        "without_worst": sweep.without_worst(read_json(paths.WITHOUT_WORST)),
        "significance": significance(
            read_json(paths.SIGNIFICANCE), params.compare.confidence, len(params.seeds)
        ),
    }
    write_tables(paths.TABLES, tables, is_sample=params.corpus == "sample", room=WHOLE_PAGE)
