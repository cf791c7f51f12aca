"""Compare each ablation with the run that it differs from, on the test set."""

import numpy as np

from dlstm.lab import paths
from dlstm.lab.report.ablations import Ablation, ablations, leak_ablations
from dlstm.lab.steps.stored import read_predictions, read_score_range, read_split
from dlstm.metrics.settings import CompareSettings
from dlstm.siamese.ablations import WITHOUT, planted_indices
from dlstm.siamese.checkpoint import Run
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.recipe import predict_masked
from dlstm.siamese.scoring import predict
from dlstm.siamese.settings import AblationSettings, Mask
from dlstm.siamese.sweep import SweepPoint, read_choice
from dlstm.siamese.tuned import Tuned
from dlstm.text.pairs import gold_scores, stretched


def compare_ablations(settings: AblationSettings, compare: CompareSettings) -> list[Ablation]:
    pairs, scale, data = read_split("test"), read_score_range(), Dataset.load(paths.encoded("test"))
    gold, sweep = gold_scores(pairs), read_predictions(paths.SWEEP_PREDICTIONS)
    malstm, dlstm = (point.alpha for point in read_choice(paths.CHOICE).values())
    scratch, pretrained = (sweep[SweepPoint(dlstm, start).name] for start in ("scratch", "pretrained"))

    masks = {"No mask (MaLSTM)": sweep[SweepPoint(malstm, "scratch").name]}
    changes: dict[Mask, str] = {"all": "All words", "random": "As many words, at random"}
    for kind, change in changes.items():
        masks[change] = stretched(
            predict_masked(Run.load(paths.ablated("masks", kind)).checkpoint, data, kind), scale
        )
    rows = ablations("In place of the dependency mask", masks, scratch, gold, compare)

    encoders = {
        name: Tuned.load(paths.ablated("encoders", name)).predict(data, scale) for name in settings.encoders
    }
    reference = settings.encoders[0]
    group = f"In place of the {reference}, all for {settings.encoder_epochs} epochs"
    usual = encoders.pop(reference)
    rows += ablations(group, encoders, usual, gold, compare)

    leaky = Tuned.load(paths.CONTAMINATED).predict(data, scale)
    planted = np.isin(np.arange(len(pairs)), planted_indices(pairs, settings.planted_pairs))
    rows += leak_ablations(leaky, pretrained, gold, planted, compare)

    tuned = Tuned.load(paths.TUNED)
    without = {
        f"Without {name}": Tuned.load(paths.ablated("without", name)).predict(data, scale) for name in WITHOUT
    }
    without["Without calibration"] = predict(tuned.run.checkpoint, data, scale)
    rows += ablations(
        "Tuned, with one ingredient left out", without, tuned.predict(data, scale), gold, compare
    )
    return rows
