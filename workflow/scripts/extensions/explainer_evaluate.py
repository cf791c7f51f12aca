"""Score the aligners that `explain` uses, beside `best` with the same seed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dlstm.alignment.best.model import BestAligner
from dlstm.corpora.chunked import ChunkedPair, headline_sets
from dlstm.corpora.wa import read_wa
from dlstm.general.dictionary import Dictionary
from dlstm.general.words import DICTIONARY
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.alignments import SCENARIOS
from dlstm.lab.workflow.stored import read_chunked, read_parses
from dlstm.metrics.intervals import f1_estimates, judged
from dlstm.metrics.ists import Scorer
from dlstm.models.corrections import Corrector
from dlstm.models.hints import Hints
from dlstm.support.params import CompareSettings, Params
from dlstm.support.records import write_metrics
from dlstm.text.vectors import WordVectors
from dlstm.transformer.word_states import WordEncoder


def main(params: Params) -> None:
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.JOINT_VECTORS)
    dictionary, layers = Dictionary.load(paths.LANGUAGE / DICTIONARY), params.explainer.layers
    corrector = Corrector(dictionary)
    hinters = {
        "dictionary": Hints(dictionary, len(layers), None),
        "encoder": Hints(dictionary, len(layers), WordEncoder(paths.SENTENCE_ENCODER, layers)),
    }
    results = {}
    for split, learned, predictions, scenarios in (
        ("dev", "fit", paths.BEST_DEV_PREDICTIONS, ("gold",)),
        ("test", "train", paths.BEST_PREDICTIONS, SCENARIOS),
    ):
        model = BestAligner.load(paths.explainer(learned))
        for dataset in headline_sets(params.ists.datasets):
            gold = read_chunked(paths.ists_pairs(split, dataset))
            inputs = [replace(pair, links=[]) for pair in gold]
            if split == "test":
                inputs = read_chunked(paths.ists_pairs("inputs", dataset))
            for scenario in scenarios:
                best = read_wa(predictions / dataset / f"best.{scenario}.{params.seeds[0]}.wa")
                systems = {"best": best, "corrected": list(map(corrector.corrected, best))} | {
                    name: model.predict(inputs, parses, vectors, scenario == "system", hinter)
                    for name, hinter in hinters.items()
                }
                results[f"{split}/{dataset}/{scenario}"] = _against_best(gold, systems, params.compare)
    write_metrics(paths.EXPLAINER_SCORES, results)


def _against_best(
    gold: list[ChunkedPair], systems: Mapping[str, list[ChunkedPair]], settings: CompareSettings
) -> dict[str, Any]:
    scorer = Scorer(gold)
    found = {name: f1_estimates(np.array([scorer.tallies(own)]), settings) for name, own in systems.items()}
    return {
        name: {
            metric: {
                "f1": float(own[metric].runs[0]),
                **judged((own[metric] - found["best"][metric]).against(settings.confidence)),
            }
            for metric in ("ali", "type_score")
        }
        for name, own in found.items()
    }
