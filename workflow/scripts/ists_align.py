"""Tune the aligner on one training set, align the test pairs, and write each run's training data."""

from dataclasses import asdict
from pathlib import Path

from dlstm.alignment.aligner import Evidence, align, tune
from dlstm.alignment.joint_data import with_noise
from dlstm.alignment.settings import SCENARIOS
from dlstm.common.files import atomic, write_metrics
from dlstm.config import Params
from dlstm.corpora.chunked import read_chunked, write_chunked
from dlstm.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors

DATA = Path("data/ists")


def main(params: Params, dataset: str) -> None:
    parses, vectors = (
        read_parses(DATA / "parses.parquet"),
        WordVectors.load(DATA / "align_vectors.safetensors"),
    )
    given = {split: read_chunked(DATA / split / f"{dataset}.json") for split in ("train", "inputs")}
    own = {split: read_chunked(DATA / "chunked" / dataset / f"{split}.json") for split in given}
    evidence = {
        split: [Evidence.gather(pair, parses, vectors, params.align.paraphrase_cosine) for pair in pairs]
        for split, pairs in given.items()
    }
    tuned, aligned = {}, {}
    for scenario, splits in {"gold": given, "system": own}.items():
        weights, f1 = tune(splits["train"], evidence["train"], given["train"], params.align)
        tuned[scenario] = {"train_ali": f1, **asdict(weights)}
        for split, pairs in splits.items():
            aligned[scenario, split] = [
                align(pair, known, weights) for pair, known in zip(pairs, evidence[split], strict=True)
            ]
    noisy = with_noise(given["train"], aligned["system", "train"])
    outputs = {"run1": given["train"], "run2": given["train"], "run3": noisy}
    with atomic(DATA / "aligned" / dataset) as folder:
        for name, pairs in (
            outputs | {scenario: aligned[scenario, "inputs"] for scenario in SCENARIOS}
        ).items():
            write_chunked(folder / f"{name}.json", pairs)
        write_metrics(folder / "weights.json", tuned)


if __name__ == "__main__":
    run_stage(main)
