"""The stronger models' own logic, the ablations' changes, and shipping."""

import shutil

import numpy as np
import pytest
import torch
from toy import ROOT

import dlstm
from dlstm.lab.corpora.semeval import read_sick
from dlstm.lab.params import load_params
from dlstm.lab.steps.export import save_model
from dlstm.lab.steps.ship import ship
from dlstm.lab.steps.transformer_runs import choose_run
from dlstm.lab.steps.variants import Bases
from dlstm.lab.training.networks import train_network
from dlstm.lab.training.settings import AlignmentNetworkSettings, FineTuningSettings
from dlstm.lab.training.transformer import fit_masked
from dlstm.learning.settings import HeadSettings
from dlstm.learning.stacker import Stacker
from dlstm.models.folder import SHIPPED, read_manifest
from dlstm.models.masked import MaskedEncoder
from dlstm.models.transformer import vote
from dlstm.siamese.dataset import distances, encode_pairs
from dlstm.siamese.entailment import parsed_differences
from dlstm.siamese.masks import with_mask
from dlstm.siamese.recipe import Recipe
from dlstm.siamese.settings import VariantSettings
from dlstm.siamese.tuned import calibration
from dlstm.text.pairs import distinct_sentences, gold_labels, gold_scores
from dlstm.text.settings import VectorSettings
from dlstm.text.vectors import WordVectors, load_vectors

PAIRS = read_sick(ROOT / "src/dlstm/lab/corpora/sample/relatedness/sick/SICK_train.txt")


@pytest.fixture(scope="module")
def splits(parser):
    """The sample's pairs, with short random vectors."""
    parses, random = parser.parse(distinct_sentences(PAIRS)), np.random.default_rng(0)
    vectors = {token: random.normal(size=6) for parse in parses.values() for token in parse.tokens}
    parts = {"train": PAIRS[:12], "dev": PAIRS[12:24]}
    return {split: encode_pairs(pairs, parses, vectors, (1, 5)) for split, pairs in parts.items()}


def test_calibration_undoes_a_distortion_and_keeps_the_ends():
    targets = np.linspace(0, 1, 500)
    curve = calibration(targets**2, targets, 20)
    np.testing.assert_allclose(np.interp(targets**2, *curve), targets, atol=0.02)
    assert np.interp([0, 1], *curve).tolist() == [0, 1]
    assert calibration(targets**2, targets, 0) == [[0, 1], [0, 1]]


@pytest.mark.parametrize("encoder", ["lstm", "gru"])
def test_the_tuned_model_reads_plain_vectors(encoder, splits):
    settings = load_params(ROOT / "params.yaml").tuned.model_copy(
        update={"calibration_bins": 0, "vector_scale": 3.0}
    )
    dev = splits["dev"]
    tuned = Recipe(settings=settings, encoder=encoder).fit(splits, [1], "cpu")
    assert np.corrcoef(tuned.predict(dev, (1, 5))[0], dev.targets)[0, 1] == pytest.approx(
        tuned.run.best_dev_pearson, abs=1e-4
    )


def test_a_random_mask_marks_as_many_words_of_each_sentence(splits):
    sentences = splits["train"].sentences
    mask, shuffled = sentences.mask, with_mask(sentences, "random", 1).mask
    assert (mask != shuffled).any()
    assert not np.add.reduceat(mask.astype(int) - shuffled, sentences.starts[:-1]).any()
    assert with_mask(sentences, "all", 1).mask.all()


