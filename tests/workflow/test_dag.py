"""dvc.yaml says exactly what each stage needs."""

import ast
import contextlib
import re
import shutil
import subprocess
from copy import deepcopy
from pathlib import Path

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML
from scipy.stats import pearsonr
from toy import ENVIRONMENT, ROOT, Project
from workflows import edited_yaml, keys_of, with_every_script

import dlstm
from dlstm.lab.folders.template import PRETRAINED_MODELS, body, dag_for
from dlstm.lab.keys.source import params_read
from dlstm.lab.scheduler.dvc_project import as_task, in_order
from dlstm.lab.steps.stored import read_pairs
from dlstm.support.records import checksums
from dlstm.text.pairs import gold_scores

STAGES = {
    name: body(stage)
    for file in (ROOT / "dvc.yaml", ROOT / "extensions/dvc.yaml")
    for name, stage in YAML(typ="safe").load(file)["stages"].items()
}
STAGES |= {
    f"own/{name}": body(stage)
    for name, stage in dag_for("own", PRETRAINED_MODELS)["stages"].items()
    if body(stage) != STAGES.get(name)
}
# Every other stage counts as one that fits or chooses, so a new one is guarded unless it is listed here.
PREPARE_OR_SCORE = (
    "download prepare parse embeddings evaluate entailment tuned_evaluate compare examples ists_download ists_prepare "
    "ists_score ists_compare provenance export exported transformer_evaluate transformer_export cross_encoder_evaluate "
    "ablate_contaminated ablations general_language general_prepare test_sets variant_predict scores "
    "benchmark_peers benchmark ship assess answer tuned_folder variant_folder variants peers peer_scores export_paper "
    "candidates_predict exported_predict explainer_evaluate"
)
FIT_OR_CHOOSE = [
    name
    for name, stage in STAGES.items()
    if name.removeprefix("own/") not in PREPARE_OR_SCORE.split() and " report/" not in stage["cmd"]
]
WITH_TEST_LABELS = (
    "data/raw data/sources/own.test data/pairs/test.parquet data/encoded/test.safetensors data/ists/test "
    "data/test_sets data/encoded_test_sets data/sources/test_sets data/predictions/test data/predictions/sweep.parquet "
    "results models/export extensions/data/general/raw "
    "extensions/data/general/test "
    "extensions/data/transformer.parquet extensions/models/CONTAMINATED"
)


def script(name):
    return STAGES[name]["cmd"].split()[2]


def test_no_dag_names_a_module():
    assert not [name for name, stage in STAGES.items() if ".py" in str(stage)]


@pytest.mark.parametrize("name", [name for name in STAGES if not name.endswith("keys")])
def test_a_stage_depends_on_its_own_key(name):
    assert f"workflow/keys/{script(name)}.txt" in STAGES[name]["deps"]


# The report has all params, and the keys are renewed before every run.
@pytest.mark.parametrize("name", [name for name in STAGES if not name.endswith(("report", "keys"))])
def test_a_stage_declares_the_params_that_it_reads_and_no_others(name):
    tree = ast.parse((ROOT / f"workflow/scripts/{script(name)}.py").read_text())
    for choice in (node for node in ast.walk(tree) if isinstance(node, ast.Match)):  # on the command's words
        words = list(map(repr, STAGES[name]["cmd"].split()))
        choice.cases = [case for case in choice.cases if ast.unparse(case.pattern) in words] or choice.cases
    declared, read = STAGES[name].get("params", []), params_read(tree)
    if any(
        key.startswith("${item}") for key in declared
    ):  # each item is a section, of which the script picks one
        declared = ["wordwise", "multilingual", *(key for key in declared if "$" not in key)]
    if name == "own/provenance":  # a folder for own pairs has no such section, and gets its defaults
        read = {key for key in read if not key.startswith("ists.")}
    if any("workflow/keys/encoders/" in dep for dep in STAGES[name]["deps"]):
        read -= {"encoders", "encoders.get"}  # an encoder's key holds its settings

    def within(key, section):
        return f"{key}.".startswith(f"{section}.")

    assert [key for key in read if not any(within(key, section) for section in declared)] == []
    assert [section for section in declared if not any(within(key, section) for key in read)] == []
    owners = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    assert all(node in owners for node in ast.walk(tree) if getattr(node, "id", "") == "params"), (
        "passed on whole"
    )
    outside = {"parse", "embeddings", "peers", "test_sets", "ists.align_vectors", "ists.joint_vectors"} & set(
        declared
    )
    outside |= {"own.train", "own.dev", "own.test"} if "own" in declared and name != "own/export" else set()
    assert {f"data/sources/{key}" for key in outside} <= set(STAGES[name]["deps"])


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return keys_of(with_every_script(tmp_path_factory.mktemp("keys")))


