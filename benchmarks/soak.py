"""Kill, cancel, edit and damage runs at random, and check that each then ends in an undisturbed run's bytes.

Slurm takes part under `workflow/one-node-slurm python benchmarks/soak.py --slurm`. The seed fixes what is done in
each round and after what delay, but not how far the run has come by then.
"""

import argparse
import contextlib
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

from dlstm.support.files import checksums

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from toy import ENVIRONMENT, SUBMIT, Project, Toy, wait_until

ENGINES = {"dvc": "dvc repro", "snakemake": "snakemake --cores 2", "slurm": SUBMIT}
# Toy stages have no guard of their own against an edit, so under `dvc repro` nothing would notice one.
EVENTS = {
    "dvc": ["ctrl-c", "kill all", "damage"],
    "snakemake": ["ctrl-c", "kill all", "kill the head", "edit", "damage"],
    "slurm": ["ctrl-c", "kill all", "kill the head", "edit", "scancel"],
}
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
        self.seconds = 30 if sample else 1.5  # within which an event follows the start of the first stage
        self.project, self.reference = (
            _create(Toy(folder / name, environment), sample) for name in ("disturbed", "reference")
        )

    def round(self, chance: random.Random) -> tuple[str, str, bool]:
        """Returns the engine, the event, and whether the event met a run that was still going."""
        engine = chance.choice(self.engines)
        event = chance.choice(EVENTS[engine])
        # Only Snakemake waits for what outlives a run, and only it checks the cache.
        needs_snakemake = event in ("kill the head", "damage") or (engine, event) == ("slurm", "kill all")
        finisher = chance.choice(self.engines[needs_snakemake:])
        delay = chance.uniform(0, self.seconds + 15 * (engine == "slurm"))
        print(f"{engine}, {event}, then {finisher}:", end=" ", flush=True)
        if event == "damage":
            self._damage(chance)
            self.project.run(ENGINES[engine])
            is_hit = True
        else:
            self._edit(chance)
            with self.project.held_at([], ENGINES[engine]) as process:
                wait_until(lambda: self._has_begun() or process.poll() is not None)
                time.sleep(delay)
                is_hit = process.poll() is None
                self._disturb(event, process.pid, chance)
        if engine == "dvc" and not (lock := self.project.folder / "dvc.lock").stat().st_size:
            print("(DVC left dvc.lock empty; deleted, as the docs say)", end=" ")
            lock.unlink()
        self.project.run(ENGINES[finisher])
        self.reference.run(ENGINES["dvc"])
        expected, found = _outputs(self.reference), _outputs(self.project)
        if differing := [name for name in expected | found if expected.get(name) != found.get(name)]:
            sys.exit(f"DIFFERENT: {', '.join(differing)}. See {self.project.folder}.")
        print("same bytes" if is_hit else "same bytes (the run had ended)", flush=True)
        return engine, event, is_hit

    def _has_begun(self) -> bool:
        return bool(re.search(r"^Running stage|^Job \d+:", self.project.output(), re.M))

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


def _create(project: Any, sample: bool) -> Project:
    project.folder.mkdir()
    if sample:
        project.run("dlstm init . --sample")
    else:
        project.create().edit("^while", "sleep 0.4\nwhile", "stage.sh")
    project.edit("gpu: 1", "gpu: 0", "slurm/config.yaml")
    project.run(ENGINES["snakemake"])
    return project


def _outputs(project: Any) -> dict[str, str]:
    with contextlib.chdir(project.folder):
        found = checksums(map(Path, ("data", "models", "results")))
    return {name: checksum for name, checksum in found.items() if ".partial" not in name}


def _rounds(seed: int, count: int) -> Iterator[random.Random]:
    for number in range(1, count + 1):
        print(f"{number:3}", end=" ")
        yield random.Random(f"{seed}-{number}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", action="store_true", help="the sample workflow, in place of toy stages")
    parser.add_argument("--slurm", action="store_true", help="also submit to the Slurm that SLURM_CONF names")
    options = parser.parse_args()
    if options.slurm and "SLURM_CONF" not in os.environ:
        parser.error("--slurm needs SLURM_CONF. Run this under workflow/one-node-slurm.")
    scratch = Path(tempfile.mkdtemp(prefix="dlstm-soak-"))  # kept if a round fails
    print(f"Working in {scratch}", flush=True)
    soak = Soak(scratch, options.sample, options.slurm)
    done = [soak.round(chance) for chance in _rounds(options.seed, options.rounds)]
    shutil.rmtree(scratch)
    print(
        f"\nAll {len(done)} rounds gave the same bytes; {sum(not hit for *_, hit in done)} events came too late."
    )
    for (engine, event), count in sorted(Counter(each[:2] for each in done).items()):
        print(f"{count:3} {engine}, {event}")
