"""Similar rows, neighbours, search and the index."""

import itertools
import random

import numpy as np
import pytest
from scenes import SCENES
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer

import dlstm
from dlstm.lists import neighbours
from dlstm.lists.index_folder import FILE
from dlstm.lists.shared_words import SharedWords, count
from dlstm.lists.telling_apart import differ_in_codes
from dlstm.models.general.scorer import GeneralScorer


def test_no_kept_row_duplicates_another_and_each_dropped_row_fits_its_own(model):
    texts = random.Random(0).sample(SCENES, len(SCENES))
    scores, groups = model.similarity_matrix(texts, texts), model.duplicates(texts, 4)

    def fits(one, two):
        labels = model.entailment([texts[one], texts[two]], [texts[two], texts[one]])
        return scores[one, two] >= 4 and "CONTRADICTION" not in labels

    assert len(groups) > 10 and all(fits(kept, row) and kept < row for kept, *rest in groups for row in rest)
    kept = sorted(set(range(len(texts))).difference(*(group[1:] for group in groups)))
    assert not any(fits(*pair) for pair in itertools.combinations(kept, 2) if scores[pair] >= 4)


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("Order 120394 has left", "Order 120395 has left", True),
        ("Ticket AB-7 is shut", "Ticket AC-7 is shut", True),
        ("It is -5 outside", "It is 5 outside", True),
        ("Move 5 to 10", "Move 10 to 5", True),
        ("Use code QWERT", "Use code QWERZ", True),
        ("Mail ann@example.org", "Mail anna@example.org", True),
        ("I have three cats", "I have four cats", True),
        ("Move $5 to $10", "Move $10 to $5", True),
        ("Bolts of size m8", "Bolts of size k8", True),
        ("A stick of 64GB, pack of 3", "A pack of 3 sticks of 64 GB", False),
        ("She owns twenty-one goats", "She has 21 goats", False),
        ("It took two weeks", "That took 2 weeks.", False),
        ("It costs 1,200", "The price is 1200", False),
        ("My PIN is blocked", "I blocked my pin", False),
    ],
)
def test_numbers_and_codes_keep_texts_apart(first, second, differ):
    assert differ_in_codes(first, second) == differ


@pytest.mark.parametrize(
    "frame",
    [
        "Good morning to all of you. {}. I look forward to your reply, and thank you for all your trouble. Yours, Kim",
        "Dear people of the help desk,\n{}\nWith the very best wishes from the whole of our little office",
    ],
)
def test_a_shared_greeting_makes_no_duplicates(model, frame):
    requests = ["The lamp is broken", "I moved house", "My bill is wrong", "The lamp is now broken"]
    assert model.duplicates(map(frame.format, requests), 4) == model.duplicates(requests, 4) == [[0, 3]]


@pytest.mark.parametrize(("most", "least_recall"), [(5000, 0.99), (300, 0.95)], ids=["all", "cells"])
def test_the_neighbours_are_scipys(monkeypatch, most, least_recall):
    draw = np.random.default_rng(0)
    vectors = draw.normal(size=(3000, 32))
    vectors = np.vstack([vectors[:200] + 0.5 * draw.normal(size=(200, 32)), vectors]).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = 1 - cdist(vectors[:200], vectors[200:], "cosine")
    monkeypatch.setattr(neighbours, "MOST_COMPARED", most)
    known = neighbours.Neighbours(3000, 32)
    for keys in np.array_split(np.arange(200, 3200), 17):
        known.add(keys, vectors[keys])
    keys, found = known.nearest(vectors[:200], 3, 0.5)
    assert (keys[:, 0] == cosines.argmax(1) + 200).mean() >= least_recall
    rows, ranks = np.nonzero(keys != neighbours.NONE)
    np.testing.assert_allclose(found[rows, ranks], cosines[rows, keys[rows, ranks] - 200], atol=0.01)
    assert found[rows, ranks].min() >= 0.5 and len(rows) < keys.size


@pytest.mark.parametrize(("size", "wanted"), [(1003, 7), (9, 9), (40, 33)])
def test_the_best_columns_are_those_of_a_full_sort(size, wanted):
    values = np.random.default_rng(0).normal(size=(9, size))
    np.testing.assert_array_equal(neighbours.best_columns(values, wanted), (-values).argsort(1)[:, :wanted])


def test_shared_words_are_scikit_learns_tfidf():
    texts = [text.lower() for text in SCENES[::7]]
    vectorizers = [
        TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+"),
        TfidfVectorizer(
            sublinear_tf=True,
            analyzer=lambda text: [
                f" {word} "[at : at + size]
                for word in text.split()
                for size in (3, 4)
                for at in range(len(word) + 3 - size)
            ],
        ),
    ]
    expected = sum((own @ own.T).toarray() for own in (each.fit_transform(texts) for each in vectorizers)) / 2
    np.testing.assert_allclose(SharedWords(count(texts)).cosines(texts), expected, atol=1e-5)


def test_a_hits_score_is_the_pairs_similarity(model):
    scores = model.similarity_matrix(["A man runs"], SCENES)[0]
    assert all(hit.score == pytest.approx(scores[hit.index]) for hit in model.search("A man runs", SCENES))


def test_an_index_is_saved_and_added_to(model, tmp_path):
    index = model.index([])
    index.add(SCENES[:50])
    index.save(tmp_path / "index")
    index = model.load_index(tmp_path / "index")
    index.add(SCENES[50:])
    assert len(index) == len(SCENES)
    assert index.search(["A puppy naps", "?"]) == model.search(["A puppy naps", "?"], SCENES)


def test_an_index_of_another_model_is_encoded_again(model, sick, tmp_path, caplog):
    model.index(SCENES).save(tmp_path)
    assert sick.load_index(tmp_path).search("A man runs") == sick.search("A man runs", SCENES)
    assert "another model, general" in caplog.text


def test_an_index_is_encoded_again_if_the_same_files_now_give_other_vectors(
    model, tmp_path, monkeypatch, caplog
):
    with monkeypatch.context() as earlier:
        positions = GeneralScorer.positions
        earlier.setattr(GeneralScorer, "positions", lambda *arguments: positions(*arguments)[:, ::-1])
        model.index(SCENES).save(tmp_path)
    assert model.load_index(tmp_path).search("A man runs") == model.search("A man runs", SCENES)
    assert "another version of general" in caplog.text


def test_a_damaged_index_is_refused(model, tmp_path):
    model.index(SCENES).save(tmp_path)
    whole = (tmp_path / FILE).read_bytes()
    for damaged, message in (
        (whole[:-9], "damaged"),
        (whole[:-9] + bytes(9), "damaged"),
        (whole.replace(b'index_version\\": 2', b'index_version\\": 3'), "Upgrade"),
    ):
        (tmp_path / FILE).write_bytes(damaged)
        with pytest.raises(dlstm.DlstmError, match=message):
            model.load_index(tmp_path)
