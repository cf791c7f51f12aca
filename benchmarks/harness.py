"""What the benchmarks share: the data, the clock and the command line."""

import argparse
import gc
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from dlstm.lab.corpora.download import MIRROR_VARIABLE, fetch_all, pinned_sources
from dlstm.lab.corpora.semeval import SICK_FILES, read_sick
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import Pair

PROJECT = Path(__file__).resolve().parents[1]
GIVEN_MIRROR = os.environ.get(MIRROR_VARIABLE)


@contextmanager
def fetched(manifest: str, prefix: str) -> Iterator[Path]:
    """A scratch folder with the corpus files whose paths start so."""
    for mirror in (PROJECT / "data/raw" / manifest, PROJECT.parent / "shared/data"):
        if mirror.is_dir() and not GIVEN_MIRROR:
            os.environ[MIRROR_VARIABLE] = str(mirror)
    with tempfile.TemporaryDirectory() as scratch:
        fetch_all(pinned_sources(manifest, [prefix]), Path(scratch, "raw"), timeout=30, retries=2)
        yield Path(scratch, "raw")


def sick_pairs(split: str) -> list[Pair]:
    with fetched("relatedness", name := f"sick/{SICK_FILES[split]}") as folder:
        return read_sick(folder / name)


def median_seconds(
    tasks: Mapping[str, Callable[[], object]], repeats: int, clock: Callable[[], float] = time.process_time
) -> dict[str, float]:
    """Of CPU, on one thread, after a warm-up. The tasks take turns, so that a busy moment slows them all."""
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for task in tasks.values():
            task()
    gc.freeze()  # or some task would pay for a search through the millions of objects of torch and spaCy
    times: dict[str, list[float]] = {name: [] for name in tasks}
    with threadpool_limits(1):  # again: the warm-up may have loaded another BLAS
        for _ in range(repeats):
            for name, task in tasks.items():
                start = clock()
                task()
                times[name].append(clock() - start)
    return {f"{name}_seconds": statistics.median(seconds) for name, seconds in times.items()}


def run_benchmark(measure: Callable[[int], dict[str, float]], description: str, repeats: int) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--repeats", type=int, default=repeats, help="timed runs, of which the median counts")
    arguments = parser.parse_args()
    # The tokenizers library has threads of its own, whose waiting would double the CPU time of a fast task.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    try:
        figures = {name: round(value, 4) for name, value in measure(arguments.repeats).items()}
    except DlstmError as error:
        parser.exit(2, f"{error}\n")
    print(
        json.dumps(figures)
        if arguments.json
        else "\n".join(f"{name}: {value}" for name, value in figures.items())
    )
