"""Kill, cancel, edit and damage runs at random, and check that each then ends in an undisturbed run's bytes.

Slurm takes part under `workflow/three-node-slurm /tmp python benchmarks/soak.py --slurm`. The seed fixes what is
done in each round and after what delay, but not how far the run has come by then.
"""

import argparse
import contextlib
import itertools
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dlstm.support.records import checksums

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from toy import ENVIRONMENT, SUBMIT, Toy, wait_until

ENGINES = {"dvc": "dvc repro", "snakemake": "snakemake --cores 2", "slurm": SUBMIT}
LOCAL_EVENTS = ["ctrl-c", "kill all", "kill the head", "edit", "damage"]
EVENTS = {"dvc": LOCAL_EVENTS, "snakemake": LOCAL_EVENTS, "slurm": [*LOCAL_EVENTS, "scancel"]}
# A file, the place of a number in it, and the numbers to choose from.
TOY_EDITS = [
    ("params.yaml", r"(?<=^scale: )\d+", range(1, 99)),
    ("params.yaml", r"(?<=^rate_a: )\d+", range(1, 99)),
    ("input.txt", r"^\w+", range(1, 99)),
]
SAMPLE_EDITS = [
    ("params.yaml", r"(?<=^  epochs: )\d+", range(2, 9)),
    ("params.yaml", r"(?<=^  memory_size: )\d+", range(8, 40)),
]


class Soak:
    def __init__(self, folder: Path, sample: bool, slurm: bool) -> None:
        environment = {**ENVIRONMENT, **({"SLURM_CONF": os.environ["SLURM_CONF"]} if slurm else {})}
        self.engines = [name for name in ENGINES if slurm or name != "slurm"]
        self.edits = SAMPLE_EDITS if sample else TOY_EDITS
        self.seconds = 20 if sample else 2  # within which an event follows the start of the first stage
        self.project = _create(Toy(folder / "disturbed", environment), sample)
        self.reference = Toy(shutil.copytree(self.project.folder, folder / "reference", symlinks=True))

    def kinds(self, chance: random.Random) -> Iterator[tuple[str, str]]:
        """The engines take turns, and each meets all of its events before it meets one again."""
        waiting: dict[str, list[str]] = {engine: [] for engine in self.engines}
        for engine in itertools.cycle(self.engines):
            waiting[engine] = waiting[engine] or chance.sample(EVENTS[engine], len(EVENTS[engine]))
            yield engine, waiting[engine].pop()

    def round(self, engine: str, event: str, chance: random.Random) -> bool:
        """Returns whether the event met a run that was still going."""
        leaves_jobs = engine == "slurm" and event.startswith("kill")  # only Snakemake withdraws them
        finisher = chance.choice(self.engines[leaves_jobs:])
        delay = chance.uniform(0, 2 if event == "scancel" else self.seconds + 6 * (engine == "slurm"))
        print(f"{engine}, {event}, then {finisher}:", end=" ", flush=True)
        if event == "damage":
            self._damage(chance)
            if engine == "dvc":  # it restores the damage, and would stop at the next stage that runs
                self.project.run("dvc checkout")
                self.project.run("dlstm repair")
            self.project.run(ENGINES[engine])
            is_hit = True
        else:
            self._edit(chance)
            with self.project.held_at([], ENGINES[engine]) as process:
                wait_until(lambda: self._has_begun(event) or process.poll() is not None)
                time.sleep(delay)
                is_hit = process.poll() is None
                self._disturb(event, process.pid, chance)
        for name in ("dvc.lock", ".dvc/tmp/rwlock"):
            if (file := self.project.folder / name).exists() and not file.stat().st_size:
                print(f"(DVC left {name} empty; deleted, as the docs say)", end=" ")
                file.unlink()
        self.project.run(ENGINES[finisher])
        self.reference.run(ENGINES["dvc"])
        expected, found = _outputs(self.reference), _outputs(self.project)
        if differing := [name for name in expected | found if expected.get(name) != found.get(name)]:
            sys.exit(f"DIFFERENT: {', '.join(differing)}. See {self.project.folder}.")
        print("same bytes" if is_hit else "same bytes (the run had ended)", flush=True)
        return is_hit

    def _has_begun(self, event: str) -> bool:
        sign = "submitted with SLURM jobid" if event == "scancel" else r"^Running stage|^Job \d+:"
        return bool(re.search(sign, self.project.output(), re.M))

    def _disturb(self, event: str, head: int, chance: random.Random) -> None:
        with contextlib.suppress(ProcessLookupError):
            match event:
                case "ctrl-c":
                    os.killpg(head, signal.SIGINT)
                case "kill all":
                    os.killpg(head, signal.SIGKILL)
                case "kill the head":
                    os.kill(head, signal.SIGKILL)
                case "edit":
                    self._edit(chance)
                case "scancel":  # this run's jobs alone
                    for run in re.findall(r"SLURM run ID: (\S+)", self.project.output()):
                        self.project.run(f"scancel --name {run}")

    def _edit(self, chance: random.Random) -> None:
        file, place, numbers = chance.choice(self.edits)
        number = str(chance.choice(numbers))
        for project in (self.project, self.reference):
            project.edit(place, number, file)

    def _damage(self, chance: random.Random) -> None:
        """Flip a bit of an output's copy in the cache, and delete the output so that it is restored."""
        lock = (self.project.folder / "dvc.lock").read_text()
        entries = re.findall(r"path: (models/\S+)\s+hash: md5\s+md5: (\w\w)(\w{30})\s", lock)
        name, *md5 = chance.choice(sorted(entries))
        stored = Path(self.project.folder, ".dvc/cache/files/md5", *md5)
        content = bytearray(stored.read_bytes())
        content[-1] ^= 1
        stored.chmod(0o644)
        stored.write_bytes(content)
        stored.chmod(0o444)
        (self.project.folder / name).unlink()


