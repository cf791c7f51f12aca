"""The stronger models' own logic, the ablations' changes, and shipping."""

import shutil

import numpy as np
import pytest
import torch
from test_training import random_data
from toy import ROOT

import dlstm
from dlstm.corpora.pairs import distinct_sentences, gold_labels, gold_scores
from dlstm.corpora.semeval import read_sick
from dlstm.lab.workflow.export import seal
from dlstm.lab.workflow.ship import ship
from dlstm.lab.workflow.transformer_runs import choose_run
from dlstm.learning.stacker import Stacker
from dlstm.models.folder import SHIPPED, read_manifest
from dlstm.siamese.ablations import WITHOUT
from dlstm.siamese.dataset import distances
from dlstm.siamese.entailment import parsed_differences
from dlstm.siamese.recipe import Recipe, with_mask
from dlstm.siamese.tuned import calibration
from dlstm.support.params import FineTuningSettings, HeadSettings, VectorSettings, load_params
from dlstm.text.vectors import WordVectors, load_vectors
from dlstm.transformer.labels import vote
from dlstm.transformer.masked import MaskedEncoder, fit_masked

PAIRS = read_sick(ROOT / "src/dlstm/corpora/sample/relatedness/sick/SICK_train.txt")


def test_calibration_undoes_a_distortion_and_keeps_the_ends():
    targets = np.linspace(0, 1, 500)
    curve = calibration(targets**2, targets, 20)
    np.testing.assert_allclose(np.interp(targets**2, *curve), targets, atol=0.02)
    assert np.interp([0, 1], *curve).tolist() == [0, 1]
    assert calibration(targets**2, targets, 0) == [[0, 1], [0, 1]]


@pytest.mark.parametrize("encoder", ["lstm", "gru"])
def test_the_tuned_model_reads_plain_vectors(encoder):
    settings = load_params(ROOT / "params.yaml").tuned.model_copy(
        update={"calibration_bins": 0, "vector_scale": 3.0}
    )
    dev = random_data(2)
    tuned = Recipe(settings=settings, encoder=encoder).fit({"train": random_data(1), "dev": dev}, [1], "cpu")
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

    network.save(tmp_path)
    head.save(tmp_path / "entailment")
    seal(
        tmp_path,
        read_manifest(SHIPPED / "sick").model_copy(
            update={"kind": "transformer", "calibration": ([0, 1], [0, 1])}
        ),
        PAIRS,
    )

    model, sides = dlstm.load(tmp_path), ([pair.first for pair in PAIRS], [pair.second for pair in PAIRS])
    expected_scores, expected_labels = 1 + 4 * verdicts.relatedness, vote(head, differences, verdicts)
    np.testing.assert_allclose(model.similarity(*sides[::-1]), expected_scores, atol=1e-5)
    assert model.entailment(*sides) == expected_labels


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
