"""Other people's models, as further rows in the workflow's tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dlstm.evaluation import BASELINE, Prediction, predicted_by
from dlstm.metrics.scores import CORRELATIONS, METRICS
from dlstm.models.engine import Engine
from dlstm.support.arrays import load_tensors, save_tensors
from dlstm.text.pairs import Pair, Splits, gold_scores, texts_of

OUR_NAMES = ("general", "refitted", "tuned", "transformer", "wordwise", "malstm", "dlstm", BASELINE)


def write_peers(path: Path, peers: Sequence[str], splits: Splits, device: str) -> None:
    """Each peer's predictions for each split, and which pairs it is known to have learned from."""
    arrays, labels = {}, {}
    for number, peer in enumerate(peers):
        engine = Engine(peer, device)
        for split, pairs in splits.items():
            arrays[f"{number}.{split}"], labels[f"{number}.{split}"], seen = predicted_by(
                engine, texts_of(pairs)
            )
            if seen is not None:
                arrays[f"{number}.{split}.seen"] = seen
    save_tensors(path, arrays, peers=list(peers), labels=labels)


def read_peers(path: Path, split: str) -> dict[str, Prediction]:
    arrays, header = load_tensors(path)
    places = {
        f"peer: {peer}" if peer in OUR_NAMES else peer: f"{number}.{split}"
        for number, peer in enumerate(header["peers"])
    }
    return {
        peer: Prediction(arrays[key], header["labels"][key], arrays.get(f"{key}.seen"))
        for peer, key in places.items()
    }


def dev_scores(predictions: Mapping[str, Prediction], dev: Sequence[Pair]) -> dict[str, dict[str, float]]:
    """Not of a model that has learned from any of the pairs."""
    return {
        name: {
            f"dev_{kind}": float(METRICS[kind](found.scores, gold_scores(dev)).mean())
            for kind in CORRELATIONS
        }
        for name, found in predictions.items()
        if found.seen is None or not found.seen.any()
    }
