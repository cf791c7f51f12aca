"""What makes a stage stale, and what does not."""

import logging
import os
import shutil
from importlib import import_module

import pytest
from ruamel.yaml import YAML
from toy import ENVIRONMENT, Project
from workflows import append, keys_of, set_params, source_of, with_every_script

from dlstm.lab import paths
from dlstm.lab.folders import creation
from dlstm.lab.keys import writing as keys
from dlstm.lab.report import dlstm_figures
from dlstm.lab.scheduler import stage
from dlstm.learning import gpu
from dlstm.learning.compiled import jit
from dlstm.models import transformer
from dlstm.siamese import kernel
from dlstm.support import messages

PROBE = """
from pathlib import Path

import tiny

from dlstm import probed


def main(params) -> None:
    if Path("edit-in-mid-run").exists():
        with Path(probed.__file__).open("a") as source:
            source.write("EDITED = True")
    Path("probed").write_text(str(params.initialize) + str(probed.VALUE))
"""
KERNELS = {f"siamese/{name}" for name in ("pretrain", "train", "tuned_train")}
KERNELS |= {f"alignment/{name}" for name in ("train", "curves", "best")}
NETWORKS = KERNELS | {
    "own/tuned_train",
    "own/refit_train",
    "package/general_train",
    "transformer/train",
}


@pytest.fixture(scope="module")
def untouched(tmp_path_factory):
    folder = with_every_script(tmp_path_factory.mktemp("untouched"))
    return folder, keys_of(folder)


@pytest.fixture
def folder(untouched, tmp_path):
    return shutil.copytree(untouched[0], tmp_path / "project", symlinks=True)


def changed(folder, untouched):
    return {name for name, key in keys_of(folder).items() if key != untouched[1].get(name)}


def naming(words, keys):
    return {
        name
        for name, key in keys.items()
        if any(line.endswith(f" {words}") or line.startswith(f"{words}==") for line in key.splitlines())
    }


def test_comments_and_code_that_changes_no_result_change_no_key(folder, untouched, caplog):
    for file in (*folder.rglob("*.py"), folder / paths.LAUNCHER):
        append(file, "# a comment")
    ignored = [import_module(name) for name in keys.IGNORED if name.startswith("dlstm")]
    for module in (*ignored, stage):
        append(folder / source_of(module), "print()")
    append(folder / source_of(paths), "NEW = DATA / 'new'")
    append(folder / source_of(messages), "NEW = 1")
    with caplog.at_level(logging.INFO, "dlstm"):
        assert changed(folder, untouched) == set()
    assert not caplog.text


def test_new_code_changes_the_keys_of_the_stages_that_run_it_and_is_named(folder, untouched, caplog):
    for module in (kernel, dlstm_figures):
        append(folder / source_of(module), "NEW = 1")
    with caplog.at_level(logging.INFO, "dlstm"):
        stale = changed(folder, untouched)
    assert {"siamese/train", "report/figures"} <= stale
    assert not {"siamese/parse", "alignment/train", "download"} & stale
    names = ", ".join(sorted([kernel.__name__, dlstm_figures.__name__]))
    assert caplog.messages == [f"Changed since the last keys: {names}"]


def test_a_new_encoder_changes_no_other_key(folder, untouched):
    shutil.copy(folder / paths.ENCODERS / "gru.py", folder / paths.ENCODERS / "new.py")
    set_params(folder, {"encoder": "new"})
    assert changed(folder, untouched) == {"encoders/new"}


