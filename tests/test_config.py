import re

import pytest
from toy import ROOT

from dlstm.support.errors import DlstmError
from dlstm.support.params import load_params


def edited(tmp_path, pattern, replacement):
    text, count = re.subn(pattern, replacement, (ROOT / "params.yaml").read_text(), count=1, flags=re.M)
    assert count == 1
    (tmp_path / "params.yaml").write_text(text)
    return load_params(tmp_path / "params.yaml")


def test_scientific_notation_is_a_number(tmp_path):
    assert edited(tmp_path, "epsilon: 1e-6", "epsilon: 1e-5").pretrain.epsilon == 0.00001


def test_a_peer_needs_no_quotes(tmp_path):
    assert edited(tmp_path, "^peers: .*", "peers: [hf:some/model@v1]").peers == ["hf:some/model@v1"]


def test_an_alpha_keeps_the_spelling_that_dvc_gives_its_stage(tmp_path):
    assert list(map(str, edited(tmp_path, "^alphas: .*", "alphas: [0, 0.10, 1.0]").alphas)) == [
        "0",
        "0.1",
        "1.0",
    ]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (
            "^  hidden_size:",
            "  hiden_size:",
            "initialize.hiden_size: unknown key. Did you mean hidden_size? Allowed: hidden_size,",
        ),
        ("^device:", "epochs: 3\ndevice:", "epochs: unknown key."),
        ("epochs: 70", "epochs: 0", "train.epochs: must be a whole number at least 1; got 0"),
        ("epochs: 70", "epochs: true", "got True"),
        ("^alphas: .*", "alphas: [0, 1.5]", "alphas[1]: must be a number at least 0 and at most 1; got 1.5"),
        ("^alphas: .*", "alphas: [0.5, 1]", "alphas: list 0.0"),
        ("^seeds: .*", "seeds: [1, 1]", "1 is listed twice"),
        ("backend: spacy", "backend: corenlp", "parse.backend: must be one of spacy, stanza"),
        ("length: 1.0", "length: .nan", "embeddings.length: must be a number above 0, or null"),
        ("sts_years: .*", "sts_years: []", "download.sts_years needs a year"),
        ("^device: .*", "", "device: must be one of auto, cpu, cuda; it is missing"),
        ("^device:", "seeds: [1]\ndevice:", "duplicate key"),
        (
            "^variants: .*",
            "variants: {a: {train: {epoch: 3}}}",
            "variants.a.train.epoch: unknown key. Did you mean",
        ),
        (
            "^variants: .*",
            "variants: {a: {trian: {epochs: 3}}}",
            "variants.a.trian: unknown key. Did you mean train",
        ),
        (
            "^variants: .*",
            "variants: {a: {train: {epochs: 0}}}",
            "variants.a.train.epochs: must be a whole number",
        ),
        ("^variants: .*", "variants: {a: {base: tuned, train: {epochs: 3}}}", "variants.a"),
        ("^variants: .*", "variants: {a: {tuned: {alpha: 0.1}}}", "variants.a.tuned would change nothing"),
        ("^variants: .*", "variants: {a;b: {}}", "a;b"),
    ],
)
def test_a_mistake_names_the_key_and_what_is_allowed(tmp_path, pattern, replacement, message):
    with pytest.raises(DlstmError, match=re.escape(message)):
        edited(tmp_path, pattern, replacement)
