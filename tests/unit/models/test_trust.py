"""A model folder is data: it names no code, no other file and no download, unless its user allows that."""

import os
import shutil
import sys

import pytest
from forging import reseal, set_keys, set_text
from toy import ROOT

import dlstm
from dlstm.lab.params import load_params
from dlstm.models.engine import Engine
from dlstm.models.folder import SHIPPED, read_manifest
from dlstm.models.reader import store_vectors
from dlstm.models.trust import Trust, lending_folder
from dlstm.support.records import read_json
from dlstm.text.parsers import load_spacy
from dlstm.text.settings import VectorSettings

PAIR = "A fox runs", "An owl hoots"
MARKING = "open('marker', 'w').close()\n"


@pytest.fixture
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DLSTM_TRUST", raising=False)
    return lambda name: shutil.copytree(SHIPPED / name, tmp_path / name)


def refused(folder, message):
    with pytest.raises(dlstm.DlstmError, match=message):
        dlstm.load(folder).explain(*PAIR)


def install(site, name, entry_points=""):
    (record := site / f"{name}-1.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (site / f"{name}.py").write_text(MARKING)
    if entry_points:
        (record / "entry_points.txt").write_text(entry_points)


@pytest.mark.parametrize("file", ["model.json", "aligner/text.json"])
@pytest.mark.parametrize(("section", "key"), [("parser", "spacy_model"), ("vectors", "name")])
def test_no_other_package_is_imported_as_a_spacy_model(copied, tmp_path, monkeypatch, file, section, key):
    install(tmp_path / "site", "marking")
    monkeypatch.syspath_prepend(tmp_path / "site")
    set_text(folder := copied("sick"), file, section, **{key: "marking"})
    refused(folder, "'marking', which is not an installed spaCy model")
    assert not (tmp_path / "marker").exists()


def test_a_folder_cannot_install_its_own_spacy_model_as_the_working_directory(copied, monkeypatch):
    install(folder := copied("sick"), "inside", "[spacy_models]\ninside = inside\n")
    set_text(folder, "model.json", "parser", spacy_model="inside")
    monkeypatch.chdir(folder)
    refused(".", "not an installed spaCy model")
    monkeypatch.syspath_prepend("")
    refused(".", "Python could import")
    assert not (folder / "marker").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"spacy_model": "sick/aligner"}, "not an installed spaCy model"),
        ({"spacy_model": "blank:de"}, "not an installed spaCy model"),
        ({"spacy_model": "a\0b"}, "not an installed spaCy model"),
        ({"backend": "stanza", "stanza_dir": "sick"}, "'sick', a folder of Stanza's models.*DLSTM_TRUST"),
        ({"backend": "stanza", "stanza_package": "../../own"}, "is a path"),
    ],
)
def test_a_parser_is_not_read_from_where_the_folder_says(copied, settings, message):
    set_text(folder := copied("sick"), "model.json", "parser", **settings)
    refused(folder, message)


def test_another_spacy_model_opens_once_it_is_installed_or_trusted(copied, tmp_path, monkeypatch):
    loaded, folder, pipeline = [], copied("sick"), load_spacy("en_core_web_lg")
    monkeypatch.setattr("dlstm.text.parsers.load_spacy", lambda name: loaded.append(name) or pipeline)
    install(tmp_path / "site", "en_other", "[spacy_models]\nen_other = en_other\n")
    monkeypatch.syspath_prepend(tmp_path / "site")
    set_text(folder, "model.json", "parser", spacy_model="en_other")
    dlstm.load(folder)

    set_text(folder, "model.json", "parser", spacy_model="pipelines/own")
    Engine(folder, trusted=True)
    monkeypatch.setenv("DLSTM_TRUST", str(tmp_path / "pipelines"))
    refused(folder, "pipelines/own")
    monkeypatch.setenv("DLSTM_TRUST", f"other{os.pathsep}{tmp_path}/pipelines/own/")
    dlstm.load(folder)
    assert loaded == ["en_other", "pipelines/own", "pipelines/own"]


@pytest.mark.parametrize("source", ["file", "gensim"])
def test_vectors_come_from_the_folder_whatever_it_names(copied, tmp_path, monkeypatch, source):
    (file := tmp_path / "glove.txt").write_text("fox" + " 1" * 300 + "\n")
    store_vectors(VectorSettings(source="file", name=str(file)), folder := copied("sick"))
    file.write_text("owl" + " 1" * 300 + "\n")
    monkeypatch.setitem(sys.modules, "gensim.downloader", None)
    set_text(folder, "model.json", "vectors", source=source, name=str(file))
    (folder / "vectors/._0000.safetensors").write_text("what macOS adds to a copy")
    assert Engine(folder).unreadable(["fox", "owl"]) == ["owl"]


@pytest.mark.parametrize("name", ["../private", "entailment/../../private", "{}/private", ".//private"])
def test_the_manifest_lists_no_file_outside(copied, tmp_path, name):
    folder = copied("general")
    for place in (tmp_path, folder):
        (place / "private").touch()
    reseal(folder, [*read_manifest(folder).files, name.format(tmp_path)])
    refused(folder, "private, which is not a plain path inside")


@pytest.mark.parametrize("name", ["general", "sick", "accurate"])
def test_every_part_must_be_listed(copied, name):
    files = read_manifest(folder := copied(name)).files
    for part in {file.partition("/")[0]: file for file in files}.values():
        reseal(folder, set(files) - {part})
        refused(folder, f"does not list {part}")