@pytest.mark.parametrize(
    ("name", "counts_for", "not_for"),
    [
        *((unused, set(), None) for unused in ("stanza", "gensim", "pydantic", "ruamel.yaml")),
        ("torch", {"encoders/gru", "models/export"}, KERNELS | {"encoders/lstm", "siamese/parse"}),
        ("spacy", {"siamese/parse"}, NETWORKS),
        ("tabulate", {"report/tables"}, NETWORKS),
        ("python", NETWORKS, set()),
        (dlstm_figures.__name__, {"report/figures"}, NETWORKS | {"siamese/compare", "models/export"}),
        (transformer.__name__, {"transformer/head"}, NETWORKS),
        (jit.__name__, KERNELS, {"siamese/parse"}),
        (gpu.__name__, {"encoders/gru", "transformer/train"}, KERNELS | {"encoders/lstm"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_library_or_a_module_counts_for_the_stages_that_use_it(untouched, name, counts_for, not_for):
    """None stands for every stage."""
    _, all_keys = untouched
    assert counts_for <= naming(name, all_keys)
    assert (all_keys.keys() if not_for is None else not_for) <= all_keys.keys() - naming(name, all_keys)


def test_a_parser_counts_once_it_is_in_use(folder, untouched):
    set_params(folder, {"parse.backend": "stanza"})
    assert not changed(folder, untouched) & NETWORKS
    assert "stanza==" in (folder / paths.KEYS / "siamese/parse.txt").read_text()


def test_torchs_trainers_count_once_the_device_is_cuda(folder, untouched):
    set_params(folder, {"device": "cuda"})
    stale = changed(folder, untouched)
    assert {"encoders/lstm", "alignment/train"} <= stale and "siamese/parse" not in stale


def install(site, package, version):
    """As pip does, it replaces the folder that records the version."""
    for old in site.glob(f"{package}-*"):
        shutil.rmtree(old)
    (site / f"{package}-{version}.dist-info").mkdir(parents=True)
    (site / f"{package}-{version}.dist-info/METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
    (site / f"{package}.py").touch()


@pytest.fixture
def probe(tmp_path):
    """The real keys under one small stage, with a library, a parser model, vectors and pairs from outside."""
    install(tmp_path / "site", "tiny", "1.0+cpu")
    install(tmp_path / "site", "tiny_parser", "1.0")
    (tmp_path / "store").mkdir()
    (tmp_path / "store/glove.txt").write_text("owl 1 2\n")
    (tmp_path / "pairs.csv").write_text("a,b,1\n")
    folder = tmp_path / "project"
    overrides = {
        "corpus": "own",
        "own.train": "../pairs.csv",
        "parse.spacy_model": "tiny_parser",
        "embeddings": {"source": "file", "name": "vectors/linked/glove.txt"},
    }
    creation.create(folder, overrides)
    (folder / "vectors/linked").symlink_to(tmp_path / "store")
    for group in [path for path in (folder / "workflow/scripts").iterdir() if path.is_dir()]:
        shutil.rmtree(group)
    (folder / "workflow/scripts/probe.py").write_text(PROBE)
    (folder / "src/dlstm/probed.py").write_text("VALUE = 1\n")
    deps = [
        "workflow/keys/probe.txt",
        *(f"data/sources/{key}" for key in ("parse", "embeddings", "own.train")),
    ]
    stages = {
        "keys": YAML(typ="safe").load(folder / "dvc.yaml")["stages"]["keys"],
        "probe": {
            "cmd": "sh workflow/launch probe",
            "deps": deps,
            "params": ["initialize"],
            "outs": ["probed"],
        },
    }
    YAML().dump({"stages": stages}, folder / "dvc.yaml")
    return Project(folder, {**ENVIRONMENT, "PYTHONPATH": str(tmp_path / "site")})


@pytest.mark.parametrize("engine", ["snakemake --cores 1", "dvc repro"])
def test_both_engines_notice_each_kind_of_change(probe, tmp_path, engine):
    assert probe.stages_run(engine) == {"probe"}

    append(probe.folder / "src/dlstm/probed.py", "# a comment")
    install(tmp_path / "site", "tiny", "1.0+cu130")
    assert probe.stages_run(engine) == set()

    changes = {
        "launcher": lambda: append(probe.folder / paths.LAUNCHER, "export NEW=1"),
        "library": lambda: install(tmp_path / "site", "tiny", "2.0"),
        "parser model": lambda: install(tmp_path / "site", "tiny_parser", "2.0"),
        "vectors": lambda: (tmp_path / "store/glove.txt").write_text("owl 3 4\n"),
        "pairs": lambda: (tmp_path / "pairs.csv").write_text("a,b,2\n"),
    }
    for name, change in changes.items():
        change()
        assert probe.stages_run(engine) == {"probe"}, name
    assert probe.is_clean()
    append(probe.folder / "src/dlstm/probed.py", "VALUE = 333")
    assert "Changed since the last keys: dlstm.probed\n" in probe.run(engine)
    assert (probe.folder / "probed").read_text().endswith("333")

    (tmp_path / "pairs.csv").rename(tmp_path / "moved.csv")
    probe.edit("../pairs.csv", str(tmp_path / "moved.csv"))
    assert probe.stages_run(engine) == set()

    os.mkfifo(tmp_path / "pipe")
    probe.edit("moved.csv", "pipe")
    assert "not a file on disk" in probe.run(engine, succeeds=False)


@pytest.mark.parametrize("command", ["snakemake --cores 1", "dvc repro", "dvc exp run --temp"])
def test_a_fresh_clone_has_no_keys_and_finds_its_results_in_the_cache(probe, tmp_path, command):
    shutil.copy(tmp_path / "pairs.csv", probe.folder)
    set_params(probe.folder, {"own.train": "pairs.csv", "embeddings.name": "pairs.csv"})
    probe.run("dvc repro")
    probe.commit()
    probe.run("git clone -q . ../clone")
    clone = Project(tmp_path / "clone", probe.environment)
    assert not (clone.folder / paths.KEYS).exists()
    for setting in ("user.name Test", "user.email test@example.org"):
        clone.run(f"git config {setting}")
    shutil.copytree(probe.folder / ".dvc/cache", clone.folder / ".dvc/cache")
    assert clone.stages_run(command) == set()


def test_a_stage_is_not_recorded_under_a_key_that_is_not_its_own(probe, tmp_path):
    (probe.folder / "edit-in-mid-run").touch()
    assert "code of this stage changed" in probe.run("dvc repro", succeeds=False)
    (probe.folder / "edit-in-mid-run").unlink()
    probe.run("dvc repro keys")
    install(tmp_path / "site", "tiny", "3.0")
    assert "tiny 3.0 is installed" in probe.run("dvc repro --single-item probe", succeeds=False)


def test_compiled_code_follows_an_edit_to_a_function_that_it_calls(tmp_path):
    """Numba's own cache would not."""
    creation.create(tmp_path, {})
    inner = (tmp_path / source_of(jit)).with_name("inner.py")
    definition = f"from {jit.__name__} import compiled\n@compiled\ndef inner(): return {{}}\n"
    (tmp_path / "src/dlstm/outer.py").write_text(
        f"from {jit.__name__} import compiled\nfrom {jit.__package__}.inner import inner\n"
        "@compiled\ndef outer(): return inner()\n"
    )
    (tmp_path / "workflow/scripts/probe.py").write_text("from dlstm.outer import outer\nprint(outer())")
    for value in (1, 22):
        inner.write_text(definition.format(value))
        assert Project(tmp_path).run("sh workflow/launch probe") == f"{value}\n"
