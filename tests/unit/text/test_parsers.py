import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from forging import set_text
from sklearn.metrics import f1_score

import dlstm
from dlstm.lab.steps.stored import read_parses, write_parses
from dlstm.models.folder import SHIPPED
from dlstm.support.errors import DlstmError
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import ROOT
from dlstm.text.settings import ParserSettings

TABLE_1 = {"A classroom is full of students": [0, 1, 0, 1, 0, 0], "A classroom is empty": [0, 1, 0, 1]}


def test_spacy_gives_the_papers_table_1(parser):
    parses = parser.parse(TABLE_1)
    assert {text: parse.mask for text, parse in parses.items()} == TABLE_1
    full = parses["A classroom is full of students"]
    assert full.heads == [1, 3, 3, ROOT, 5, 3]
    assert full.relations == [
        "det",
        "nsubj",
        "cop",
        "root",
        "case",
        "obl",
    ]  # UD 2's name for the paper's nmod


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("There is no baker in the shop", "is baker"),
        ("The goat is on the bridge", "goat bridge"),
        ("The door is being painted by a sailor", "door painted"),
        ("She gave the nurse a rose", "She gave nurse rose"),
        ("Green tomatoes", ""),
    ],
)
def test_masks_follow_universal_dependencies(parser, text, marked):
    parse = parser.parse([text])[text]
    assert [
        token for token, is_marked in zip(parse.tokens, parse.mask, strict=True) if is_marked
    ] == marked.split()


def test_spacy_masks_agree_with_the_gold_trees_of_ewt(parser, mirror):
    tokens, gold = [], []
    for block in (mirror / "ud-ewt/en_ewt-ud-dev.conllu").read_text().strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        arcs = [row for row in rows if row[7].split(":")[0] in ("nsubj", "csubj", "obj", "iobj")]
        tokens.append([row[1] for row in rows])
        gold += [any(row[0] in (arc[0], arc[6]) for arc in arcs) for row in rows]
    parses = parser.parse_tokens(tokens)
    assert f1_score(gold, np.concatenate([parse.mask for parse in parses])) >= 0.93
    assert all(parse.heads.count(ROOT) == 1 for parse in parses)
    untagged = parser.parse_tokens(tokens[:256], tagged=False)
    assert [parse.mask for parse in untagged] == [parse.mask for parse in parses[:256]]


def test_parses_survive_storage(parser, tmp_path):
    parses = parser.parse(["Don't  stop. Ever!", " ", "Don't  stop. Ever!"])
    assert [parse.tokens for parse in parses.values()] == [["Do", "n't", "stop", ".", "Ever", "!"], []]
    write_parses(tmp_path / "parses.parquet", parses)
    assert read_parses(tmp_path / "parses.parquet") == parses


def test_a_missing_model_names_the_command_that_installs_it(tmp_path):
    with pytest.raises(DlstmError, match=r"en_absent is not installed\. Install it with: dlstm download"):
        load_parser(ParserSettings(spacy_model="en_absent"))
    with pytest.raises(DlstmError, match="dlstm download --stanza"):
        load_parser(ParserSettings(backend="stanza", stanza_dir=str(tmp_path)))


def stanza_model(folder, **settings):
    shutil.copytree(SHIPPED / "sick", folder)
    for file in ("model.json", "aligner/text.json"):
        set_text(folder, file, "parser", backend="stanza", **settings)
    return folder


def flat_parses(sentences):
    def word(text):
        return SimpleNamespace(text=text, lemma=text, xpos="NN", head=0, deprel="root")

    return SimpleNamespace(sentences=[SimpleNamespace(words=list(map(word, own))) for own in sentences])


@pytest.fixture
def stanza_devices(monkeypatch):
    """Where each pipeline is asked to run, on a host whose GPU works."""
    devices = []
    monkeypatch.setattr(
        "stanza.Pipeline", lambda *_, device=None, **__: devices.append(device) or flat_parses
    )
    monkeypatch.setattr("dlstm.text.parsers.small_network_device", lambda name: name.replace("auto", "rule"))
    return devices


def test_stanza_runs_on_the_device_that_is_asked_for(stanza_devices):
    for device in ("cpu", "cuda", "auto"):
        load_parser(ParserSettings(backend="stanza"), device)
    assert stanza_devices == ["cpu", "cuda", "rule"]


def test_both_parsers_of_a_model_run_on_its_device(stanza_devices, tmp_path, monkeypatch):
    monkeypatch.setattr("dlstm.models.engine.choose_device", lambda name: name)
    model = dlstm.load(stanza_model(tmp_path / "model"), device="cpu:0")
    model.explain(*["A fox runs"] * 2)
    assert stanza_devices == ["cpu:0", "cpu:0"]


def test_only_stanza_needs_the_device_and_never_takes_the_cpu_in_its_place(parser):
    assert load_parser(ParserSettings(), "cuda:99").version == parser.version
    with pytest.raises(DlstmError, match="cuda:99"):
        load_parser(ParserSettings(backend="stanza"), "cuda:99")
