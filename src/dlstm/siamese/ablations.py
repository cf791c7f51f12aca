"""The single change that each ablation makes."""

from collections.abc import Callable, Sequence

import numpy as np

from dlstm.siamese.settings import NetworkSettings, TrainingSettings, TunedSettings
from dlstm.support.settings import changed
from dlstm.text.pairs import Pair


def planted_indices(test: Sequence[Pair], count: int) -> list[int]:
    """Which test pairs the contaminated run sees. The same ones for every seed."""
    return sorted(np.random.default_rng(0).permutation(len(test))[: min(count, len(test) // 2)].tolist())


def _with_adadelta(settings: TunedSettings, paper: TrainingSettings) -> TunedSettings:
    # Decay is multiplied by the learning rate; keep the decay of a step as it was.
    decay = settings.training.weight_decay * settings.training.learning_rate / paper.learning_rate
    adadelta = paper.model_dump(include={"optimizer", "learning_rate", "rho", "epsilon"})
    return changed(settings, {"training": {**adadelta, "weight_decay": decay}})


# Each puts one ingredient of `tuned` back to what the paper's recipe has.
WITHOUT: dict[str, Callable[[TunedSettings, TrainingSettings, NetworkSettings], TunedSettings]] = {
    "adam": lambda tuned, paper, _: _with_adadelta(tuned, paper),
    "weight_decay": lambda tuned, *_: changed(tuned, {"training": {"weight_decay": 0.0}}),
    "dropout": lambda tuned, *_: changed(tuned, {"training": {"dropout": 0.0}}),
    "averaging": lambda tuned, *_: changed(tuned, {"training": {"averaging": 0.0}}),
    "vector_scale": lambda tuned, *_: changed(tuned, {"vector_scale": 1.0}),
    "forget_bias": lambda tuned, _, network: changed(
        tuned, {"network": {"forget_bias": network.forget_bias}}
    ),
}
