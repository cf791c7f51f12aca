"""Keep the exported model's predictions, which `dlstm compare` reads."""

from dlstm.corpora.pairs import texts_of
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_split
from dlstm.models.engine import Engine
from dlstm.support.arrays import save_tensors
from dlstm.support.params import Params


def main(params: Params) -> None:
    engine = Engine(paths.EXPORT, trusted=True)
    pairs = {split: texts_of(read_split(split)) for split in ("dev", "test")}
    save_tensors(
        paths.EXPORTED_PREDICTIONS,
        {split: engine.scores(texts, len(texts))[None] for split, texts in pairs.items()},
    )
