"""Old checkpoints in ONNX Runtime, and texts that are too long for a transformer."""

import json
import runpy
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from toy import ROOT

from dlstm.pretrained.frozen import NliModel, SentenceEncoder
from dlstm.pretrained.judges import QuantisedEncoder, QuantisedJudge
from dlstm.support.errors import DlstmError

TEXTS = ["a man is playing", "a woman is slicing an onion"]


def renamed(original, folder, rename):
    shutil.copytree(original, folder)
    weights = {rename(name): values for name, values in load_file(folder / "model.safetensors").items()}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


def test_the_names_and_the_config_of_the_original_bert_are_read_as_transformers_reads_them(
    tiny_encoder, tmp_path
):
    folder = renamed(
        tiny_encoder,
        tmp_path / "old",
        lambda name: name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"),
    )
    config = json.loads((folder / "config.json").read_text())
    del config["layer_norm_eps"]
    (folder / "config.json").write_text(json.dumps(config))
    expected = SentenceEncoder(folder, "cpu").vectors(TEXTS)
    np.testing.assert_allclose(QuantisedEncoder(folder).vectors(TEXTS), expected, atol=0.005)


def test_the_download_stage_refuses_an_encoder_that_cannot_run(tiny_encoder, tmp_path, monkeypatch):
    folder = renamed(tiny_encoder, tmp_path / "odd", lambda name: name.replace("intermediate", "middle"))
    main = runpy.run_path(str(ROOT / "workflow/scripts/package/wordwise_download.py"))["main"]
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DlstmError, match=r"lacks the weights encoder\.layer\.0\.intermediate"):
        main(SimpleNamespace(wordwise=SimpleNamespace(encoder=str(folder), layers=[1])), "wordwise")
    assert list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("kind", [QuantisedEncoder, QuantisedJudge, SentenceEncoder, NliModel])
def test_cut_text_is_reported_once_and_text_that_just_fits_is_not(kind, tiny_encoder, caplog):
    """The model has 40 positions. The marks and the other text take some."""
    model = kind(tiny_encoder, "cpu") if kind in (SentenceEncoder, NliModel) else kind(tiny_encoder)

    def reports(beyond):
        if hasattr(model, "vectors"):
            model.vectors(["man " * (38 + beyond)])
        else:
            model.log_probabilities([("man " * (36 + beyond), "dog")])
        return caplog.text.count("reads 40 pieces at most")

    assert [reports(beyond) for beyond in (0, 1, 2)] == [0, 1, 1]
