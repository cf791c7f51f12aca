"""Find the duplicates among 100,000 distinct sentences on one thread, and search an index of them.

The corpora have too few sentences, so they are filled up with halves of two sentences joined, and with
copies that lack a word. SENTENCES=1000000 in the environment gives a longer list. Time and memory are those of
the command, in a process of its own: once as it is by default, and once with --no-similar.

Up to 100,000 sentences, WordLlama deduplicates the same list in the same run. The similar rows are also found
once more with each row compared with all kept ones, and `missed` is the share of those that the command lacks.
"""

import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import fetched, median_seconds, run_benchmark, sick_pairs
from peers import load_wordllama
from threadpoolctl import threadpool_limits

import dlstm
from dlstm.lab.corpora.general import read_stsb
from dlstm.lists import neighbours
from dlstm.text.pairs import distinct_sentences

SENTENCES, MOST_WITH_PEER, QUERIES = int(os.environ.get("SENTENCES", "100000")), 100_000, 50
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# A process starts with its parent's peak of memory, so the command gets a parent that has loaded nothing.
MEASURED = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-c", "from dlstm.cli import main; main()", *sys.argv[1:]], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
"""


def sentences() -> list[str]:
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
    return draw.sample(list(texts), len(texts))


def command(texts: list[str], *options: str) -> tuple[float, float, set[int]]:
    """Its seconds of CPU, its peak in megabytes, and the rows that it lists under another."""
    with tempfile.TemporaryDirectory() as scratch:
        source, found = Path(scratch, "sentences.txt"), Path(scratch, "groups.csv")
        source.write_text("\n".join(texts), encoding="utf-8")
        arguments = [
            sys.executable,
            "-c",
            MEASURED,
            "duplicates",
            "--lines",
            "-i",
            str(source),
            "-o",
            str(found),
        ]
        seconds, megabytes = map(
            float, subprocess.check_output([*arguments, *options], env=ONE_THREAD).split()
        )
        with found.open(encoding="utf-8") as stream:
            rows = {int(row["line"]) - 1 for row in csv.DictReader(stream) if row["line"] != row["kept_line"]}
    return seconds, megabytes, rows


def wordllama_seconds(texts: list[str]) -> float:
    table = load_wordllama()
    with threadpool_limits(1):
        start = time.process_time()
        table.deduplicate(texts, threshold=0.9)
    return time.process_time() - start


def measure(repeats: int) -> dict[str, float]:
    texts, turns = sentences(), []
    for _ in range(repeats):
        seconds, megabytes, listed = command(texts)
        same_seconds, _, same = command(texts, "--no-similar")
        turns.append({"seconds": seconds, "same_seconds": same_seconds, "peak_megabytes": megabytes})
        if len(texts) <= MOST_WITH_PEER:
            turns[-1]["wordllama_seconds"] = wordllama_seconds(texts)
    figures = {name: statistics.median(turn[name] for turn in turns) for name in turns[0]}
    figures |= {"sentences": len(texts), "same": len(same), "similar": len(listed - same)}
    if len(texts) > MOST_WITH_PEER:
        return figures
    model, neighbours.MOST_COMPARED = dlstm.load(), len(texts)
    with threadpool_limits(1):
        due = {row for _, *rows in model.duplicates(texts, model.threshold) for row in rows} - same
    index = model.index(texts)
    timed = median_seconds({"queries": lambda: [index.search(query) for query in texts[:QUERIES]]}, repeats)
    return figures | {
        "similar_by_exact_search": len(due),
        "missed": len(due - listed) / len(due),
        "query_milliseconds": 1000 * timed["queries_seconds"] / QUERIES,
    }


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=1)
