"""Find the duplicates among 100,000 distinct sentences on one thread, and measure the recall on 1,000.

The corpora have too few sentences, so they are filled up with halves of two sentences joined, and with
copies that lack a word. Recall is the share of the pairs that reach the threshold, when all pairs of the
subset are scored, that end in one group. The subset is whole pairs of the STS Benchmark and SICK, and it is
sought within the 100,000. Time and memory are those of the command, in a process of its own.
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import fetched, run_benchmark, sick_pairs

import dlstm
from dlstm.corpora.general import read_stsb
from dlstm.corpora.pairs import distinct_sentences

SENTENCES, SUBSET, THRESHOLD = 100_000, 1000, 4.0


def measure(repeats: int) -> dict[str, float]:
    with fetched("general", "stsb/") as folder:
        pairs = [pair for file in sorted(folder.glob("stsb/*")) for pair in read_stsb(file)]
    pairs += sick_pairs("train") + sick_pairs("test")
    draw = random.Random(0)
    draw.shuffle(pairs)
    real = distinct_sentences(pairs)
    texts = dict.fromkeys(real)
    while len(texts) < SENTENCES:
        one, two = (draw.choice(real).split() for _ in range(2))
        gap = draw.randrange(len(one))
        words = (
            one[:gap] + one[gap + 1 :] if draw.random() < 0.1 else one[: len(one) // 2] + two[len(two) // 2 :]
        )
        texts[" ".join(words) or one[0]] = None

    with tempfile.TemporaryDirectory() as scratch:
        source, found = Path(scratch, "sentences.txt"), Path(scratch, "groups.csv")
        source.write_text("\n".join(texts), encoding="utf-8")
        command = [
            sys.executable,
            "-c",
            "from dlstm.cli import main; main()",
            "duplicates",
            "-i",
            str(source),
            "-o",
            str(found),
        ]
        start = time.perf_counter()
        for _ in range(repeats):
            subprocess.run(
                command, check=True, env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            )
        seconds, usage = (time.perf_counter() - start) / repeats, resource.getrusage(resource.RUSAGE_CHILDREN)
        with found.open(encoding="utf-8") as stream:
            groups = {int(row["line"]) - 1: row["group"] for row in csv.DictReader(stream)}
    true = np.argwhere(np.triu(dlstm.load().similarity_matrix(real[:SUBSET], real[:SUBSET]) >= THRESHOLD, 1))
    return {
        "sentences": len(texts),
        "seconds": seconds,
        "cpu_seconds": (usage.ru_utime + usage.ru_stime) / repeats,
        "peak_megabytes": usage.ru_maxrss / 1000,
        "groups": len(set(groups.values())),
        "true_pairs": len(true),
        "recall": float(np.mean([one in groups and groups[one] == groups.get(two) for one, two in true])),
    }


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=1)