def test_each_ablation_has_a_recipe_of_its_own():
    params = load_params(ROOT / "params.yaml")
    sections = {key: getattr(params, key) for key in ("initialize", "pretrain", "train", "tuned")}
    bases = Bases(sections, 0.5, "pretrained", "lstm", {}, "pearson")
    variants = [VariantSettings(), VariantSettings(base="tuned"), *params.ablations.variants.values()]
    assert len({bases.recipe(variant).model_dump_json() for variant in variants}) == len(variants) > 10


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
    settings = FineTuningSettings(epochs=20, learning_rate=2e-3)
    network = fit_masked(tiny_encoder, 0.5, 1, PAIRS, parses, (1, 5), settings, "cpu")
    verdicts, labels = network.verdicts(PAIRS, parses), gold_labels(PAIRS)
    differences = parsed_differences(PAIRS, parses, vectors)
    head = Stacker.fit(differences, distances(verdicts.vectors), labels, HeadSettings(), 1)
    assert np.corrcoef(verdicts.relatedness, gold_scores(PAIRS))[0, 1] > 0.8
    assert np.mean(head.likeliest(verdicts.probabilities) == labels) > 0.8

    network.save(tmp_path / "parts")
    head.save(tmp_path / "parts/entailment")
    changes = {"kind": "transformer", "calibration": ([0, 1], [0, 1])}
    manifest = read_manifest(SHIPPED / "sick").model_copy(update=changes)
    save_model(tmp_path / "model", manifest, (tmp_path / "parts").iterdir(), test=PAIRS)

    model, sides = (
        dlstm.load(tmp_path / "model"),
        ([pair.first for pair in PAIRS], [pair.second for pair in PAIRS]),
    )
    expected_scores, expected_labels = 1 + 4 * verdicts.relatedness, vote(head, differences, verdicts)
    np.testing.assert_allclose(model.similarity(*sides[::-1]), expected_scores, atol=1e-5)
    assert model.entailment(*sides) == expected_labels
    pearson = np.corrcoef(expected_scores, gold_scores(PAIRS))[0, 1]
    assert model.test_scores["pearson"] == pytest.approx(pearson, abs=1e-4)


def test_a_model_folder_that_fails_half_way_leaves_the_earlier_one(tmp_path):
    folder = shutil.copytree(SHIPPED / "multilingual", tmp_path / "model")
    with pytest.raises(ZeroDivisionError):
        save_model(
            folder, read_manifest(SHIPPED / "general"), [SHIPPED / "general/entailment"], lambda _: 1 / 0
        )
    assert read_manifest(folder).name == "multilingual" and list(tmp_path.iterdir()) == [folder]


@pytest.mark.parametrize("averages", [True, False])
def test_training_brings_a_score_to_its_bound_and_leaves_one_within_its_bounds(averages):
    settings = AlignmentNetworkSettings(learning_rate=0.01, weight_decay=0.0)
    bounds = np.array([[0.2, 0.2], [0.0, 0.9], [0.8, 1.0]])
    start, batches = {"scores": np.full(3, 0.5)}, [bounds] * 400
    weights = train_network(start, batches, lambda own, batch: (own["scores"], batch), settings, averages)
    found = weights["scores"]
    assert found[0] == pytest.approx(0.2, abs=0.01) and found[1] == 0.5 and 0.79 < found[2] <= 1


def test_the_transformer_is_the_best_alpha_above_0_and_its_best_seed():
    scores = {0.0: [0.9, 0.9], 0.3: [0.85, 0.7], 0.5: [0.79, 0.8]}
    records = {
        alpha: {
            seed: {"dev_pearson": score, "device": f"d{seed}", "versions": {}}
            for seed, score in enumerate(own, 1)
        }
        for alpha, own in scores.items()
    }
    choice = choose_run(records)
    assert (choice["alpha"], choice["seed"], choice["device"]) == (0.5, 2, "d2")


def test_only_a_whole_model_replaces_the_shipped_one(tmp_path):
    new, shipped = shutil.copytree(SHIPPED, tmp_path / "new"), tmp_path / "shipped"
    shipped.mkdir()
    (shipped / "old").touch()
    (new / "sick/relatedness.safetensors").rename(tmp_path / "aside")
    with pytest.raises(dlstm.DlstmError, match="damaged"):
        ship(new, shipped)
    assert [file.name for file in shipped.iterdir()] == ["old"]
    (tmp_path / "aside").rename(new / "sick/relatedness.safetensors")
    ship(new, shipped)
    assert read_manifest(shipped / "sick") == read_manifest(SHIPPED / "sick")
