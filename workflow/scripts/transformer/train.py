"""Fine-tune the encoder with one α and one seed."""

import sys
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_parses, read_score_range, read_split
from dlstm.lab.steps.transformer_runs import RECORD
from dlstm.lab.training.transformer import fit_masked
from dlstm.support.arrays import save_tensors
from dlstm.support.device import choose_device
from dlstm.support.files import atomic
from dlstm.support.records import key_versions, write_metrics


def main(params: Params, alpha: str, seed: int) -> None:
    pairs, parses, device = read_split("train"), read_parses(paths.PARSES), choose_device(params.device)
    network = fit_masked(
        paths.PRETRAINED_TRANSFORMER,
        float(alpha),
        seed,
        pairs,
        parses,
        read_score_range(),
        params.transformer.training,
        device,
    )
    with atomic(paths.transformer_run(alpha, seed)) as folder:
        network.save(folder / paths.NETWORK)
        # The next stage fits the labels to these, and needs no GPU for that.
        for split in ("train", "dev"):
            save_tensors(
                folder / f"{split}.safetensors", network.verdicts(read_split(split), parses)._asdict()
            )
        write_metrics(
            folder / RECORD, {"device": device, "versions": key_versions(paths.key(Path(sys.argv[0])))}
        )
