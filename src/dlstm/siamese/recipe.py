"""One way to train the Siamese network. `tuned`, each variant and each ablation is a recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dlstm.metrics.settings import Metric
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.masks import with_mask
from dlstm.siamese.scoring import predict
from dlstm.siamese.settings import InitializeSettings, Mask, TrainingSettings, TunedSettings
from dlstm.siamese.training import pretrain, train
from dlstm.siamese.tuned import Tuned, calibration
from dlstm.support.arrays import Array
from dlstm.support.settings import Device, Section

SHARE_SEED = 1


class Recipe(Section):
    settings: TunedSettings
    encoder: str = "lstm"
    options: dict[str, Any] = {}  # the encoder's own settings
    pretraining: TrainingSettings | None = None
    mask: Mask = "dependency"
    metric: Metric = "pearson"
    train_share: float = 1.0

    def fit(self, splits: Mapping[str, Dataset], seeds: Sequence[int], device: Device) -> Tuned:
        """`splits` has train and dev, and pretrain if the recipe pre-trains."""
        whole = splits["train"]
        kept = share_of(len(whole.pairs), self.train_share)
        splits = {**splits, "train": replace(whole, pairs=whole.pairs[kept], targets=whole.targets[kept])}
        run = Run.joined([self._fit_one(splits, seed, device) for seed in seeds])
        predictions, dev = predict_masked(run.checkpoint, splits["dev"], self.mask), splits["dev"]
        return Tuned(
            run, [calibration(row, dev.targets, self.settings.calibration_bins) for row in predictions]
        )

    def _fit_one(self, splits: Mapping[str, Dataset], seed: int, device: Device) -> Run:
        settings = self.settings
        data = {name: _masked(split, self.mask, seed) for name, split in splits.items()}
        inputs = data["train"].sentences.vectors.shape[1]
        start = Checkpoint.initial(
            self.encoder,
            inputs,
            settings.network,
            settings.alpha,
            [seed],
            self.options,
            settings.vector_scale,
        )
        if self.pretraining:
            start = pretrain(start, data["pretrain"], data["dev"], self.pretraining, device)
        return train(start, data["train"], data["dev"], settings.training, device, self.metric)


def as_in_the_paper(alpha: float, network: InitializeSettings, training: TrainingSettings) -> TunedSettings:
    return TunedSettings(
        alpha=alpha, vector_scale=network.vector_scale, calibration_bins=0, network=network, training=training
    )


def predict_masked(checkpoint: Checkpoint, data: Dataset, mask: Mask) -> Array:
    """(seeds, pairs) within [0, 1], before any calibration. Each seed has a random mask of its own."""
    seeds = enumerate(checkpoint.seeds)
    return np.concatenate(
        [predict(checkpoint.only(index), _masked(data, mask, seed)) for index, seed in seeds]
    )


def share_of(pairs: int, share: float) -> Array:
    """Which training pairs a share has, in their order. All take from one draw, so they lie within each other."""
    return np.sort(np.random.default_rng(SHARE_SEED).permutation(pairs)[: max(round(share * pairs), 1)])


def _masked(data: Dataset, mask: Mask, seed: int) -> Dataset:
    return replace(data, sentences=with_mask(data.sentences, mask, seed))
