"""Keep the exported model's predictions, which `dlstm compare` reads."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_split
from dlstm.models.engine import Engine
from dlstm.support.arrays import save_tensors
from dlstm.text.pairs import texts_of


def main(params: Params) -> None:
    engine = Engine(paths.EXPORT, trusted=True)
    pairs = {split: texts_of(read_split(split)) for split in ("dev", "test")}
    save_tensors(
        paths.EXPORTED_PREDICTIONS,
        {split: engine.scores(texts, len(texts))[None] for split, texts in pairs.items()},
    )
