"""Predict with the `tuned` D-LSTM on every test set, and with its entailment heads on the test pairs."""

from dataclasses import replace

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import write_group
from dlstm.lab.steps.scoring import spreads
from dlstm.lab.steps.stored import curve, read_parses, read_sets, write_csv
from dlstm.lab.steps.systems import by_network, training_pairs
from dlstm.siamese.tuned import Heads, Tuned
from dlstm.support.records import write_metrics
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    tuned, sets = Tuned.load(paths.TUNED), read_sets("test", further=True)
    run, found = tuned.run, by_network(tuned, sets, training_pairs())
    if sets["test"][0].entailment:
        parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
        labels = Heads(paths.TUNED_HEADS, run.checkpoint, parses, vectors).predict(sets["test"])
        found["test"] = replace(found["test"], labels=labels)
    write_group("tuned", {"tuned": found}, sets)
    scores = {"test": spreads(found["test"], sets["test"]), "dev_pearson": run.best_dev_pearson}
    write_metrics(paths.TUNED_SCORES, {**scores, "device": run.checkpoint.device})
    write_csv(paths.EXPORTED_PLOT, curve(run.dev_pearson[[run.best_model]])[["epoch", "dev_pearson"]])
