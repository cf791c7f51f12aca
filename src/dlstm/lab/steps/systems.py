"""How each kind of system predicts: a Siamese network from its weights, and any other from its folder."""

from collections.abc import Sequence

import numpy as np

from dlstm.evaluation import predicted_by
from dlstm.lab import paths
from dlstm.lab.steps.predictions import Predicted
from dlstm.lab.steps.stored import read_score_range, read_split
from dlstm.lab.steps.variants import read_recipe
from dlstm.models.engine import Engine
from dlstm.models.folder import pair_hashes
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.recipe import predict_masked, share_of
from dlstm.siamese.settings import Mask
from dlstm.siamese.tuned import Tuned
from dlstm.text.pairs import Pair, Splits, stretched, texts_of


def training_pairs(is_pretrained: bool = False, share: float = 1.0) -> list[Pair]:
    train = read_split("train")
    kept = [train[index] for index in share_of(len(train), share)]
    return read_split("pretrain") + kept if is_pretrained else kept


def planted_pairs(count: int) -> list[Pair]:
    """The test pairs that the contaminated ablation sees, half of them at most."""
    test = read_split("test")
    drawn = np.random.default_rng(0).permutation(len(test))[: min(count, len(test) // 2)]
    return [test[index] for index in np.sort(drawn)]


def by_network(
    model: Tuned | Checkpoint, sets: Splits, learned: Sequence[Pair], mask: Mask = "dependency"
) -> dict[str, Predicted]:
    """With every seed. A calibration is fitted to the development pairs, so those are scored without it."""
    checkpoint, scale = model.run.checkpoint if isinstance(model, Tuned) else model, read_score_range()
    trained_on, chosen_on = (pair_hashes(texts_of(pairs)) for pairs in (learned, read_split("dev")))
    found = {}
    for name, pairs in sets.items():
        raw = predict_masked(checkpoint, Dataset.load(paths.encoded_set(name)), mask)
        scores = (
            model.calibrated(raw, scale)
            if isinstance(model, Tuned) and name != "dev"
            else stretched(raw, scale)
        )
        known = trained_on if name == "dev" else np.concatenate([trained_on, chosen_on])
        found[name] = Predicted(checkpoint.seeds, scores, seen=np.isin(pair_hashes(texts_of(pairs)), known))
    return found


def by_variant(kind: str, name: str, sets: Splits) -> dict[str, Predicted]:
    recipe = read_recipe(kind, name)
    learned = training_pairs(bool(recipe.pretraining), recipe.train_share)
    return by_network(Tuned.load(paths.variant_run(kind, name)), sets, learned, recipe.mask)


def by_folder(engine: Engine, sets: Splits) -> dict[str, Predicted]:
    """It labels only the test pairs, and only if its labels are of their kind."""
    found = {}
    for name, pairs in sets.items():
        gold = {pair.entailment.upper() for pair in pairs if pair.entailment and name == "test"}
        scores, labels, seen = predicted_by(engine, texts_of(pairs), bool(gold))
        are_alike = any(label and label.upper() in gold for label in labels)
        found[name] = Predicted(
            [engine.manifest.seed], scores[None], np.array([labels]) if are_alike else None, seen
        )
    return found
