"""A toy project under the real Snakefile: prepare, fit@a and fit@b (training stages), and gather."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "src/dlstm/lab/corpora/sample"
ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "DVC_NO_ANALYTICS": "1",
    "SLURM_CONF": os.devnull,  # no test reaches a cluster that it did not start
}

# The file hold-NAME keeps a stage running with half its output written; fail-NAME makes it fail there.
STAGE = """\
name=$1 out=$2 key=$3; shift 3
mkdir -p "$(dirname "$out")"
{ grep "^$key:" params.yaml | cut -d' ' -f2 | cut -d. -f1; cat "$@"; } >"$out"
echo "$name" >>started
echo "${DLSTM_THREADS:-}" >"threads-$name"
while [ -e "hold-$name" ]; do sleep 0.1; done
if [ -e "fail-$name" ]; then echo "the disk is on fire" >&2; exit 1; fi
echo complete >>"$out"
"""
DAG = """\
stages:
  prepare:
    cmd: sh stage.sh prepare data/prepared scale input.txt
    deps: [stage.sh, input.txt]
    params: [scale]
    outs: [data/prepared]
    meta: {threads: 3}
  fit:
    foreach: [a, b]
    do:
      cmd: sh stage.sh fit@${item} models/${item} rate_${item} data/prepared
      deps: [stage.sh, data/prepared]
      params: ["rate_${item}"]
      outs: ["models/${item}"]
      meta: {gpu: small, job: {mem_mb: 100, runtime: 5}}
  gather:
    cmd: sh stage.sh gather results/all.txt scale models/a models/b
    deps: [stage.sh, models]
    params: [scale]
    metrics: [{results/all.txt: {cache: false}}]
"""
# As workflow/launch starts a real stage. A plain toy stage is cheaper, and has no guard under `dvc repro`.
GUARDED = "env PYTHONPATH=src python -m dlstm.lab.scheduler.stage stage.py"
GUARDED_STAGE = "import subprocess, sys\nsubprocess.check_call(['sh', 'stage.sh', *sys.argv[1:]])\n"
SUBMIT = "snakemake --cores 8 --profile slurm"
EVERYTHING = ["fit@a", "fit@b", "gather", "prepare"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


class Project:
    def __init__(self, folder, environment=ENVIRONMENT, host=()):
        """`host` is the words that run a command on another host."""
        self.folder, self.environment, self.host = folder, environment, host

    def words(self, command):
        return [*(word.replace("{folder}", str(self.folder)) for word in self.host), *command.split()]

    def run(self, command, succeeds=True):
        result = subprocess.run(
            self.words(command),
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=900,
        )
        assert (result.returncode == 0) == succeeds, result.stdout[-5000:]
        return result.stdout

    def edit(self, pattern, replacement, file="params.yaml"):
        text, count = re.subn(pattern, replacement, (self.folder / file).read_text(), count=1, flags=re.M)
        assert count == 1
        (self.folder / file).write_text(text)

    def commit(self):
        self.run("git add --all")
        self.run(
            "git -c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false commit -qm results"
        )

    def stages_run(self, command):
        """Those whose commands either tool ran, less the keys, which Snakemake always renews."""
        shutil.rmtree(self.folder / "logs", ignore_errors=True)
        by_dvc = re.findall(r"^Running stage '(.*)':", self.run(command), re.M)
        logs = (log for log in self.folder.glob("logs/*.log") if log.read_text().startswith("$"))
        return {*by_dvc, *(log.stem for log in logs)} - {"keys"}

    def json(self, name):
        return json.loads((self.folder / name).read_text())

    def is_clean(self):
        return self.run("dvc status --json").strip() == "{}"


class Toy(Project):
    def create(self, guarded=False):
        for name in ("workflow/rules", "workflow/profiles", ".dvc"):
            shutil.copytree(
                ROOT / name, self.folder / name, ignore=shutil.ignore_patterns("cache", "tmp", "config.local")
            )
        for name in ("Snakefile", ".gitignore", ".dvcignore"):
            shutil.copy(ROOT / name, self.folder)
        for name, target in {
            "src": ROOT / "src",
            "profiles": "workflow/profiles",
            "slurm": "workflow/profiles/slurm",
        }.items():
            (self.folder / name).symlink_to(target)
        files = {
            "stage.sh": STAGE,
            "stage.py": GUARDED_STAGE,
            "dvc.yaml": DAG.replace("sh stage.sh", GUARDED) if guarded else DAG,
            "input.txt": "x\n",
            "params.yaml": "scale: 1\nrate_a: 2\nrate_b: 3\n",
        }
        for name, text in files.items():
            (self.folder / name).write_text(text)
        self.run("git init -q")
        return self

    def started(self):
        path = self.folder / "started"
        return sorted(path.read_text().split()) if path.exists() else []

    def stages_run_by(self, command):
        (self.folder / "started").unlink(missing_ok=True)
        self.run(command)
        return self.started()

    def result(self):
        return (self.folder / "results/all.txt").read_text().split()

    @contextlib.contextmanager
    def held_at(self, stages, command):
        """Start `command`, and yield its process once `stages` are all in mid-run."""
        (self.folder / "started").unlink(missing_ok=True)
        for stage in stages:
            (self.folder / f"hold-{stage}").touch()
        with (self.folder / "output").open("w") as output:
            process = subprocess.Popen(
                self.words(command),
                cwd=self.folder,
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(
                    signal.SIGINT, signal.SIG_DFL
                ),  # a background shell ignores it
            )
        try:
            wait_until(lambda: set(stages) <= set(self.started()) or process.poll() is not None)
            assert process.poll() is None, self.output()
            yield process
        finally:
            self.release()
            try:
                process.wait(180)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise

    def release(self):
        for path in self.folder.glob("hold-*"):
            path.unlink()

    def output(self):
        return (self.folder / "output").read_text()
