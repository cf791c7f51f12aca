"""Fine-tune the encoder with one α and one seed."""

from pathlib import Path

from dlstm.common.correlation import pearson
from dlstm.common.device import choose_device
from dlstm.common.files import atomic, write_metrics
from dlstm.config import Params
from dlstm.corpora.pairs import read_pairs, read_score_range
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors
from dlstm.transformer.training import Examples, fine_tune

PAIRS, MODELS = Path("data/pairs"), Path("extensions/models")


def main(params: Params, alpha: str, seed: int) -> None:
    parses, vectors = (
        read_parses(Path("data/parses.parquet")),
        WordVectors.load(Path("data/word_vectors.safetensors")),
    )
    data, dev = (
        Examples.of(read_pairs(PAIRS / f"{split}.parquet"), parses, vectors) for split in ("train", "dev")
    )
    scale, settings = read_score_range(PAIRS), params.transformer.training
    model = fine_tune(
        MODELS / "encoder",
        float(alpha),
        seed,
        data,
        scale,
        settings,
        params.head,
        choose_device(params.device),
    )
    scores, labels = model.predict(dev, scale)
    with atomic(MODELS / f"runs/{alpha}-{seed}") as folder:
        model.save(folder / "network")
        write_metrics(
            folder / "dev.json",
            {
                "dev_pearson": float(pearson(scores, dev.scores)),
                "dev_accuracy": float((labels == dev.labels).mean()),
            },
        )


if __name__ == "__main__":
    run_stage(main)
