import importlib
import json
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


def tiny_treebank():
    blocks = []
    for noun in ("classroom", "barn", "cellar", "harbour", "shed", "garden", "kitchen", "library"):
        start = [
            ("A", "DET", "DT", 2, "det"),
            (noun, "NOUN", "NN", 4, "nsubj"),
            ("is", "AUX", "VBZ", 4, "cop"),
        ]
        for things, state in (("students", "empty"), ("goats", "cold"), ("boats", "dark")):
            rest = [
                ("full", "ADJ", "JJ", 0, "root"),
                ("of", "ADP", "IN", 6, "case"),
                (things, "NOUN", "NNS", 4, "obl"),
            ]
            blocks += [start + rest, [*start, (state, "ADJ", "JJ", 0, "root")]]
    return "".join(
        "".join(
            f"{n}\t{word}\t{word.lower()}\t{upos}\t{xpos}\t_\t{head}\t{label}\t_\t_\n"
            for n, (word, upos, xpos, head, label) in enumerate(rows, 1)
        )
        + "\n"
        for rows in blocks
    )


def train_tiny_stanza(folder):
    treebank = folder / "tiny.conllu"
    treebank.write_text(tiny_treebank())
    neural = (
        "--lang en --no_pretrain --no_char --hidden_dim 32 --deep_biaff_hidden_dim 16 --word_emb_dim 16 "
        "--tag_emb_dim 8 --num_layers 1 --word_cutoff 1 --dropout 0 --word_dropout 0.1 --optim adam --lr 0.02 "
        "--no_second_optim --max_steps 100 --eval_interval 100 --augment_nopunct 0"
    )
    for module, processor, options in (
        ("tagger", "pos", f"{neural} --composite_deep_biaff_hidden_dim 8 --fix_eval_interval"),
        ("lemmatizer", "lemma", "--dict_only"),
        ("parser", "depparse", f"{neural} --deep_biaff_output_dim 8 --no_checkpoint"),
    ):
        paths = ["--train_file", treebank, "--eval_file", treebank, "--save_dir", folder / "en" / processor]
        shared = "--shorthand en_tiny --save_name default.pt --device cpu --seed 1"
        importlib.import_module(f"stanza.models.{module}").main(
            [*map(str, paths), *f"{shared} {options}".split()]
        )
    (folder / "resources.json").write_text(json.dumps({"en": {}}))


@pytest.mark.filterwarnings("ignore")
def test_the_real_stanza_pipeline_gives_the_papers_table_1_and_serves_a_model(tmp_path, monkeypatch):
    train_tiny_stanza(tmp_path)
    parses = load_parser(ParserSettings(backend="stanza", stanza_dir=str(tmp_path))).parse(
        [*TABLE_1, "", "It isn't"]
    )
    assert {text: parses[text].mask for text in TABLE_1} == TABLE_1
    assert parses["A classroom is empty"].heads == [1, 3, 3, ROOT]
    assert parses["It isn't"].tokens == ["It", "is", "n't"]

    folder = stanza_model(tmp_path / "model", stanza_dir=str(tmp_path))
    monkeypatch.setenv("DLSTM_TRUST", str(tmp_path))
    roles = dlstm.load(folder).explain(*TABLE_1).roles
    assert roles["second"] == {"subject": ["classroom"], "predicate": ["empty"], "object": []}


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
