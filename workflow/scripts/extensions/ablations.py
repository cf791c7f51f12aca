"""Compare each ablation with the run that it differs from, on the test set."""

import numpy as np

from dlstm.corpora.pairs import gold_scores
from dlstm.lab.report.ablations import ablations, leak_ablations
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.predictions import read_predictions
from dlstm.lab.workflow.stored import read_score_range, read_split
from dlstm.siamese.ablations import WITHOUT, planted_indices, with_mask
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.scoring import predict
from dlstm.siamese.sweep import Variant, read_choice
from dlstm.siamese.tuned import Tuned
from dlstm.support.params import Params
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    pairs, scale, data = read_split("test"), read_score_range(), Dataset.load(paths.encoded("test"))
    gold, sweep = gold_scores(pairs), read_predictions(paths.SWEEP_PREDICTIONS)
    malstm, dlstm = (variant.alpha for variant in read_choice(paths.CHOICE).values())
    scratch, pretrained = sweep[Variant(dlstm, "scratch").name], sweep[Variant(dlstm, "pretrained").name]

    masks = {"No mask (MaLSTM)": sweep[Variant(malstm, "scratch").name]}
    for kind, change in {"all": "All words", "random": "As many words, at random"}.items():
        models = {seed: Checkpoint.load(paths.masked(kind, seed)) for seed in params.seeds}
        masks[change] = np.concatenate(
            [predict(own, with_mask(data, kind, seed), scale) for seed, own in models.items()]
        )
    rows = ablations("In place of the dependency mask", masks, scratch, gold, params.compare)

    encoders = {
        name: predict(Checkpoint.load(paths.with_encoder(name)), data, scale)
        for name in params.ablations.encoders
    }
    reference = params.ablations.encoders[0]
    group, usual = (
        f"In place of the {reference}, all for {params.ablations.encoder_epochs} epochs",
        encoders.pop(reference),
    )
    rows += ablations(group, encoders, usual, gold, params.compare)

    leaky = predict(Checkpoint.load(paths.CONTAMINATED), data, scale)
    planted = np.isin(np.arange(len(pairs)), planted_indices(pairs, params.ablations.planted_pairs))
    rows += leak_ablations(leaky, pretrained, gold, planted, params.compare)

    tuned = Tuned.load(paths.TUNED)
    without = {f"Without {name}": Tuned.load(paths.without(name)).predict(data, scale) for name in WITHOUT}
    without["Without calibration"] = predict(tuned.run.checkpoint, data, scale)
    rows += ablations(
        "Tuned, with one ingredient left out", without, tuned.predict(data, scale), gold, params.compare
    )
    write_metrics(paths.ABLATIONS, rows)
