"""Score STS 2014 headlines and images with the exported model and with the untuned encoder."""

from pathlib import Path

import numpy as np

from dlstm.api import load
from dlstm.common.files import write_metrics
from dlstm.config import Params
from dlstm.corpora.download import fetch_all, pinned_sources
from dlstm.corpora.semeval import STS_RANGE, read_sts
from dlstm.report.ablations import OTHER_TEXT, ablation
from dlstm.stage import run_stage
from dlstm.transformer.network import MaskedEncoder

RAW = Path("extensions/data/raw")
SETS = ("headlines", "images")


def main(params: Params) -> None:
    files = [f"sts/2014-test/STS.{part}.{name}.txt" for name in SETS for part in ("input", "gs")]
    fetch_all(pinned_sources("relatedness", files), RAW, params.download.timeout, params.download.retries)
    model = load("models/export")
    encoder = MaskedEncoder(Path("extensions/models/encoder"), 0, params.transformer.training.pooling)
    results = []
    for name in SETS:
        pairs, _ = read_sts(RAW / f"sts/2014-test/STS.input.{name}.txt", STS_RANGE)
        sides = [pair.first for pair in pairs], [pair.second for pair in pairs]
        gold = np.array([pair.score for pair in pairs])
        results.append(
            ablation(
                OTHER_TEXT,
                f"STS 2014 {name}",
                model.similarity(*sides)[None],
                encoder.cosines(*sides)[None],
                gold,
                params.compare,
            )
        )
    write_metrics(Path("results/extensions/other-text.json"), {row["change"]: row for row in results})


if __name__ == "__main__":
    run_stage(main)
