"""Tune the aligner on one training set, align the test pairs, and write each run's training data."""

from dataclasses import asdict

from dlstm.alignment.evidence import Evidence
from dlstm.alignment.paper import align_all, tune_both
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_chunked, read_parses, write_chunked
from dlstm.support.records import write_metrics
from dlstm.text.vectors import WordVectors


def main(params: Params, dataset: str) -> None:
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.ALIGN_VECTORS)
    given = {split: read_chunked(paths.ists_pairs(split, dataset)) for split in ("train", "inputs")}
    rechunked = {split: read_chunked(paths.chunked(split, dataset)) for split in given}
    evidence = {
        split: [Evidence.gather(pair, parses, vectors, params.align.paraphrase_cosine) for pair in pairs]
        for split, pairs in given.items()
    }
    tuned, outputs = tune_both(given["train"], rechunked["train"], evidence["train"], params.align)
    for scenario, splits in {"gold": given, "system": rechunked}.items():
        outputs[scenario] = align_all(splits["inputs"], evidence["inputs"], tuned[scenario][0])
    for name, pairs in outputs.items():
        write_chunked(paths.aligned(dataset, name), pairs)
    write_metrics(
        paths.aligned(dataset, "weights"),
        {scenario: {"train_ali": f1, **asdict(weights)} for scenario, (weights, f1) in tuned.items()},
    )