@pytest.mark.parametrize("name", FIT_OR_CHOOSE)
def test_what_fits_or_chooses_is_given_no_test_label_and_no_report_code(name, keys):
    assert leaks(STAGES[name]["deps"]) == []
    if name.removeprefix("own/") != "keys":
        assert "dlstm.lab.report" not in keys[script(name)]


def test_no_param_has_a_name_that_dvcs_run_cache_ignores():
    """It would restore the outputs of another value."""
    assert not re.search(r"^\s*(size|nfiles):", (ROOT / "params.yaml").read_text(), re.M)


def test_what_run_figures_draws_needs_only_committed_files():
    command = re.search(r"^figures\(\) {\n(.*?)\n *say", (ROOT / "run").read_text(), re.M | re.S)[1]
    drawn = [name for name in STAGES if script(name).startswith("report/") and "own/" not in name]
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


def tasks(folder):
    with contextlib.chdir(folder), Repo(".") as repo:
        return {stage.addressing: as_task(stage) for stage in in_order(repo)}


def test_each_stage_gives_the_same_bytes_from_its_declared_files_alone(sample, tmp_path):
    one_of_each = {name.partition("@")[0]: task for name, task in tasks(sample.folder).items()}
    del one_of_each["keys"]
    assert len(one_of_each) > 30
    for name, task in one_of_each.items():
        run_alone(task, sample.folder, tmp_path / name)
        if name != "provenance":  # it names files by their paths, and does not follow the links given here
            assert hashes(tmp_path / name, task.outs) == hashes(sample.folder, task.outs), name


@pytest.fixture(scope="module")
def opted_in(sample, tiny_encoder, tmp_path_factory):
    """The sample with every opt-in stage, each of which ran from its declared files alone."""
    scratch = tmp_path_factory.mktemp("opted-in")
    project = Project(shutil.copytree(sample.folder, scratch / "project", symlinks=True))
    shutil.copytree(ROOT / "workflow/scripts", project.folder / "workflow/scripts", dirs_exist_ok=True)
    (project.folder / "extensions").mkdir()
    shutil.copy(ROOT / "extensions/dvc.yaml", project.folder / "extensions")
    shutil.copytree(ROOT / "benchmarks", project.folder / "benchmarks")
    small = {
        "encoder": str(tiny_encoder),
        "nli": str(tiny_encoder),
        "revision": None,
        "layers": [1],
        "seeds": [1],
    }
    small |= {"edits": 5, "label_edits": 5, "drills": 5}
    with edited_yaml(project.folder / "params.yaml") as params:
        for section in params.values():
            for key in small.keys() & section.keys() if isinstance(section, dict) else ():
                section[key] = deepcopy(small[key])
        params["ablations"]["variants"] = {
            "all_words": {"mask": "all"},
            "no_mask": {"alpha": 0.0, "against": "all_words"},
            "no_dropout": {"base": "tuned", "tuned": {"training": {"dropout": 0.0}}},
        }
    assert "transformer" not in project.run("snakemake -n")

    for address, task in tasks(project.folder).items():
        if address.startswith("extensions/"):
            run_alone(task, project.folder, scratch / task.name)
            for out in task.outs:
                (project.folder / out).parent.mkdir(parents=True, exist_ok=True)
                (scratch / task.name / out).rename(project.folder / out)
    project.run("dvc commit --force extensions/dvc.yaml")
    return project


@pytest.mark.xdist_group("opted_in")
def test_the_opt_in_stages_give_their_tables_and_models(opted_in, tiny_encoder, monkeypatch):
    table = (opted_in.folder / "results/extensions/tables/ablations.csv").read_text()
    rows = ("dlstm,all_words", "all_words,no_mask", "tuned,no_dropout")
    assert all(f"Against {row}," in table for row in rows) and "on the planted pairs" in table
    assert "When not to use it" in (opted_in.folder / "extensions/models/to_ship/sick/README.md").read_text()
    monkeypatch.setenv("DLSTM_TRUST", str(tiny_encoder))
    pairs = read_pairs(opted_in.folder / "data/pairs/test.parquet")
    for name in (
        "to_ship/accurate",
        "to_ship/general",
        "to_ship/wordwise",
        "to_ship/multilingual",
        "transformer",
    ):
        model = dlstm.load(opted_in.folder / "extensions/models" / name)
        found = model.similarity([pair.first for pair in pairs], [pair.second for pair in pairs])
        assert pearsonr(found, gold_scores(pairs)).statistic == pytest.approx(
            model.test_scores["pearson"], abs=1e-4
        )