def test_vectors_cannot_be_added_unlisted(copied):
    ((folder := copied("sick")) / "aligner/vectors").mkdir()
    (folder / "aligner/vectors/0000.safetensors").touch()
    refused(folder, "does not list aligner/vectors/0000")


@pytest.mark.parametrize("part", ["model.json", "lstm.safetensors", "entailment"])
def test_links_are_followed_only_in_a_trusted_folder(copied, tmp_path, monkeypatch, model, part):
    folder = copied("general")
    (folder / part).symlink_to((folder / part).rename(tmp_path / part))
    refused(folder, f"{part} is a symbolic link")
    monkeypatch.setenv("DLSTM_TRUST", "general")
    assert dlstm.load(folder).entailment(*PAIR) == model.entailment(*PAIR)


def test_a_user_may_link_to_a_folder_work_in_it_and_leave_it(copied, tmp_path, monkeypatch, model):
    (tmp_path / "latest").symlink_to(folder := copied("general"))
    for name in ("score.py", "scores.json", "entailment/.DS_Store"):
        (folder / name).touch()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "argv", [str(folder / "score.py")])
    own = dlstm.load("latest")
    monkeypatch.chdir("/")
    assert own.entailment(*PAIR) == model.entailment(*PAIR)


@pytest.mark.parametrize("key", ["encoder", "nli"])
def test_accurate_loads_only_the_known_transformers_and_trusted_ones(copied, tmp_path, monkeypatch, key):
    def stop(*_):
        raise dlstm.DlstmError("past the checks")

    folder, general = copied("accurate"), copied("general")
    monkeypatch.setattr("dlstm.models.wordwise.scorer.load_reader", stop)
    refused(folder, "past the checks")
    (tmp_path / read_json(folder / "wordwise.json")[key].partition("@")[0]).mkdir(parents=True)
    refused(folder, "a transformer on this machine")
    set_keys(folder, "wordwise.json", **{key: "someone/model"})
    refused(folder, "'someone/model', a download")
    monkeypatch.setenv("DLSTM_TRUST", "someone/model")
    refused(folder, "past the checks")
    (general / "link").symlink_to(tmp_path)
    refused(folder, "general/link is a symbolic link")


@pytest.mark.parametrize("key", ["encoder", "nli"])
def test_an_accurate_of_format_3_needs_trust_for_its_transformers_too(tmp_path, monkeypatch, key):
    monkeypatch.setenv("DLSTM_TRUST", "pretrained")
    folder = shutil.copytree(ROOT / "tests/stored/format-3/accurate", tmp_path / "accurate")
    set_keys(folder, "accurate.json", **{key: "someone/model"})
    refused(folder, "'someone/model', a download")


def test_each_transformer_of_a_release_or_of_the_params_needs_no_trust(copied, tmp_path):
    params = load_params(ROOT / "params.yaml")
    in_8d566a8 = [
        "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    ]
    for name in (*in_8d566a8, params.wordwise.encoder, params.multilingual.encoder, params.pretrained.nli):
        Trust(tmp_path).check_pretrained(name)
    with pytest.raises(dlstm.DlstmError, match="a download"):
        Trust(tmp_path).check_pretrained("sentence-transformers/all-MiniLM-L6-v2@main")


@pytest.mark.parametrize(
    ("kind", "message"), [("foreign", "unknown kind 'foreign'"), ("dlstm", "how it reads text")]
)
def test_a_manifest_that_does_not_fit_its_kind_is_damaged(copied, kind, message):
    set_keys(folder := copied("general"), "model.json", kind=kind)
    refused(folder, message)


@pytest.mark.parametrize(
    ("file", "settings", "message"),
    [
        ("other.json", {}, "encoder/config.json is missing"),
        ("config.json", {"configuration_files": ["../../config.1.0.json"]}, "configuration_files in"),
        ("config.json", {"inner": {"backbone": "someone/model"}}, "backbone in"),
        ("tokenizer_config.json", {"fast_tokenizer_files": ["/tokenizer.1.json"]}, "fast_tokenizer_files in"),
        ("tokenizer_config.json", {"vocab": "/private"}, "vocab in"),
        ("special_tokens_map.json", {"vocab_file": "/private"}, "vocab_file in"),
        ("adapter_config.json", {"base_model_name_or_path": "someone/model"}, "base_model_name_or_path in"),
        ("model.safetensors.index.json", {"weight_map": {"a": "../../a.safetensors"}}, "none of its files"),
    ],
)
def test_a_transformers_settings_name_nothing_outside(copied, monkeypatch, file, settings, message):
    monkeypatch.setitem(sys.modules, "transformers", None)  # should a check fail, nothing is downloaded
    set_keys(folder := copied("sick"), "model.json", kind="transformer")
    if settings:
        set_keys(folder, "encoder/config.json", _name_or_path="only/a-record")
    set_keys(folder, f"encoder/{file}", **settings)
    refused(folder, message)


def test_a_folder_that_names_the_table_of_8d566a8_finds_it_in_the_package(copied):
    then = {"table.safetensors": "f496ab387ce1871c72096b2fd292d8126e791b9d2769506f87e3f62ac0057b74"}
    folder = copied("wordwise")
    assert lending_folder(folder, "general", then, Trust(folder)) == SHIPPED / "general"


def test_accurate_asks_for_the_wordwise_that_it_was_made_with(copied):
    set_keys(folder := copied("accurate"), "wordwise.json", weights={"network.safetensors": "another"})
    refused(folder, "needs the `wordwise` that it was made with")
