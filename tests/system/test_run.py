"""The logic of ./run, with stand-ins for the programs that it calls."""

import os
import shutil
import sys
import tomllib
import venv

import pytest
from packaging.specifiers import SpecifierSet
from toy import ENVIRONMENT, ROOT, Project
from wheels import served, write_wheel

PINS = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line)


def write_programs(folder, **scripts):
    folder.mkdir(parents=True, exist_ok=True)
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)


def run(folder, succeeds=True, environment=ENVIRONMENT, **variables):
    inherited = {name: value for name, value in environment.items() if name not in ("DLSTM_TORCH", "PYTHON")}
    return Project(folder, {**inherited, **variables}).run("./run", succeeds)


@pytest.fixture
def clone(tmp_path):
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    write_programs(
        tmp_path / ".venv/bin",
        pip="",
        python='[ "$1" != -m ] || echo "$*"',
        dvc='echo "dvc $*"',
        dlstm='[ "$1" != init ] || mkdir "$2"',
        snakemake="",
    )
    return tmp_path


@pytest.mark.parametrize(("status", "runs_sample"), [(69, True), (1, False)])
def test_without_the_corpora_the_launcher_says_so_and_runs_the_sample(clone, status, runs_sample):
    write_programs(clone / ".venv/bin", snakemake=f"[ ! -e run ] || exit {status}")
    output = run(clone, succeeds=runs_sample)
    assert "core.no_scm true" in output  # there is no .git here
    assert ("NOT reproduced" in output and "SAMPLE" in output) == runs_sample


@pytest.mark.parametrize(("minor", "supported"), [(10, False), (11, True), (13, True), (14, False)])
def test_the_launcher_and_the_package_accept_the_same_pythons(clone, minor, supported):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    assert (f"3.{minor}.0" in SpecifierSet(declared)) == supported
    pretend = f'[ "$1" != -c ] || {sys.executable} -Sc "import sys; sys.version_info = (3, {minor}, 0); $2"'
    write_programs(clone / ".venv/bin", python=pretend)  # as an earlier, failed install leaves it
    output = run(clone, succeeds=supported, PYTHON=".venv/bin/python")
    assert ("3.11, 3.12 or 3.13 was not found" in output) != supported


def test_a_torch_build_is_remembered_until_another_is_named(clone):
    assert "--force-reinstall" not in run(clone)
    assert "--index-url https://download.pytorch.org/whl/cpu torch" in run(clone, DLSTM_TORCH="cpu")
    assert "pip install" not in run(clone)

    (clone / "pyproject.toml").write_text("")
    assert ".venv/constraints.txt --extra-index-url https://download.pytorch.org/whl/cpu" in run(clone)
    kept = (clone / ".venv/constraints.txt").read_text()
    left_out = {name for name in PINS if f"\n{name}==" not in kept}
    assert left_out == {name for name in PINS if name.startswith(("cuda-", "nvidia-", "triton"))} != set()

    output = run(clone, DLSTM_TORCH="default")
    assert "--force-reinstall" in output
    assert "--constraint constraints.txt --editable" in output
    assert "pytorch.org" not in output


def test_real_pip_switches_between_builds(clone):
    version, pinned = PINS["torch"], f"cuda-bindings=={PINS['cuda-bindings']}"
    write_wheel(clone / "site/pypi/torch", "torch", version, ["cuda-bindings"])
    for bindings in (PINS["cuda-bindings"], "99"):
        write_wheel(clone / "site/pypi/cuda-bindings", "cuda-bindings", bindings)
    write_wheel(clone / "site/old/torch", "torch", f"{version}+cu126", ["cuda-bindings<13"])
    write_wheel(clone / "site/old/cuda-bindings", "cuda-bindings", "12.9")
    write_wheel(clone / "cpu wheels", "torch", f"{version}+cpu")
    project = write_wheel(clone, "project", "1", ["torch"])
    (clone / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    )
    (clone / "backend.py").write_text(
        "import shutil\n"
        "def build_editable(folder, *_, **__):\n"
        f"    shutil.copy({project.name!r}, folder)\n"
        f"    return {project.name!r}\n"
    )
    venv.create(clone / ".venv", clear=True, with_pip=True)
    write_programs(clone / ".venv/bin", dvc="", dlstm="", snakemake="")

    with served(clone / "site") as url:
        environment = {name: value for name, value in ENVIRONMENT.items() if not name.startswith("PIP_")}
        environment |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": f"{url}/pypi", "PYTHONPATH": ""}
        environment |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_CACHE_DIR": "1"}

        def installed(**variables):
            run(clone, environment=environment, **variables)
            return Project(clone, environment).run(".venv/bin/pip freeze --exclude project").split()

        assert installed() == [pinned, f"torch=={version}"]
        assert installed(DLSTM_TORCH=f"{url}/old") == ["cuda-bindings==12.9", f"torch=={version}+cu126"]
        rival = {"PIP_FIND_LINKS": str(clone / "site/old/torch")}  # to pip, +cu126 is newer than +cpu
        assert installed(DLSTM_TORCH="./cpu wheels", **rival) == [f"torch=={version}+cpu"]
        assert installed() == [f"torch=={version}+cpu"]
        failure = run(clone, False, environment, DLSTM_TORCH=f"{url}/misspelt", **rival)
        assert "set DLSTM_TORCH to another" in failure
        assert installed(DLSTM_TORCH="default") == [pinned, f"torch=={version}"]


def test_on_macos_libomp_is_checked_before_any_work(clone):
    write_programs(clone / "system", uname="echo Darwin", brew=f"echo {clone}")
    path = f"{clone / 'system'}:{ENVIRONMENT['PATH']}"
    assert "brew install libomp" in run(clone, False, PATH=path)
    assert not (clone / ".venv/installed-base").exists()
    write_programs(clone / "lib", **{"libomp.dylib": ""})
    run(clone, PATH=path)
