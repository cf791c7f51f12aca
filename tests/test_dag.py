"""dvc.yaml says exactly what each stage needs."""

import re

import pytest
from imports import ROOT, source_closure
from ruamel.yaml import YAML

STAGES = {
    name: stage.get("do", stage)
    for file in (ROOT / "dvc.yaml", *ROOT.glob("extensions/dvc.yaml"))
    for name, stage in YAML(typ="safe").load(file)["stages"].items()
}


def script(stage):
    return f"workflow/scripts/{stage['cmd'].partition('launch ')[2].split()[0]}.py"


@pytest.mark.parametrize("name", STAGES)
def test_code_deps_are_the_scripts_imports(name):
    stage = STAGES[name]
    assert {dep.removeprefix("../") for dep in stage["deps"] if dep.endswith(".py")} == {
        script(stage),
        *source_closure(script(stage)),
    }


@pytest.mark.parametrize("name", STAGES)
def test_params_are_those_that_the_script_reads(name):
    declared = STAGES[name].get("params", [])
    if {"params.yaml": None} not in declared:
        read = set(re.findall(r"\bparams\.(\w+)", (ROOT / script(STAGES[name])).read_text()))
        assert {key.split(".")[0] for key in declared} == read - (
            {"download"} if name in ("ists_download", "other_text") else set()
        )  # time-outs change no file


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, stage in STAGES.items()
        if "job" in stage.get("meta", {}) and name != "ablate_contaminated"
    ],
)
def test_training_sees_no_test_labels_and_no_report_code(name):
    for dep in STAGES[name]["deps"]:
        assert not re.search(
            r"test\.|/report/|^data/(pairs|encoded|raw.*|ists/test)$", dep.removeprefix("../")
        )


def test_the_two_papers_share_no_model_code():
    for name in ("pretrain", "train", "embeddings", "parse"):
        assert not [dep for dep in STAGES[name]["deps"] if "alignment" in dep or "ists" in dep]


def test_no_param_has_a_name_that_dvcs_run_cache_ignores():
    """It would restore the outputs of another value."""
    assert not re.search(r"^\s*(size|nfiles):", (ROOT / "params.yaml").read_text(), re.M)
