"""Test the D-LSTM paper's claims, with intervals over test pairs and seeds."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.dlstm_claims import SweepFindings, dlstm_claims
from dlstm.lab.report.verdicts import claim
from dlstm.lab.steps.predictions import read_group, read_predictions
from dlstm.lab.steps.stored import read_split
from dlstm.metrics.scores import stability
from dlstm.siamese.checkpoint import LSTM
from dlstm.siamese.sweep import load_sweep, read_choice
from dlstm.support.records import write_metrics
from dlstm.text.pairs import gold_scores


def main(params: Params) -> None:
    pairs, chosen = read_split("test"), read_choice(paths.CHOICE)
    sweep = load_sweep(paths.SWEEP, params.alphas, params.starts)
    sets = {"test": pairs}
    systems = read_predictions(paths.SWEEP_PREDICTIONS, sets) | read_group("tuned", sets)
    predictions = {name: own["test"].scores for name, own in systems.items()}
    given = {model: read_group(model, sets)[model]["test"].labels for model in chosen}
    labels = {model: own for model, own in given.items() if own is not None}
    curves = {point: run.dev_pearson for point, run in sweep.items()}
    findings = SweepFindings.of(pairs, predictions, labels, curves, chosen, params.compare)
    write_metrics(paths.SIGNIFICANCE, findings.comparisons(params.compare.confidence))
    claims = dlstm_claims(findings, params.compare.confidence, is_sick=params.corpus == "sick")
    if params.encoder != LSTM:  # the paper claims nothing of another encoder
        claims = [claim(unjudged["statement"], unjudged["measure"], {}) for unjudged in claims]
    write_metrics(paths.CLAIMS, claims)
    dlstm = predictions[chosen["dlstm"].name]
    write_metrics(paths.WITHOUT_WORST, stability(dlstm, gold_scores(pairs), params.compare.drop_worst))
