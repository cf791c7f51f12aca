"""The sum over words, its explanation, and the runtime of its encoder."""

import importlib.util
import json
import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import dlstm
from dlstm.explain.explanation import token_points
from dlstm.models.engine import Engine
from dlstm.models.folder import SHIPPED
from dlstm.pretrained.graph import INPUT, Graph
from dlstm.pretrained.hub import fetch
from dlstm.pretrained.judges import nli_labels
from dlstm.pretrained.runtime import Runtime
from dlstm.pretrained.word_states import WINDOW, WordEncoder

PAIRS = [
    ("A man isn't playing his well-known guitar.", "A woman plays a flute!"),
    ("The nurse thanked the tenant", "The tenant thanked the nurse"),
    ("Take 100 mg <b>daily</b>", "Take 1000 mg daily"),
    ("😀", "?"),
]
GERMAN = ("Ein Mann spielt im Garten Gitarre.", "Eine Frau spielt im Garten Flöte.")


@pytest.fixture(scope="module")
def engine(wordwise):
    return Engine("wordwise")


def total(explanation):
    return math.fsum(word["points"] for words in explanation.points for word in words)


@pytest.mark.parametrize("pair", PAIRS)
def test_the_score_is_five_less_the_points_of_words_and_of_chunks(wordwise, pair):
    explanation = wordwise.explain(*pair)
    assert 5 - total(explanation) == explanation.relatedness == wordwise.similarity(*pair)
    assert sum(link["points"] for link in explanation.alignments) == pytest.approx(total(explanation))
    top, first, second, score = (float(word) for word in explanation.sum_line.split() if word[0].isdigit())
    assert top - first - second == pytest.approx(score) == round(explanation.relatedness, 2)


def test_only_words_that_differ_or_change_their_role_cost_points(wordwise):
    def costly(*pair):
        words = wordwise.explain(*pair).points
        return [[(word["word"], word["partner"]) for word in own if word["points"]] for own in words]

    assert costly("Anna owns a red car", "Anna owns a blue car") == [[("red", "blue")], [("blue", "red")]]
    assert costly(*PAIRS[1])[0] == [("nurse", "nurse"), ("tenant", "tenant")]
    assert costly(PAIRS[0][0], PAIRS[0][0]) == [[], []]


@given(
    st.lists(
        st.text(min_size=1, max_size=40).filter(lambda text: text.strip() and "\0" not in text),
        min_size=2,
        max_size=4,
    )
)
def test_neither_the_batch_nor_the_order_changes_a_score(wordwise, engine, texts):
    texts = [*texts, *PAIRS[0]]
    scores = wordwise.similarity_matrix(texts, texts)
    engine.scorer.forget()
    assert engine.scores([(texts[-1], texts[0])], 1)[0] == scores[0, -1]
    assert (scores == scores.T).all() and (scores.diagonal() == 5).all() and scores.min() >= 1


def test_the_end_of_a_long_text_is_read(wordwise):
    start = "The river runs past the old mill and the church. " * 80
    assert wordwise.similarity(f"{start} It is dry.", f"{start} It is flooded.") < 5


def test_a_sentence_is_encoded_once(wordwise, monkeypatch):
    encoded, encode = [], WordEncoder.encode
    monkeypatch.setattr(
        WordEncoder, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts)
    )
    texts = [f"Stall {number} sells plums" for number in range(70)]
    wordwise.similarity_matrix(texts, texts)
    assert len(encoded) == len(texts)


def test_points_need_no_aligner(wordwise, monkeypatch, command):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name, *rest: None if name == "spacy" else find(name, *rest)
    )
    shown = command("explain", *PAIRS[1], "--model", "wordwise").out
    assert "pip install" in shown and "deleting the word" in shown and "Relation" not in shown
    record = json.loads(command("explain", *PAIRS[1], "--model", "wordwise", "--json").out)
    assert record["alignments"] == [] and record["points"] == wordwise.explain(*PAIRS[1]).points
    assert "pip install" in command("explain", *PAIRS[1], "--model", "wordwise", "-o", "a.wa", status=2).err


def test_scoring_imports_nothing_heavy(wordwise):
    code = "import dlstm, sys; dlstm.load('wordwise').entailment('a fox', 'an owl'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "transformers", "spacy", "numba", "dvc", "snakemake"}.isdisjoint(loaded)


def test_one_pair_waits_for_no_library_that_it_does_not_need():
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import dlstm.cli; dlstm.cli.main()"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", code, "score", "a fox", "an owl"], text=True
    ).split()
    assert "entailment" in loaded and {
        "scipy",
        "rich",
        "snowballstemmer",
        "ruamel",
        "huggingface_hub",
    }.isdisjoint(loaded)


