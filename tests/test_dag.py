"""dvc.yaml says exactly what each stage needs."""

import ast
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML
from scipy.stats import pearsonr
from toy import ENVIRONMENT, ROOT, Project, slow

import dlstm
from dlstm.corpora.pairs import gold_scores, read_pairs
from dlstm.scheduling.dvc_project import as_task, in_order
from dlstm.support.files import checksums
from dlstm.support.source import params_read

STAGES = {
    name: stage.get("do", stage)
    for file in (ROOT / "dvc.yaml", ROOT / "extensions/dvc.yaml")
    for name, stage in YAML(typ="safe").load(file)["stages"].items()
}
STAGES |= {
    f"own/{name}": stage
    for name, stage in YAML(typ="safe").load(ROOT / "workflow/own.yaml")["stages"].items()
}
FIT_OR_CHOOSE = [
    *(
        name
        for name, stage in STAGES.items()
        if "job" in stage.get("meta", {}) and name != "ablate_contaminated"
    ),
    *("initialize", "choose", "entailment_fit", "tuned_head", "ists_align", "transformer_choose"),
    *("own/refit", "own/select"),
]


def script(name):
    return STAGES[name]["cmd"].split()[2]


def test_the_dag_is_short_and_names_no_module():
    text = (ROOT / "dvc.yaml").read_text()
    assert len(text.splitlines()) <= 500
    assert ".py" not in text + (ROOT / "extensions/dvc.yaml").read_text()


@pytest.mark.parametrize("name", [name for name in STAGES if name != "keys"])
def test_a_stage_depends_on_its_own_key(name):
    assert f"workflow/keys/{script(name)}.txt" in STAGES[name]["deps"]


@pytest.mark.parametrize("name", [name for name in STAGES if name != "report"])  # which has them all
def test_a_stage_declares_the_params_that_it_reads_and_no_others(name):
    tree = ast.parse((ROOT / f"workflow/scripts/{script(name)}.py").read_text())
    declared, read = STAGES[name].get("params", []), params_read(tree)

    def within(key, section):
        return f"{key}.".startswith(f"{section}.")

    assert [key for key in read if not any(within(key, section) for section in declared)] == []
    assert [section for section in declared if not any(within(key, section) for key in read)] == []
    owners = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    assert all(node in owners for node in ast.walk(tree) if getattr(node, "id", "") == "params"), (
        "passed on whole"
    )
    if name != "keys":
        outside = {"parse", "embeddings", "ists.align_vectors", "ists.joint_vectors"} & set(declared)
        outside |= {"own.train", "own.dev", "own.test"} if name == "prepare" else set()
        assert {f"data/sources/{key}" for key in outside} <= set(STAGES[name]["deps"])


@pytest.mark.parametrize("name", FIT_OR_CHOOSE)
def test_what_fits_or_chooses_is_given_no_test_label_and_no_report_code(name):
    for dep in STAGES[name]["deps"]:
        assert not re.search(
            r"test\.|^results|^data/(pairs|encoded|raw.*|ists|ists/test.*|predictions.*)$", dep
        )
    assert "dlstm.report" not in (ROOT / f"workflow/keys/{script(name)}.txt").read_text()


def test_no_param_has_a_name_that_dvcs_run_cache_ignores():
    """It would restore the outputs of another value."""
    assert not re.search(r"^\s*(size|nfiles):", (ROOT / "params.yaml").read_text(), re.M)


def test_what_run_figures_draws_needs_only_committed_files():
    command = re.search(r"^figures\(\) {\n(.*?)\n *say", (ROOT / "run").read_text(), re.M | re.S)[1]
    drawn = [name for name in STAGES if script(name).startswith("report/")]
    assert set(drawn) <= set(re.findall(r"\w+", command))
    assert not [
        dep for name in drawn for dep in STAGES[name]["deps"] if re.match("data|models|extensions", dep)
    ]


def hashes(folder, paths):
    found = checksums(folder / path for path in paths)
    return {
        Path(file).relative_to(folder): own for file, own in found.items() if not file.endswith(".gitignore")
    }