@pytest.mark.xdist_group("opted_in")
def test_shuffled_test_labels_change_no_model_and_no_choice(opted_in, tmp_path):
    copy = Project(shutil.copytree(opted_in.folder, tmp_path / "copy", symlinks=True))
    patterns = {
        "relatedness/sick/SICK_test_annotated.txt": r"\t[\d.]+\t[A-Z]+$",
        "ists/*/*/test/*.wa": r"// \w+ // \d //",
        "general/stsb/sts-test.csv": r"\t\d\.\d+\t",
        "general/stsb-multi-mt/*-test.csv": r",\d\.\d+$",
        "general/sts/2016-test/*.gs.*": r"^[\d.]+$",
        "general/counterfactual-snli/test.tsv": r"\t(?:entailment|neutral|contradiction)$",
    }
    for files, pattern in patterns.items():
        for file in (copy.folder / "src/dlstm/lab/corpora/sample").glob(files):
            labels = re.findall(pattern, text := file.read_text(), re.M)
            labels.append(labels.pop(0))  # each pair gets the next one's
            file.write_text(re.sub(pattern, lambda _, labels=labels: labels.pop(0), text, flags=re.M))
            assert file.read_text() != text, file
    copy.run("snakemake --cores 2 export export_paper summarize extensions")

    before, after = (project.json("results/metrics.json") for project in (opted_in, copy))
    assert all(before[part] != after[part] for part in ("sample", "ists"))
    before, after = (project.json("results/extensions/benchmark.json") for project in (opted_in, copy))
    assert all(before[corpus] != after[corpus] for corpus in ("sick", "stsb", "sts2016", "german"))
    fitted = [
        "models",
        "data/ists/aligned",
        "data/ists/curves",
        "results/metrics/dev.json",
        "results/metrics/ists-dev.json",
        "results/metrics/choice.json",
        "extensions/models",
    ]
    fitted += [
        f"results/extensions/{name}.json" for name in ("transformer-choice", "general-dev", "wordwise-dev")
    ]
    old, new = hashes(opted_in.folder, fitted), hashes(copy.folder, fitted)
    with_test_scores = ("models/export", "models/malstm", "models/dlstm", "extensions/models/transformer")
    changed = {file for file in old | new if old[file] != new[file]}
    assert Path("extensions/models/CONTAMINATED/weights.safetensors") in changed
    assert {str(file.parent) for file in changed} == {"extensions/models/CONTAMINATED", *with_test_scores}
    assert {file.name for file in changed if "CONTAMINATED" not in file.parts} == {"model.json", "README.md"}
    for folder in with_test_scores:
        old, new = (project.json(f"{folder}/model.json") for project in (opted_in, copy))
        assert {key for key in old if old[key] != new[key]} == {"test_scores", "checksum"}


def leaks(deps):
    """Those that are, hold or lie in a place with test labels, or with figures that were measured on them."""
    places = list(map(Path, WITH_TEST_LABELS.split()))
    return [
        dep
        for dep in deps
        if any(place.is_relative_to(dep) or Path(dep).is_relative_to(place) for place in places)
    ]


def test_the_leak_guard_knows_every_test_set():
    outputs = [
        out if isinstance(out, str) else next(iter(out))
        for stage in STAGES.values()
        for out in stage.get("outs", [])
    ]
    test_sets = [out for out in outputs if re.search(r"\b(test|raw)\b", out)]
    assert "extensions/data/general/test" in test_sets
    test_sets += ["extensions/data/general", "extensions/data/general/test/stsb.parquet", "data/pairs"]
    assert leaks(test_sets) == test_sets


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_says_whether_it_can_open_a_gpu(name):
    key = name.removeprefix("own/")
    uses_device = "device" in STAGES[name].get("params", []) and key != "keys"
    assert ("gpu" in STAGES[name].get("meta", {})) == uses_device


def test_the_stages_that_train_and_only_those_are_cluster_jobs():
    jobs = {name for name, stage in dag_for("sick")["stages"].items() if "job" in body(stage).get("meta", {})}
    assert jobs == {"pretrain", "train", "tuned_train", "variant"} | {
        f"ists_{name}" for name in ("train", "curves", "best", "dev", "best_dev")
    }
