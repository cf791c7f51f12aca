import re
import shutil

import pytest
from toy import ROOT
from workflows import set_params

from dlstm.lab.params import load_params
from dlstm.support.errors import DlstmError


def edited(tmp_path, key, text):
    """params.yaml with this text as the value of a dotted key, or without the key if there is no text."""
    file = shutil.copy(ROOT / "params.yaml", tmp_path / "params.yaml")
    set_params(tmp_path, {key: "PLACE"})
    file.write_text(
        file.read_text().replace("PLACE", text) if text else file.read_text().replace(f"{key}: PLACE", "")
    )
    return load_params(file)


def test_scientific_notation_is_a_number(tmp_path):
    assert edited(tmp_path, "pretrain.epsilon", "1e-5").pretrain.epsilon == 0.00001


def test_a_peer_needs_no_quotes(tmp_path):
    assert edited(tmp_path, "peers", "[hf:some/model@v1]").peers == ["hf:some/model@v1"]


def test_an_alpha_keeps_the_spelling_that_dvc_gives_its_stage(tmp_path):
    assert list(map(str, edited(tmp_path, "alphas", "[0, 0.10, 1.0]").alphas)) == ["0", "0.1", "1.0"]


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        (
            "initialize.hiden_size",
            "5",
            "initialize.hiden_size: unknown key. Did you mean hidden_size? Allowed: hidden_size,",
        ),
        ("epochs", "3", "epochs: unknown key."),
        ("train.epochs", "0", "train.epochs: must be a whole number at least 1; got 0"),
        ("train.epochs", "true", "got True"),
        ("alphas", "[0, 1.5]", "alphas[1]: must be a number at least 0 and at most 1; got 1.5"),
        ("alphas", "[0.5, 1]", "alphas: list 0.0"),
        ("seeds", "[1, 1]", "1 is listed twice"),
        ("parse.backend", "corenlp", "parse.backend: must be one of spacy, stanza"),
        ("embeddings.length", ".nan", "embeddings.length: must be a number above 0, or null"),
        ("download.sts_years", "[]", "download.sts_years needs a year"),
        ("device", "", "device: must be one of auto, cpu, cuda; it is missing"),
        ("seeds", "[1]\nseeds: [2]", "duplicate key"),
        (
            "variants",
            "{a: {train: {epoch: 3}}}",
            "variants.a.train.epoch: unknown key. Did you mean",
        ),
        (
            "variants",
            "{a: {trian: {epochs: 3}}}",
            "variants.a.trian: unknown key. Did you mean train",
        ),
        (
            "variants",
            "{a: {train: {epochs: 0}}}",
            "variants.a.train.epochs: must be a whole number",
        ),
        ("variants", "{a: {base: tuned, train: {epochs: 3}}}", "variants.a"),
        ("variants", "{a: {tuned: {alpha: 0.1}}}", "variants.a.tuned would change nothing"),
        ("variants", "{a;b: {}}", "a;b"),
        ("variants", "{tuned: {}}", "Rename the variant"),
        ("variants", "{a: {against: b}}", "variants.a.against is b"),
        ("variants", "{a: {train_share: 0}}", "variants.a.train_share: must be a number"),
        ("select.models", "[wide]", "neither a variant nor one of general"),
        ("test_sets", "[sts2041]", "neither a file nor one of sts2014"),
        ("test_sets", "[inputs/test.csv]", "would be called test"),
        ("test_sets", "[stsb, other/stsb.tsv]", "would be called stsb"),
    ],
)
def test_a_mistake_names_the_key_and_what_is_allowed(tmp_path, key, text, message):
    with pytest.raises(DlstmError, match=re.escape(message)):
        edited(tmp_path, key, text)