def run_alone(task, project, folder):
    """In a folder that has the code, the params and the stage's deps, and nothing else."""
    given = ["params.yaml", ".dlstm-python", "src", "workflow/launch", "workflow/scripts", "constraints.txt"]
    for path in sorted({*given, *task.deps}):
        if not (folder / path).exists():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).symlink_to(project / path)
    ended = subprocess.run(
        task.commands[0], shell=True, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert ended.returncode == 0, f"{task.name}: {ended.stderr}"
    written = {
        file.relative_to(folder) for file in folder.rglob("*") if file.is_file() and not file.is_symlink()
    }
    assert written == hashes(folder, task.outs).keys(), task.name


def tasks(folder, monkeypatch):
    monkeypatch.chdir(folder)
    with Repo(".") as repo:
        return {stage.addressing: as_task(stage) for stage in in_order(repo)}


def test_each_stage_gives_the_same_bytes_from_its_declared_files_alone(sample, tmp_path, monkeypatch):
    one_of_each = {name.partition("@")[0]: task for name, task in tasks(sample.folder, monkeypatch).items()}
    del one_of_each["keys"]
    assert len(one_of_each) > 30
    for name, task in one_of_each.items():
        run_alone(task, sample.folder, tmp_path / name)
        if name != "provenance":  # it names files by their paths, and does not follow the links given here
            assert hashes(tmp_path / name, task.outs) == hashes(sample.folder, task.outs), name


@slow
def test_the_opt_in_stages_run_from_their_declared_files_and_only_when_asked(
    copy, tiny_encoder, tmp_path, monkeypatch
):
    shutil.copytree(ROOT / "workflow/scripts/extensions", copy.folder / "workflow/scripts/extensions")
    (copy.folder / "extensions").mkdir()
    shutil.copy(ROOT / "extensions/dvc.yaml", copy.folder / "extensions")
    for name in (
        "encoder: sentence-transformers/.*",
        "encoder: sentence-transformers/.*",
        "nli: cross-encoder/.*",
    ):
        copy.edit(name, f"{name.split()[0]} {tiny_encoder}")
    shutil.copytree(ROOT / "benchmarks", copy.folder / "benchmarks")
    copy.edit(r"^  seeds: \[1, 2\]", "  seeds: [1]")
    for _ in ("train", "tuned"):
        copy.edit("epochs: 30", "epochs: 2")
    copy.edit("encoder_epochs: .*", "encoder_epochs: 2")
    assert "transformer" not in copy.run("snakemake -n")
    assert "transformer_train@0.5-1" in copy.run("snakemake -n extensions")
    for address, task in tasks(copy.folder, monkeypatch).items():
        if address.startswith("extensions/"):
            run_alone(task, copy.folder, tmp_path / task.name)
            for out in task.outs:
                (copy.folder / out).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / task.name / out).rename(copy.folder / out)
    table = (copy.folder / "results/extensions/tables/ablations.csv").read_text()
    assert all(f",{change}," in table for change in ("gru", "bilstm", "All words", "Without adam"))
    assert "When not to use it" in (copy.folder / "extensions/models/to_ship/sick/README.md").read_text()
    monkeypatch.setenv("DLSTM_TRUST", str(tiny_encoder))
    shipped = dlstm.load(copy.folder / "extensions/models/to_ship/accurate")
    pairs = read_pairs(copy.folder / "data/pairs/test.parquet")
    found = shipped.similarity([pair.first for pair in pairs], [pair.second for pair in pairs])
    assert pearsonr(found, gold_scores(pairs)).statistic == pytest.approx(
        shipped.test_scores["pearson"], abs=1e-4
    )


def test_shuffled_test_labels_change_no_model_and_no_choice(sample, copy):
    corpora = copy.folder / "src/dlstm/corpora/sample"
    patterns = {
        "relatedness/sick/SICK_test_annotated.txt": r"\t[\d.]+\t[A-Z]+$",
        "ists/*/*/test/*.wa": r"// \w+ // \d //",
    }
    for files, pattern in patterns.items():
        for file in corpora.glob(files):
            labels = re.findall(pattern, file.read_text(), re.M)
            random.Random(0).shuffle(labels)
            file.write_text(
                re.sub(pattern, lambda _, labels=labels: labels.pop(), file.read_text(), flags=re.M)
            )
    Project(copy.folder).run("snakemake --cores 2 export summarize")
    before, after = (project.json("results/metrics.json") for project in (sample, copy))
    assert all(before[part] != after[part] for part in ("sample", "ists"))

    fitted = ["models", "data/ists/aligned", "data/ists/curves", "results/metrics/choice.json"]
    old, new = hashes(sample.folder, fitted), hashes(copy.folder, fitted)
    assert {str(file) for file in old | new if old[file] != new[file]} == {
        "models/export/model.json",
        "models/export/README.md",
    }
    old, new = (project.json("models/export/model.json") for project in (sample, copy))
    assert {key for key in old if old[key] != new[key]} == {"test_scores", "checksum"}
