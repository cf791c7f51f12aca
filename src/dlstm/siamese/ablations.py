"""The single change that each ablation makes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from dlstm.corpora.pairs import Pair
from dlstm.siamese.dataset import Dataset
from dlstm.support.params import NetworkSettings, TrainingSettings, TunedSettings


def with_mask(data: Dataset, kind: str, seed: int) -> Dataset:
    """`all` marks every word; `random` marks as many as the parser did, at random places."""
    sentences = data.sentences
    if kind == "all":
        mask = np.ones_like(sentences.mask)
    else:
        random = np.random.default_rng(seed)
        mask = np.concatenate(
            [random.permutation(own) for own in np.split(sentences.mask, sentences.starts[1:-1])]
        )
    return replace(data, sentences=sentences._replace(mask=mask))


def planted_indices(test: Sequence[Pair], count: int) -> list[int]:
    """Which test pairs the contaminated run sees. The same ones for every seed."""
    return sorted(np.random.default_rng(0).permutation(len(test))[: min(count, len(test) // 2)].tolist())


def _training(settings: TunedSettings, **changes: object) -> TunedSettings:
    return settings.model_copy(update={"training": settings.training.model_copy(update=changes)})


def _with_adadelta(settings: TunedSettings, paper: TrainingSettings) -> TunedSettings:
    # Decay is multiplied by the learning rate; keep the decay of a step as it was.
    decay = settings.training.weight_decay * settings.training.learning_rate / paper.learning_rate
    return _training(
        settings,
        **paper.model_dump(include={"optimizer", "learning_rate", "rho", "epsilon"}),
        weight_decay=decay,
    )


# Each puts one ingredient of `tuned` back to what the paper's recipe has.
WITHOUT: dict[str, Callable[[TunedSettings, TrainingSettings, NetworkSettings], TunedSettings]] = {
    "adam": lambda tuned, paper, _: _with_adadelta(tuned, paper),
    "weight_decay": lambda tuned, *_: _training(tuned, weight_decay=0.0),
    "dropout": lambda tuned, *_: _training(tuned, dropout=0.0),
    "averaging": lambda tuned, *_: _training(tuned, averaging=0.0),
    "vector_scale": lambda tuned, *_: tuned.model_copy(update={"vector_scale": 1.0}),
    "forget_bias": lambda tuned, _, network: tuned.model_copy(
        update={"network": tuned.network.model_copy(update={"forget_bias": network.forget_bias})}
    ),
}
