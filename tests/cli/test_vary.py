"""`dlstm vary`."""

import shutil

import pytest
from toy import ROOT

from dlstm.lab.params import load_params


@pytest.fixture
def params(tmp_path):
    shutil.copytree(ROOT / "src/dlstm/siamese/encoders", tmp_path / "src/dlstm/siamese/encoders")
    return shutil.copy(ROOT / "params.yaml", tmp_path / "params.yaml")


def test_each_combination_becomes_a_plain_variant_and_all_else_stays(command, params):
    before = params.read_text().splitlines()
    for _ in range(2):
        command("vary", "initialize.hidden_size=25,100", "train.learning_rate=1e-2,0.1")
    command("vary", "tuned.training.epochs=3")
    variants = load_params(params).variants
    assert [(own.initialize, own.train) for own in variants.values()][:4] == [
        ({"hidden_size": size}, {"learning_rate": rate}) for size in (25, 100) for rate in (0.01, 0.1)
    ]
    assert len(variants) == 5 and variants["tuned-epochs-3"].base == "tuned"
    others = [
        line for line in params.read_text().splitlines() if line.strip().partition(":")[0] not in variants
    ]
    assert others == [line.replace("variants: {}", "variants:") for line in before]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train.epoch=1,2", "Did you mean epochs"),
        ("train.epochs=1,0", "at least 1"),
        ("train.epochs=1 --base tuned", "would change nothing"),
        ("encoder=gru,cnn", "no encoder 'cnn'"),
        ("alpha", "no key with values"),
        ("alpha=0.1 alpha=0.2", "twice"),
    ],
)
def test_a_bad_grid_changes_nothing(command, params, arguments, cause):
    assert cause in command("vary", *arguments.split(), status=2).err
    assert params.read_bytes() == (ROOT / "params.yaml").read_bytes()