def test_without_a_network_the_error_says_what_to_download(tmp_path):
    environment = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    command = [
        sys.executable,
        "-c",
        "from dlstm.cli import main; main()",
        "score",
        "a",
        "b",
        "--model",
        "wordwise",
    ]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert ended.returncode == 2 and "all-MiniLM-L6-v2" in ended.stderr and "download" in ended.stderr


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_encoder_is_refused_even_in_a_cache_without_links(
    wordwise, file, command, tmp_path, monkeypatch
):
    files = fetch(json.loads((SHIPPED / "wordwise/wordwise.json").read_text())["encoder"])
    snapshot = tmp_path.joinpath(*files.weights.parts[-4:-1])
    snapshot.mkdir(parents=True)
    for own in files:
        shutil.copyfile(own, snapshot / own.name)
    with (snapshot / file).open("r+b") as stream:
        stream.seek((snapshot / file).stat().st_size // 8 * 4)
        stream.write(np.float32("nan").tobytes())
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert f"{file} does not match" in command("score", *PAIRS[1], "--model", "wordwise", status=2).err


def test_the_page_shows_the_points_as_text(wordwise, in_browser, tmp_path):
    explanation = wordwise.explain(*PAIRS[2])
    (tmp_path / "page.html").write_text(explanation.to_html())
    shown = in_browser(
        tmp_path / "page.html", "[...document.querySelectorAll('.word b')].map(own => own.textContent)"
    )
    assert -sum(float(own.replace("−", "-")) for own in shown) == pytest.approx(total(explanation), abs=0.05)
    assert "<b>daily" not in explanation.to_html()


def test_multilingual_explains_german_and_gives_no_labels(multilingual, caplog):
    model = multilingual
    explanation = model.explain(*GERMAN)
    assert [word["word"] for word in explanation.points[0] if word["points"]] == ["Ein", "Mann", "Gitarre"]
    assert (
        5 - total(explanation)
        == explanation.relatedness
        < model.similarity(GERMAN[0], "A man plays the guitar in the garden")
    )
    assert not model.has_entailment and not caplog.records


def test_a_model_that_is_no_sum_has_no_points(model):
    assert model.explain(*PAIRS[1]).to_dict()["points"] is None


def test_points_go_to_the_tokens_that_their_words_came_from():
    words = [
        {"word": word, "points": 2.0**at} for at, word in enumerate(["he", "is", "not", "well", "known"])
    ]
    assert token_points(words, ["“", "He", "is", "n't", ",", "well-known", "."]) == [0, 1, 2, 4, 0, 24, 0]


def test_the_graph_gives_the_states_of_transformers(tiny_encoder):
    runtime, pieces = Runtime(tiny_encoder), [[2, 7, 9, 11, 3], [2, 8, 3]]
    reference = transformers.AutoModel.from_pretrained(tiny_encoder).eval()
    for own, states in zip(pieces, runtime.apply(pieces, lambda _, states: states[:, 0]), strict=True):
        expected = reference(torch.tensor([own])).last_hidden_state[0].detach().numpy()
        np.testing.assert_allclose(states, expected, atol=0.02)


def test_windows_hold_every_piece_once(tiny_encoder):
    encoder = WordEncoder(tiny_encoder, [1])
    words = [[7] * size for size in (3, 1, 90, 2, 30, 5)]
    windows = encoder.marked(words)
    assert sum(len(window) - 2 for window in windows) == 131
    assert max(map(len, windows)) <= min(WINDOW, encoder.runtime.longest)
    assert len(encoder.encode([words])[0].directions) == len(words)


@pytest.mark.parametrize("signed", [False, None])
def test_the_products_of_bytes_are_those_of_whole_numbers(signed):
    draw = np.random.default_rng(0)
    # Extreme values, which overflow where a processor adds two products in 16 bits.
    states, matrix = draw.choice([-127, 127, 126, 3], (2, 5, 64)), draw.choice([-127, 127, 100], (9, 64))
    graph = Graph(signed)
    session = graph.session([graph.product(INPUT, matrix.astype(np.float32))])
    np.testing.assert_allclose(
        session.run(None, {INPUT: states.astype(np.float32)})[0], states @ matrix.T, rtol=1e-5
    )


def test_search_finds_its_candidates_by_the_vectors_of_the_encoder_as_it_came(engine):
    library = pytest.importorskip("sentence_transformers", reason="needs the extensions extra")
    texts = ["my card has not arrived", "a dog runs along the beach"]
    name, revision = json.loads((SHIPPED / "wordwise/wordwise.json").read_text())["encoder"].split("@")
    expected = library.SentenceTransformer(name, revision=revision, device="cpu").encode(texts)
    assert (engine.positions(texts) * expected).sum(1).min() > 0.99


def test_accurate_has_the_scores_and_points_of_wordwise_and_labels_that_take_knowledge(wordwise):
    accurate, firsts = dlstm.load("accurate"), ["A surgeon is repairing a kayak"] * 3
    seconds = ["A doctor is fixing a boat", "A surgeon is asleep beside a kayak", "Prices rose in March"]
    assert accurate.entailment(firsts, seconds) == ["ENTAILMENT", "CONTRADICTION", "NEUTRAL"]
    assert accurate.similarity(firsts, seconds).tolist() == wordwise.similarity(firsts, seconds).tolist()
    assert accurate.explain(*PAIRS[0]).points == wordwise.explain(*PAIRS[0]).points


def test_the_scores_of_accurate_need_no_nli_model(wordwise, monkeypatch):
    monkeypatch.setattr("dlstm.models.wordwise.scorer.load_judge", lambda *_: pytest.fail("It was loaded"))
    assert dlstm.load("accurate").similarity(*PAIRS[1]) < 5


def test_a_contradiction_between_unlike_sentences_is_neutral():
    contradiction, entailment = np.log([0.8, 0.1, 0.1]), np.log([0.1, 0.8, 0.1])
    found = nli_labels(np.array([contradiction, contradiction, entailment]), np.array([0.2, 0.7, 0.2]), 0.5)
    assert found == ["NEUTRAL", "CONTRADICTION", "ENTAILMENT"]


def test_the_engine_gives_labels_alone(engine):
    pairs = [
        ("A man is playing a red guitar", "A man is playing a guitar"),
        ("A cat sleeps", "No cat sleeps"),
    ]
    assert engine.labels(pairs) == ["ENTAILMENT", "CONTRADICTION"]
