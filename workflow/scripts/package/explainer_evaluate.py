"""Score the aligners that `explain` uses, beside `best` with the same seed."""

from dataclasses import replace

from dlstm.alignment.best.model import BestAligner
from dlstm.explain.hints import Hints
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.benchmark import against_best
from dlstm.lab.steps.alignments import SCENARIOS
from dlstm.lab.steps.stored import read_chunked, read_parses
from dlstm.models.language.dictionary import Dictionary
from dlstm.models.language.words import DICTIONARY
from dlstm.pretrained.word_states import WordEncoder
from dlstm.support.records import write_metrics
from dlstm.text.chunked import headline_sets
from dlstm.text.vectors import WordVectors
from dlstm.text.wa import read_wa


def main(params: Params) -> None:
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    dictionary, layers = Dictionary.load(paths.LANGUAGE / DICTIONARY), params.explainer.layers
    encoders = {"dictionary": None, "encoder": WordEncoder(paths.SENTENCE_ENCODER, layers)}
    hinters = {name: Hints(dictionary, len(layers), encoder) for name, encoder in encoders.items()}
    results = {}
    for split, learned, given, predictions, scenarios in (
        ("dev", "fit", "dev", paths.BEST_DEV_PREDICTIONS, ("gold",)),
        ("test", "train", "inputs", paths.BEST_PREDICTIONS, SCENARIOS),
    ):
        model = BestAligner.load(paths.explainer(learned))
        for dataset in headline_sets(params.ists.datasets):
            gold = read_chunked(paths.ists_pairs(split, dataset))
            inputs = [replace(pair, links=[]) for pair in read_chunked(paths.ists_pairs(given, dataset))]
            for scenario in scenarios:
                systems = {"best": read_wa(predictions / dataset / f"best.{scenario}.{params.seeds[0]}.wa")}
                for name, hinter in hinters.items():
                    systems[name] = model.predict(inputs, parses, vectors, scenario == "system", hinter)
                results[f"{split}/{dataset}/{scenario}"] = against_best(gold, systems, params.compare)
    write_metrics(paths.EXPLAINER_SCORES, results)
