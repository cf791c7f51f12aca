"""Other people's models score as sentence-transformers does, within their range, and with their prompts."""

import csv
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from toy import SAMPLE

import dlstm
from dlstm.lab.corpora.semeval import read_sick

library = pytest.importorskip("sentence_transformers", reason="needs the peers extra")
transformers = pytest.importorskip("transformers")

PAIRS = read_sick(SAMPLE / "relatedness/sick/SICK_train.txt")  # whose words the tiny encoder knows
TEXTS = list(dict.fromkeys(pair.first for pair in PAIRS))[:4]
OTHERS = TEXTS[::-1]
PROMPTS = {"query": "the woman is ", "document": "a dog is not "}


@pytest.fixture
def embedder(tiny_encoder, tmp_path):
    def saved(dtype=torch.float32, **options):
        model = library.SentenceTransformer(str(tiny_encoder), device="cpu", **options)
        model.to(dtype).save(str(tmp_path / "embedder"), create_model_card=False)
        return model.float(), tmp_path / "embedder"

    return saved


@pytest.fixture
def cross_encoder(tiny_encoder, tmp_path):
    def saved(activation):
        torch.manual_seed(0)
        config = transformers.AutoConfig.from_pretrained(tiny_encoder, num_labels=1, initializer_range=0.5)
        config.sentence_transformers = {"activation_fn": f"torch.nn.modules.{activation}"}
        transformers.BertForSequenceClassification(config).save_pretrained(tmp_path / "cross")
        transformers.AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path / "cross")
        return library.CrossEncoder(str(tmp_path / "cross"), device="cpu"), tmp_path / "cross"

    return saved


@pytest.mark.parametrize(
    ("activation", "bounded", "score_range"),
    [
        ("linear.Identity", "Sigmoid", (0, 1)),
        ("activation.Sigmoid", "Sigmoid", (0, 1)),
        ("activation.Tanh", "Tanh", (-1, 1)),
    ],
)
def test_a_cross_encoder_scores_within_its_range(cross_encoder, activation, bounded, score_range):
    theirs, folder = cross_encoder(activation)
    pairs, ours = list(zip(TEXTS, OTHERS, strict=True)), dlstm.load(folder)
    assert np.abs(theirs.predict(pairs, activation_fn=torch.nn.Identity())).max() > 1
    expected = theirs.predict(pairs, activation_fn=getattr(torch.nn, bounded)())
    np.testing.assert_allclose(ours.similarity(TEXTS, OTHERS), expected, atol=1e-5)
    assert ours.score_range == score_range


@pytest.mark.parametrize("similarity", ["cosine", "dot", "euclidean", "manhattan"])
def test_an_embedding_model_scores_the_cosine_and_says_if_that_is_not_its_own(embedder, similarity, caplog):
    theirs, folder = embedder(similarity_fn_name=similarity)
    with caplog.at_level("INFO", "dlstm"):
        found = dlstm.load(folder).similarity_matrix(TEXTS, TEXTS)
    np.testing.assert_allclose(found, library.util.cos_sim(*[theirs.encode(TEXTS)] * 2), atol=1e-5)
    assert found.max() <= 1
    assert (f"in place of this model's {similarity}" in caplog.text) == (similarity != "cosine")


def test_weights_in_bfloat16_are_run_in_float32(embedder):
    theirs, folder = embedder(torch.bfloat16)
    np.testing.assert_allclose(dlstm.load(folder).encode(TEXTS), theirs.encode(TEXTS), atol=1e-5)


@pytest.mark.parametrize("prompts", [PROMPTS, {"query": PROMPTS["query"]}, {"document": PROMPTS["document"]}])
def test_search_uses_the_prompts_and_similarity_does_not(embedder, prompts, tmp_path):
    theirs, folder = embedder(prompts=prompts)
    ours = dlstm.load(folder)
    plain = theirs.similarity(theirs.encode(TEXTS), theirs.encode(TEXTS))
    prompted = theirs.similarity(theirs.encode_query(TEXTS), theirs.encode_document(TEXTS))
    assert (plain - prompted).abs().max() > 0.01
    np.testing.assert_allclose(ours.similarity_matrix(TEXTS, TEXTS), plain, atol=1e-5)
    ours.index(TEXTS).save(tmp_path / "index")
    for found in (ours.search(TEXTS, TEXTS), dlstm.load(folder).load_index(tmp_path / "index").search(TEXTS)):
        np.testing.assert_allclose(
            [[hit.score for hit in sorted(hits)] for hits in found], prompted, atol=1e-5
        )


def test_an_index_holds_the_vectors_of_documents_and_an_older_one_is_encoded_again(embedder, command):
    Path("list.txt").write_text("\n".join(TEXTS))
    search = ["search", "a man", "--input", "list.txt", "--index", "index", "--output", "hits.csv"]
    command(*search, "--model", str(embedder()[1]))
    theirs, folder = embedder(prompts=PROMPTS)
    assert "encoded again" in command(*search, "--model", str(folder)).err
    documents = theirs.encode_document(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(load_file("index/index.safetensors")["vectors"], documents, atol=1e-3)
    scores = [float(row["score"]) for row in csv.DictReader(Path("hits.csv").read_text().splitlines())]
    expected = documents @ theirs.encode_query("a man", normalize_embeddings=True)
    np.testing.assert_allclose(sorted(scores), sorted(expected), atol=1e-5)


@pytest.mark.parametrize(("kind", "room"), [("text", 38), ("query", 35), ("pair", 36)])
def test_cut_text_is_reported_once_and_text_that_just_fits_is_not(
    kind, room, embedder, cross_encoder, caplog
):
    """The model has 40 positions. The marks, the prompt and the other text take some."""
    model = dlstm.load((cross_encoder("linear.Identity") if kind == "pair" else embedder(prompts=PROMPTS))[1])

    def reports(words):
        text = " ".join(["man"] * words)
        model.search(text, ["dog"]) if kind == "query" else model.similarity(text, "dog")
        return caplog.text.count("reads 40 pieces at most")

    assert [reports(words) for words in (room, room + 1, room + 2)] == [0, 1, 1]
