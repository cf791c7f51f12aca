"""The real Stanza pipeline, with models that are trained here."""

import importlib
import json
import shutil

import pytest
from forging import set_text

import dlstm
from dlstm.models.folder import SHIPPED
from dlstm.text.parsers import load_parser
from dlstm.text.sentence import ROOT
from dlstm.text.settings import ParserSettings

TABLE_1 = {"A classroom is full of students": [0, 1, 0, 1, 0, 0], "A classroom is empty": [0, 1, 0, 1]}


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
