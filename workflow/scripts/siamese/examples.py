"""Keep the parses and predictions that Tables 1 and 4 show, so that they can be drawn without the corpus."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.dlstm_tables import example_pairs
from dlstm.lab.steps.predictions import read_predictions
from dlstm.lab.steps.stored import read_parses, read_sets
from dlstm.siamese.sweep import read_choice
from dlstm.support.records import write_metrics
from dlstm.text.sentence import PUBLISHED_MASKS


def main(params: Params) -> None:
    sets, parses = read_sets("test"), read_parses(paths.PARSES)
    sweep = read_predictions(paths.SWEEP_PREDICTIONS, sets)
    chosen = {model: sweep[point.name]["test"].scores for model, point in read_choice(paths.CHOICE).items()}
    examples = {
        "parses": {text: vars(parses[text]) for text in PUBLISHED_MASKS},
        "pairs": example_pairs(sets["test"], chosen, is_sick=params.corpus == "sick"),
    }
    write_metrics(paths.PAPER_EXAMPLES, examples)
