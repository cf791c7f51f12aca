"""What makes a stage stale, and what does not."""

import contextlib
import logging
import os
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML
from toy import ENVIRONMENT, ROOT, Project
from workflows import append, keys_of, set_params, source_of, with_every_script

from dlstm.lab import paths
from dlstm.lab.folders import creation
from dlstm.lab.keys import writing as keys
from dlstm.lab.keys.places import watch
from dlstm.lab.model_origins import peers_origin
from dlstm.lab.params import load_params
from dlstm.lab.report import dlstm_figures
from dlstm.lab.scheduler import stage
from dlstm.learning import gpu
from dlstm.learning.compiled import jit
from dlstm.models import transformer
from dlstm.siamese import kernel
from dlstm.support import messages
from dlstm.support.errors import DlstmError

PROBE = """
import multiprocessing
from pathlib import Path

import tiny

from dlstm import probed


def main(params) -> None:
    if Path("edit-in-mid-run").exists():
        with Path(probed.__file__).open("a") as source:
            source.write("EDITED = True")
    Path("probed").write_text(str(params.initialize) + str(probed.VALUE))
"""
UNDONE = """
text = Path("src/mylayers.py").read_text()
Path("src/mylayers.py").write_text("VALUE = 22")
import mylayers
Path("src/mylayers.py").write_text(text)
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
        ("torch", {"encoders/gru", "encoders/lstm", "alignment/train", "models/export"}, {"siamese/parse"}),
        (str(paths.SHIPPED), {"models/peers", "models/exported", "own/assess"}, NETWORKS),
        ("spacy", {"siamese/parse"}, NETWORKS),
        ("tabulate", {"report/tables"}, NETWORKS),
        ("python", NETWORKS, set()),
        (dlstm_figures.__name__, {"report/figures"}, NETWORKS | {"siamese/compare", "models/export"}),
        (transformer.__name__, {"transformer/head"}, NETWORKS),
        (jit.__name__, KERNELS, {"siamese/parse"}),
        (gpu.__name__, {"encoders/gru", "encoders/lstm", "alignment/train", "transformer/train"}, set()),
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


@pytest.mark.parametrize(("device", "counts"), [("auto", True), ("cuda", True), ("cpu", False)])
def test_the_code_that_trains_on_a_gpu_counts_unless_the_device_is_the_cpu(folder, device, counts):
    set_params(folder, {"device": device})
    found = keys_of(folder)
    assert ("encoders/lstm" in naming("dlstm.siamese.torch_trainer", found)) == counts
    joint = {f"alignment/{name}" for name in ("train", "curves", "best", "dev", "best_dev")}
    assert joint & naming("dlstm.alignment.joint.torch_backend", found) == (joint if counts else set())


def test_an_encoders_key_has_its_helpers_and_the_files_that_it_reads(folder):
    files = {
        "src/mylayers.py": "WIDTH = 1",
        f"{paths.ENCODERS}/_shared.py": "DEPTH = 1",
        f"{paths.ENCODERS}/tables/gates.json": "[]",
        "inputs/prior.npy": "",
        "data/start.npy": "",
        "data/variant.npy": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n")
    (folder / paths.ENCODERS / "mine.py").write_text(
        "from mylayers import WIDTH\nfrom ._shared import DEPTH\n"
        "SIZES = WIDTH, DEPTH, Path(__file__).with_name('tables'), load(Path('inputs') / 'prior.npy')\n"
    )
    variant = {"encoder": "mine", "encoders": {"mine": {"start": "data/variant.npy"}}}
    set_params(folder, {"encoders.mine": {"start": "data/start.npy"}, "variants": {"other": variant}})
    with contextlib.chdir(folder):
        seen = {keys.Keys(load_params()).text(paths.ENCODERS / "mine.py")}
        for name in files:
            append(folder / name, "NEW = 1")
            key = keys.Keys(load_params()).text(paths.ENCODERS / "mine.py")
            assert key not in seen, name
            seen.add(key)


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
        *(
            f"data/sources/{key}"
            for key in ("parse", "embeddings", "own.train", "peers", "transformer.encoder")
        ),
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


@pytest.mark.parametrize("engine", ["snakemake --cores 1", "dvc repro"])
def test_both_engines_notice_a_change_to_any_model_or_module_that_a_stage_reads(probe, tmp_path, engine):
    """All change at once, since a run is slow. Each is then seen to be enough for `dvc status`."""
    folder, note = probe.folder, tmp_path / "hub/models--someone--model/refs/main"
    modules = [
        folder / "src/mylayers.py",
        folder / "lib/beside.py",
        tmp_path / "checkout/editable/__init__.py",
    ]
    peers = [tmp_path / "peer/config.json", tmp_path / "pooling/config.json", note]
    for file in (*modules, *peers, folder / "second/config.json", folder / "encoder/config.json"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("VALUE = 1\n")
    (tmp_path / "peer/1_Pooling").symlink_to(tmp_path / "pooling")
    append(
        folder / "workflow/scripts/probe.py",
        "import importlib, sys\nsys.path.insert(0, 'lib')\nimport beside, editable\n"
        "from dlstm.models.folder import locate\n"
        "print(beside.VALUE, editable.VALUE, importlib.import_module('mylayers').VALUE, locate('general'))",
    )
    probe.environment |= {
        "PYTHONPATH": f"{tmp_path}/site:{tmp_path}/checkout",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "1",
    }
    set_params(folder, {"peers": ["general", "../peer", "second", "hf:someone/model"]})
    permissions = (tmp_path / "peer").stat().st_mode
    assert probe.stages_run(engine) == {"probe"}
    pinned = (folder / paths.SOURCES / "peers").read_text().splitlines()

    added = [
        tmp_path / "peer/modules.json",
        folder / "second/new.json",
        folder / paths.SHIPPED_GENERAL / "new",
    ]
    with contextlib.chdir(folder), Repo(".") as repo:
        for file in (*modules, *peers, *added) if "dvc" in engine else ():
            assert not repo.status()
            before = file.read_text() if file.exists() else None
            append(file, "VALUE = 22")
            assert "keys" in repo.status(), file
            file.write_text(before) if before else file.unlink()

    for file in (*modules, *peers, *added):
        append(file, "VALUE = 333")
    output = probe.run(engine)
    assert "Changed since the last keys: beside, editable, mylayers, src/dlstm/shipped\n" in output
    assert len({*(folder / paths.SOURCES / "peers").read_text().splitlines()} - {*pinned}) == 5

    (tmp_path / "peer/modules.json").unlink()
    assert probe.stages_run(engine) == {"probe"}
    append(folder / "params.yaml", "transformer: {encoder: encoder}")
    assert probe.stages_run(engine) == {"probe"}
    assert probe.is_clean()
    assert (tmp_path / "peer").stat().st_mode == permissions


def test_more_folders_than_dvc_can_watch_are_refused_with_the_line_to_add(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dvc.yaml").write_text(f"outs: [{paths.WATCHED}/1]")
    with pytest.raises(DlstmError, match=f"up to: {paths.WATCHED}/2:"):
        watch(map(Path, ["one", "one/within", "two", "src/declared.py"]))


def test_a_peer_of_ours_counts_with_its_parser_and_its_encoders_code(folder):
    peer = shutil.copytree(ROOT / "tests/stored/format-3/dlstm", folder / "peer")
    (peer / "encoder.py").write_text("import mylayers\nmylayers.WIDTH")
    (folder / "src/mylayers.py").write_text("WIDTH = 1")
    with contextlib.chdir(folder):
        pinned = " ".join(map(str, peers_origin(["peer"], keys.Keys(load_params()))))
    assert " mylayers\n" in pinned and "en_core_web_lg==" in pinned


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


@pytest.mark.parametrize(
    ("code", "refusal"),
    [
        (
            "import importlib\nimportlib.import_module('my' + 'layers')",
            "imported src/mylayers.py in a way that",
        ),
        (UNDONE, "code of this stage changed"),
        # As if it were undone later in the stage.
        (
            "import atexit\ntext = Path('params.yaml').read_text()\n"
            "Path('params.yaml').write_text(text.replace('forget_bias: 2.5', 'forget_bias: 9'))\n"
            "atexit.register(Path('params.yaml').write_text, text)",
            "A param or an input of probe changed",
        ),
    ],
    ids=["computed-import", "undone-code", "undone-param"],
)
def test_a_stage_that_ran_other_code_or_params_than_its_key_says_is_refused(probe, code, refusal):
    (probe.folder / "src/mylayers.py").write_text("VALUE = 1")
    append(probe.folder / "workflow/scripts/probe.py", code)
    assert refusal in probe.run("snakemake --cores 1", succeeds=False)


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
