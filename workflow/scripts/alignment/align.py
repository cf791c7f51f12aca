"""Tune the aligner on one training set, align the test pairs, and write each run's training data."""

from dataclasses import asdict

from dlstm.alignment.evidence import Evidence
from dlstm.alignment.joint.data import with_noise
from dlstm.alignment.paper import align_all, tune
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_chunked, read_parses, write_chunked
from dlstm.support.params import Params
from dlstm.support.records import write_metrics
from dlstm.text.vectors import WordVectors


def main(params: Params, dataset: str) -> None:
    parses, vectors = read_parses(paths.ISTS_PARSES), WordVectors.load(paths.ALIGN_VECTORS)
    given = {split: read_chunked(paths.ists_pairs(split, dataset)) for split in ("train", "inputs")}
    own = {split: read_chunked(paths.chunked(split, dataset)) for split in given}
    evidence = {
        split: [Evidence.gather(pair, parses, vectors, params.align.paraphrase_cosine) for pair in pairs]
        for split, pairs in given.items()
    }
    tuned, outputs = {}, {"run1": given["train"], "run2": given["train"]}
    for scenario, splits in {"gold": given, "system": own}.items():
        weights, f1 = tune(splits["train"], evidence["train"], given["train"], params.align)
        tuned[scenario] = {"train_ali": f1, **asdict(weights)}
        outputs[scenario] = align_all(splits["inputs"], evidence["inputs"], weights)
        if scenario == "system":
            outputs["run3"] = with_noise(
                given["train"], align_all(splits["train"], evidence["train"], weights)
            )
    for name, pairs in outputs.items():
        write_chunked(paths.aligned(dataset, name), pairs)
    write_metrics(paths.aligned(dataset, "weights"), tuned)
