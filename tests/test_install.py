"""The wheel, used outside the checkout, and the launcher."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from toy import ENVIRONMENT, ROOT, Project

from dlstm.text import install


def test_the_wheel_scores_and_makes_a_workflow(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    environment = tmp_path / "environment"
    venv.create(environment)
    python = environment / "bin/python"
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel],
        check=True,
    )
    # The dependencies are borrowed. Python does not follow the .pth files there, so the checkout is not seen.
    (site_packages,) = environment.glob("lib/*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    here = Project(tmp_path)
    assert here.run(f"{python} -c print(__import__('dlstm').__file__)").startswith(str(environment))
    assert json.loads(here.run(f"{environment}/bin/dlstm explain owls owls --json"))["relatedness"] == 5
    here.run(f"{environment}/bin/dlstm init trial --sample")
    trial = Project(tmp_path / "trial")
    trial.run("dvc repro prepare")
    trial.run("snakemake --cores 2 ists_prepare")
    assert "log: logs/report.log" in trial.run("snakemake -n --profile slurm")
    assert (trial.folder / "constraints.txt").read_text() == (ROOT / "constraints.txt").read_text()
    assert (trial.folder / ".dlstm-python").read_text().strip() == str(python)


@pytest.mark.parametrize("place", ["", "lib/python3.11/site-packages/"])
def test_the_model_is_taken_from_wherever_conda_puts_it(tmp_path, place):
    tool = tmp_path / "conda"
    tool.write_text(
        f'#!/bin/sh\nmkdir -p "$3/{place}en_core_web_lg/data" "$3/{place}en_core_web_lg-3.8.0.dist-info"\n'
    )
    tool.chmod(0o755)
    assert install.install_from_conda_forge(str(tool), tmp_path / "site")
    assert (tmp_path / "site/en_core_web_lg/data").is_dir()
    assert not install.install_from_conda_forge("false", tmp_path / "site")


@pytest.mark.parametrize(("status", "runs_sample"), [(69, True), (1, False)])
def test_without_the_corpora_the_launcher_says_so_and_runs_the_sample(tmp_path, status, runs_sample):
    """The launcher's own logic, with stand-ins for the programs that it calls."""
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    scripts = {
        "pip": "",
        "python": "",
        "dvc": 'echo "dvc $*"',
        "dlstm": '[ "$1" != init ] || mkdir "$2"',
        "snakemake": f"[ ! -e run ] || exit {status}",
    }
    for name, script in scripts.items():
        (tmp_path / ".venv/bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / ".venv/bin" / name).chmod(0o755)
    output = Project(tmp_path, ENVIRONMENT).run("./run", succeeds=runs_sample)
    assert "core.no_scm true" in output  # there is no .git here
    assert ("NOT reproduced" in output and "SAMPLE" in output) == runs_sample
