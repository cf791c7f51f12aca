"""Tiny random models of each family work, and what cannot work is refused before it is saved."""

import json
import shutil

import numpy as np
import pytest
import torch

from dlstm.lab.training.settings import FineTuningSettings, TransformerSettings
from dlstm.lab.training.transformer import fit_masked
from dlstm.models.masked import MaskedEncoder
from dlstm.pretrained.frozen import SentenceEncoder
from dlstm.pretrained.loading import download_encoder, load_encoder, longest_input
from dlstm.pretrained.settings import at_revision
from dlstm.support.errors import DlstmError
from dlstm.text.pairs import Pair
from dlstm.text.sentence import Sentence

transformers = pytest.importorskip("transformers", reason="needs the extensions extra")
tokenizers = pytest.importorskip("tokenizers")
load_file = pytest.importorskip("safetensors.torch").load_file

TEXTS = ["a man is playing", "a woman is slicing an onion", "a man is not playing an onion"]
WORDS = ["<s>", "<pad>", "</s>", "<unk>", *sorted({word for text in TEXTS for word in text.split()})]
SHAPE = {"vocab_size": len(WORDS), "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
BERT = {**SHAPE, "intermediate_size": 16, "max_position_embeddings": 20, "pad_token_id": 1}
T5 = {**SHAPE, "d_ff": 16, "d_kv": 8, "num_decoder_layers": 1}
BART = {**SHAPE, "decoder_layers": 1, "decoder_attention_heads": 2, "max_position_embeddings": 20}
UNLIMITED = int(1e30)  # what a tokenizer says that states no limit
# The class as it is published, its config, and the most pieces that it takes.
FAMILIES = {
    "BertForMaskedLM": (BERT, 20),
    "RobertaForMaskedLM": (BERT, 18),
    "DistilBertModel": ({**SHAPE, "hidden_dim": 16, "max_position_embeddings": 20}, 20),
    "MPNetModel": (BERT, 18),
    "DebertaV2Model": ({**BERT, "relative_attention": True, "conv_kernel_size": 3}, 20),
    "AlbertModel": (BERT, 20),
    "ElectraForPreTraining": (BERT, 20),
    "ModernBertModel": (BERT, 20),
    "T5ForConditionalGeneration": (T5, UNLIMITED),
    "T5EncoderModel": (T5, UNLIMITED),
    "BartModel": ({**BART, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16}, 20),
    "XLNetLMHeadModel": ({"vocab_size": len(WORDS), "d_model": 16, "n_layer": 1, "n_head": 2}, UNLIMITED),
    "GPT2LMHeadModel": ({**SHAPE, "max_position_embeddings": 20}, 20),
}


def publish(folder, family, config=None, **saving):
    template, special = "<s> $A </s>", {"cls_token": "<s>", "pad_token": "<pad>"}
    if family.startswith("XLNet"):
        template, special = "$A </s> <s>", {**special, "padding_side": "left"}
    elif family.startswith("GPT2"):
        template, special = "$A", {"padding_side": "left"}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: i for i, w in enumerate(WORDS)}, "<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    words.post_processor = tokenizers.processors.TemplateProcessing(
        template, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="</s>", **special).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    kind = getattr(transformers, family)
    kind(kind.config_class(**(config or FAMILIES[family][0]))).save_pretrained(folder, **saving)
    return folder


def parsed(text):
    tokens = text.split()
    rest = len(tokens) - 2
    return Sentence(
        tokens, tokens, ["X"] * len(tokens), [1, -1, *[1] * rest], ["nsubj", "root", *["dep"] * rest]
    )


def edit_json(path, **changes):
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_is_fine_tuned_saved_and_loaded_again(family, tmp_path):
    folder, parses = tmp_path / "encoder", [parsed(text) for text in TEXTS]
    download_encoder(folder, str(publish(tmp_path / "published", family)), needs_offsets=True)
    pairs = [Pair("1", *TEXTS[:2], 1.0), Pair("2", *TEXTS[::2], 4.0)]
    settings = FineTuningSettings(epochs=1, learning_rate=0.01, bfloat16="never")
    tuned = fit_masked(folder, 0.5, 1, pairs, dict(zip(TEXTS, parses, strict=True)), (1, 5), settings, "cpu")
    tuned.save(tmp_path / "tuned")
    vectors = tuned.vectors(parses)
    np.testing.assert_allclose(MaskedEncoder.load(tmp_path / "tuned").vectors(parses), vectors, atol=1e-5)

    untuned = MaskedEncoder(folder, 0, "cls")
    ids = torch.tensor([untuned.pieces(parses)[0].ids])
    states = untuned.encoder(input_ids=ids).last_hidden_state[0].detach()
    place = -1 if family.startswith(("XLNet", "GPT2")) else 0
    np.testing.assert_allclose(untuned.vectors(parses)[0], states[place], atol=1e-5)
    mean = torch.nn.functional.normalize(states.mean(0), dim=0)
    np.testing.assert_allclose(SentenceEncoder(folder, "cpu").vectors(TEXTS)[0], mean, atol=1e-5)
    assert not torch.allclose(tuned.encoder(input_ids=ids).last_hidden_state[0], states, atol=1e-3)

    limit = longest_input(untuned.tokenizer, untuned.encoder)
    assert limit == FAMILIES[family][1]
    assert untuned.encoder(input_ids=torch.full((1, min(limit, 30)), 5)).last_hidden_state.isfinite().all()


@pytest.fixture
def bert(tmp_path):
    return publish(tmp_path / "published", "BertForMaskedLM")


