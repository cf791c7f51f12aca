"""The folder of one fine-tuning run, and the choice among runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dlstm.lab import paths
from dlstm.lab.steps.predictions import Predicted
from dlstm.learning.stacker import Differences, Stacker
from dlstm.models.folder import HEAD
from dlstm.models.masked import MaskedEncoder
from dlstm.models.transformer import vote
from dlstm.text.pairs import Pair, stretched
from dlstm.text.sentence import Sentence

RECORD = "dev.json"


def choose_run(
    records: Mapping[float, Mapping[int, Mapping[str, Any]]], metric: str = "pearson"
) -> dict[str, Any]:
    """From each α's and seed's record: the best α above 0 on development data, and its best seed."""
    dev = {alpha: {seed: run[f"dev_{metric}"] for seed, run in own.items()} for alpha, own in records.items()}
    alpha = max(filter(None, dev), key=lambda alpha: sum(dev[alpha].values()))
    seed = max(dev[alpha], key=dev[alpha].__getitem__)
    return {
        "alpha": alpha,
        "seed": seed,
        f"dev_{metric}": {alpha: list(own.values()) for alpha, own in dev.items()},
        "device": records[alpha][seed]["device"],
        "versions": records[alpha][seed]["versions"],
    }


def predict_runs(
    alpha: float,
    seeds: Sequence[int],
    pairs: Sequence[Pair],
    parses: Mapping[str, Sentence],
    differences: Differences,
    score_range: tuple[float, float],
) -> Predicted:
    scores, labels = [], []
    for seed in seeds:
        verdicts = MaskedEncoder.load(paths.transformer_run(alpha, seed) / paths.NETWORK).verdicts(
            pairs, parses
        )
        scores.append(verdicts.relatedness)
        labels.append(vote(Stacker.load(paths.transformer_head(alpha, seed) / HEAD), differences, verdicts))
    return Predicted(seeds, stretched(np.stack(scores), score_range), np.array(labels))
