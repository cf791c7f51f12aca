"""Find the duplicates among 100,000 distinct sentences on one thread, and search an index of them.

The corpora have too few sentences, so they are filled up with halves of two sentences joined, and with
copies that lack a word. SENTENCES=1000000 in the environment gives a longer list. Time and memory are those of
the command, in a process of its own. WordLlama deduplicates the same list, up to 100,000 sentences.

For the recall, all pairs of 1,000 real sentences are scored, which lie scattered over the list. Of the sentences
that duplicate an earlier one that was kept, it is the share that were dropped.
"""

import csv
import itertools
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import wordllama
from harness import fetched, median_seconds, run_benchmark, sick_pairs

import dlstm
from dlstm.corpora.general import read_stsb
from dlstm.corpora.pairs import distinct_sentences

SENTENCES, SUBSET, THRESHOLD = int(os.environ.get("SENTENCES", "100000")), 1000, 4.0
QUERIES = 50


def sentences() -> tuple[list[str], list[str]]:
    """The list, and its subset."""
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
    return draw.sample(list(texts), len(texts)), real[:SUBSET]


def measure(repeats: int) -> dict[str, float]:
    texts, subset = sentences()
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
            dropped = {row["text"] for row in csv.DictReader(stream) if row["line"] != row["kept_line"]}
    model, chosen = dlstm.load(), set(subset)
    figures = {
        "sentences": len(texts),
        "seconds": seconds,
        "cpu_seconds": (usage.ru_utime + usage.ru_stime) / repeats,
        "peak_megabytes": usage.ru_maxrss / 1000,
        "dropped": len(dropped),
        **recall(model, [text for text in texts if text in chosen], {text.lstrip("'") for text in dropped}),
    }
    if len(texts) > 100_000:
        return figures
    table = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
    index = model.index(texts)
    tasks = {
        "wordllama": lambda: table.deduplicate(texts, threshold=0.9),
        "queries": lambda: [index.search(query) for query in subset[:QUERIES]],
    }
    timed = median_seconds(tasks, repeats)
    return figures | {
        "wordllama_seconds": timed["wordllama_seconds"],
        "query_milliseconds": 1000 * timed["queries_seconds"] / QUERIES,
    }


def recall(model: dlstm.Model, subset: list[str], dropped: set[str]) -> dict[str, float]:
    pairs = [pair for pair in itertools.combinations(subset, 2) if pair[0] not in dropped]
    pairs = list(itertools.compress(pairs, model.similarity(*zip(*pairs, strict=True)) >= THRESHOLD))
    due = {later for earlier, later in pairs if model.duplicates([earlier, later], THRESHOLD)}
    return {"true_duplicates": len(due), "recall": len(due & dropped) / len(due)}


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=1)