def pickled(folder, name="pytorch_model.bin"):
    weights = load_file(folder / "model.safetensors")
    torch.save(weights, folder / name)
    (folder / "model.safetensors").unlink()
    return weights


def pickled_shard(folder):
    index = {"metadata": {}, "weight_map": dict.fromkeys(pickled(folder, "shard.bin"), "shard.bin")}
    (folder / "model.safetensors.index.json").write_text(json.dumps(index))


def pickle_named_in_config(folder):
    pickled(folder, "adapter_model.bin")
    configure(folder, transformers_weights="adapter_model.bin")


def own_code(folder):
    (folder / "own.py").write_text("raise SystemExit('The code ran')")
    configure(folder, model_type="own", auto_map={"AutoConfig": "own.Config", "AutoModel": "own.Model"})


def without_tokenizer(folder):
    for file in folder.glob("tokenizer*"):
        file.unlink()


def without_offsets(folder):
    publish(folder, "T5EncoderModel")
    without_tokenizer(folder)
    transformers.ByT5Tokenizer().save_pretrained(folder)


def configure(folder, **changes):
    edit_json(folder / "config.json", **changes)


FAULTS = {
    "pickle": (pickled, "loads no pickle"),
    "shard": (pickled_shard, "loads no pickle"),
    "named pickle": (pickle_named_in_config, "a weights file of its own"),
    "adapter": (lambda folder: (folder / "adapter_config.json").write_text("{}"), "it is an adapter"),
    "code": (own_code, "needs code of its own"),
    "quantized": (lambda folder: configure(folder, quantization_config={"quant_method": "fp8"}), "quantized"),
    "missing layer": (lambda folder: configure(folder, num_hidden_layers=2), "lacks 16 of the weights"),
    "other shapes": (lambda folder: configure(folder, intermediate_size=8), "shapes"),
    "damaged": (lambda folder: (folder / "model.safetensors").write_text("cut"), "holds a whole model"),
    "no tokenizer": (without_tokenizer, "files are probably missing"),
    "no offsets": (without_offsets, "which characters each piece comes from"),
    "vision": (transformers.ViTConfig().save_pretrained, "a vit model, which is not an encoder of text"),
    "needs a decoder's input": (
        lambda folder: publish(folder, "PegasusModel", FAMILIES["BartModel"][0]),
        "does not run on a batch of plain sentences",
    ),
    "reads padding": (lambda folder: publish(folder, "FNetModel", BERT), "padding changes its output"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_what_cannot_work_is_refused_at_download(fault, bert, tmp_path, monkeypatch):
    damage, message = FAULTS[fault]
    damage(bert)
    monkeypatch.setattr(torch, "load", lambda *_, **__: pytest.fail("A pickle was loaded"))
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("Running the model's code was offered"))
    with pytest.raises(DlstmError, match=message):
        download_encoder(tmp_path / "encoder", str(bert), needs_offsets=True)
    assert not (tmp_path / "encoder").exists()


def test_a_missing_classifier_is_refused_and_a_missing_pooler_is_not_random(bert):
    with pytest.raises(DlstmError, match="weights of a BertForSequenceClassification"):
        load_encoder(bert, classifier=True)
    assert not load_encoder(bert)[1].pooler.dense.weight.any()


def test_safetensors_shards_load_and_a_kernel_from_the_hub_is_not_asked_for(bert, tmp_path):
    sharded = publish(tmp_path / "sharded", "BertForMaskedLM", max_shard_size="4KB")
    assert not (sharded / "model.safetensors").exists()
    configure(sharded, attn_implementation="someone/kernel", _attn_implementation="someone/kernel")
    torch.testing.assert_close(load_encoder(sharded)[1].state_dict(), load_encoder(bert)[1].state_dict())


@pytest.fixture
def hub(bert, tmp_path, monkeypatch):
    """`someone/model` in a cache, with no way out: `main` has only a pickle, and `v1` has safetensors."""
    repository = tmp_path / "cache/models--someone--model"
    (repository / "refs").mkdir(parents=True)
    for revision, commit in {"main": "a" * 40, "v1": "b" * 40}.items():
        (repository / "refs" / revision).write_text(commit)
        shutil.copytree(bert, repository / "snapshots" / commit)
    pickled(repository / "snapshots" / ("a" * 40))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(repository.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for file in ("model.safetensors", "model.safetensors.index.json"):
        (absent := repository / ".no_exist" / ("a" * 40) / file).parent.mkdir(parents=True, exist_ok=True)
        absent.touch()


def test_the_hub_is_not_asked_to_convert_a_pickle(hub, monkeypatch):
    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "0")
    monkeypatch.setattr("transformers.modeling_utils.is_offline_mode", lambda: False)
    monkeypatch.setattr("transformers.modeling_utils.auto_conversion", lambda *_, **__: pytest.fail("Asked"))
    with pytest.raises(DlstmError, match="loads no pickle"):
        load_encoder("someone/model")


@pytest.mark.parametrize(
    "settings", [{"encoder": "someone/model", "revision": "v1"}, {"encoder": "someone/model@v1"}]
)
def test_the_revision_is_the_one_that_is_loaded(settings, hub):
    checked = TransformerSettings(**settings)
    assert load_encoder(at_revision(checked.encoder, checked.revision))[1].config.hidden_size == 16


def test_a_revision_that_cannot_apply_is_refused(tmp_path):
    with pytest.raises(ValueError, match="set revision to null"):
        TransformerSettings(encoder="someone/model@v1", revision="v2")
    with pytest.raises(DlstmError, match="a folder, which has no revisions"):
        load_encoder(f"{tmp_path}@v1")