def _create(project: Any, sample: bool) -> Any:
    project.folder.mkdir()
    if sample:
        project.run("dlstm init . --sample")
    else:
        project.create(guarded=True).edit("^while", "sleep 0.4\nwhile", "stage.sh")
    for setting, value in {"gpu": 0, "checks": 1, "between-status-checks": 1, "latency-wait": 5}.items():
        project.edit(rf"(?<={setting}: )\d+", str(value), "slurm/config.yaml")
    project.run(ENGINES["snakemake"])
    return project


def _outputs(project: Any) -> dict[str, str]:
    with contextlib.chdir(project.folder):
        found = checksums(map(Path, ("data", "models", "results")))
    return {name: checksum for name, checksum in found.items() if ".partial" not in name}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", action="store_true", help="the sample workflow, in place of toy stages")
    parser.add_argument("--slurm", action="store_true", help="also submit to the Slurm that SLURM_CONF names")
    options = parser.parse_args()
    if options.slurm and "SLURM_CONF" not in os.environ:
        parser.error("--slurm needs SLURM_CONF. Run this under workflow/three-node-slurm.")
    scratch = Path(tempfile.mkdtemp(prefix="dlstm-soak-"))  # kept if a round fails
    print(f"Working in {scratch}", flush=True)
    soak = Soak(scratch, options.sample, options.slurm)
    kinds = list(itertools.islice(soak.kinds(random.Random(options.seed)), options.rounds))
    hits = Counter[tuple[str, str]]()
    for number, kind in enumerate(kinds, 1):
        print(f"{number:3}", end=" ")
        hits[kind] += soak.round(*kind, random.Random(f"{options.seed}-{number}"))
    shutil.rmtree(scratch)
    print(f"\nAll {len(kinds)} rounds gave the same bytes.")
    for kind, count in sorted(Counter(kinds).items()):
        print(f"{count:3} {', '.join(kind)}; {count - hits[kind]} came after the run's end")
