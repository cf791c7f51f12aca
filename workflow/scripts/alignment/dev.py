"""Train the paper's systems on a part of the training pairs, and apply them to the rest, with gold chunks."""

from dataclasses import replace

from dlstm.alignment.evidence import Evidence
from dlstm.alignment.joint.data import Segments
from dlstm.alignment.joint.model import CELLS, JointModel
from dlstm.alignment.paper import align_all, align_on_shared_tokens, tune_both
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.alignments import write_prediction
from dlstm.lab.steps.stored import leave_empty, read_chunked, read_parses
from dlstm.support.device import small_network_device
from dlstm.text.chunked import headline_sets
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    if not params.ists.datasets:
        return leave_empty(paths.ISTS_DEV_PREDICTIONS)
    parses, device = read_parses(paths.ISTS_PARSES), small_network_device(params.device)
    align_vectors, joint_vectors = map(WordVectors.load, (paths.ALIGN_VECTORS, paths.JOINT_VECTORS))
    for dataset in headline_sets(params.ists.datasets):
        fit, folder = read_chunked(paths.ists_pairs("fit", dataset)), paths.ISTS_DEV_PREDICTIONS / dataset
        dev = [replace(pair, links=[]) for pair in read_chunked(paths.ists_pairs("dev", dataset))]
        rechunked = {pair.id: pair for pair in read_chunked(paths.chunked("train", dataset))}
        of_fit, of_dev = (
            [Evidence.gather(pair, parses, align_vectors, params.align.paraphrase_cosine) for pair in pairs]
            for pairs in (fit, dev)
        )
        tuned, runs = tune_both(fit, [rechunked[pair.id] for pair in fit], of_fit, params.align)
        aligned = align_all(dev, of_dev, tuned["gold"][0])
        write_prediction(folder, "baseline", "gold", 0, map(align_on_shared_tokens, dev))
        for run, pairs in runs.items():
            model = JointModel(CELLS[run], joint_vectors.dimension, params.joint, params.seeds, device)
            model.fit(Segments.build(pairs, joint_vectors))
            for seed, labelled in zip(params.seeds, model.label(aligned, joint_vectors), strict=True):
                write_prediction(folder, run, "gold", seed, labelled)
