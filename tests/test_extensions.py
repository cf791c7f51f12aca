"""The stronger models' own logic, the ablations' changes, and the report's verdicts."""

import numpy as np
import pytest
import torch
from imports import ROOT
from test_training import random_data

import dlstm
from dlstm.corpora.pairs import distinct_sentences
from dlstm.corpora.semeval import read_sick
from dlstm.inference.export import seal
from dlstm.inference.folder import SHIPPED, read_manifest
from dlstm.relatedness.ablations import WITHOUT, with_mask
from dlstm.relatedness.transformer.network import MaskedEncoder, save_encoder
from dlstm.relatedness.transformer.training import Examples, fine_tune
from dlstm.relatedness.tuned import calibration, train_tuned
from dlstm.report.claims import dlstm_claims
from dlstm.support.params import FineTuningSettings, HeadSettings, VectorSettings, load_params
from dlstm.text.vectors import load_vectors
from dlstm.text.word_vectors import WordVectors

PAIRS = read_sick(ROOT / "src/dlstm/corpora/sample/relatedness/sick/SICK_train.txt")


def test_calibration_undoes_a_distortion_and_keeps_the_ends():
    targets = np.linspace(0, 1, 500)
    curve = calibration(targets**2, targets, 20)
    np.testing.assert_allclose(np.interp(targets**2, *curve), targets, atol=0.02)
    assert np.interp([0, 1], *curve).tolist() == [0, 1]
    assert calibration(targets**2, targets, 0) == [[0, 1], [0, 1]]


def test_the_tuned_model_reads_plain_vectors():
    settings = load_params(ROOT / "params.yaml").tuned.model_copy(
        update={"calibration_bins": 0, "vector_scale": 3.0}
    )
    dev = random_data(2)
    tuned = train_tuned(random_data(1), dev, settings, [1], "cpu")
    assert np.corrcoef(tuned.predict(dev, (1, 5))[0], dev.targets)[0, 1] == pytest.approx(
        tuned.run.best_dev_pearson, abs=1e-4
    )


def test_a_random_mask_marks_as_many_words_of_each_sentence():
    data = random_data(1)
    mask, shuffled = data.sentences.mask, with_mask(data, "random", 1).sentences.mask
    assert (mask != shuffled).any()
    assert not np.add.reduceat(mask.astype(int) - shuffled, data.sentences.starts[:-1]).any()
    assert with_mask(data, "all", 1).sentences.mask.all()


def test_each_ablation_changes_the_recipe_in_its_own_way():
    params = load_params(ROOT / "params.yaml")
    recipes = {
        params.tuned,
        *(change(params.tuned, params.train, params.initialize) for change in WITHOUT.values()),
    }
    assert len(recipes) == len(WITHOUT) + 1


@pytest.mark.parametrize(
    ("lows", "verdict"),
    [((0.1, 0.1), "supported"), ((0.1, -0.1), "partly"), ((0, -0.1), "not supported"), ((), "not tested")],
)
def test_a_verdict_follows_the_intervals(lows, verdict):
    significance = {
        f"pretrained_vs_scratch_{model}": {"difference": 0.2, "low": low, "high": 0.3}
        for model, low in zip(("malstm", "dlstm"), lows, strict=False)
    }
    stability = {"metrics": {name: {"change": {"mean": 0.1}} for name in ("pearson", "mse")}}
    models = {"malstm": {}, "dlstm": {}}
    claims = dlstm_claims(
        models,
        {"scratch": {0: 0.5, 1: 0.6}},
        significance,
        dict.fromkeys(models, np.ones(3)),
        stability,
        False,
    )
    assert next(claim.verdict for claim in claims if claim.statement.startswith("Pre-training")) == verdict


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    transformers = pytest.importorskip("transformers", reason="needs the extensions extra")
    words = sorted({word for text in distinct_sentences(PAIRS) for word in text.lower().split()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *words]
    tokenizer = transformers.BertTokenizerFast(vocab={word: index for index, word in enumerate(vocabulary)})
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=40,
    )
    folder = tmp_path_factory.mktemp("encoder") / "tiny"
    save_encoder(folder, tokenizer, transformers.BertModel(config))
    return folder


def test_the_transformers_vector_is_its_pooling_plus_the_masked_mean(tiny_encoder, parser):
    model = MaskedEncoder(tiny_encoder, 0.5, "mean").eval()
    parses = list(
        parser.parse(
            ["A baker is kneading doughs", "The old sailor is not mending a net", "fox " * 50]
        ).values()
    )
    pieces = model.pieces(parses[:2])
    assert pieces[0].mask == (0, 0, 1, 0, 1, 1, 1, 0)  # [CLS] a baker is kneading dough ##s [SEP]
    states = model.encoder(torch.tensor([pieces[0].ids])).last_hidden_state[0]
    torch.testing.assert_close(model.encode(pieces)[0], states.mean(0) + 0.5 * states[[2, 4, 5, 6]].mean(0))
    with pytest.raises(dlstm.DlstmError, match="this encoder takes 40"):
        model.pieces(parses)


def test_a_fine_tuned_transformer_loads_like_any_model(tiny_encoder, parser, tmp_path):
    parses = parser.parse(distinct_sentences(PAIRS))
    vectors = WordVectors.of(
        load_vectors(VectorSettings(), {token for parse in parses.values() for token in parse.tokens})
    )
    data = Examples.of(PAIRS, parses, vectors)
    settings = FineTuningSettings(epochs=20, learning_rate=2e-3)
    network = fine_tune(tiny_encoder, 0.5, 1, data, (1, 5), settings, HeadSettings(), "cpu")
    verdicts = data.judged_by(network.network)
    assert np.corrcoef(verdicts.relatedness, data.scores)[0, 1] > 0.8
    assert np.mean(np.array(network.head.labels)[verdicts.probabilities.argmax(1)] == data.labels) > 0.8
    network.save(tmp_path)
    seal(
        tmp_path,
        read_manifest(SHIPPED).model_copy(update={"kind": "transformer", "calibration": ([0, 1], [0, 1])}),
        PAIRS,
    )

    model, sides = dlstm.load(tmp_path), ([pair.first for pair in PAIRS], [pair.second for pair in PAIRS])
    expected_scores, expected_labels = network.predict(data, (1, 5))
    np.testing.assert_allclose(model.similarity(*sides[::-1]), expected_scores, atol=1e-5)
    assert model.entailment(*sides) == expected_labels.tolist()
