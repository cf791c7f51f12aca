"""A published model, from Hugging Face and then from the cache."""

import time

import httpx2
import numpy as np
import pytest
import torch
from programs import lacking

import dlstm

library = pytest.importorskip("sentence_transformers", reason="needs the peers extra")

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
PAIRS = [
    ("A man plays a guitar", "A man is playing a guitar"),
    ("A man plays a guitar", "A man plays a flute"),
]


def test_a_reranker_gives_the_sigmoid_of_its_logits_and_loads_again_without_a_network(monkeypatch):
    try:
        theirs = library.CrossEncoder(RERANKER, device="cpu")
    except OSError:
        lacking("needs a model from Hugging Face")
    assert theirs.predict(PAIRS).min() > 1
    expected = theirs.predict(PAIRS, activation_fn=torch.nn.Sigmoid())

    def scores():
        return dlstm.load(f"hf:{RERANKER}").similarity(*zip(*PAIRS, strict=True))

    def refuse(*_):
        raise httpx2.ConnectError("refused")

    np.testing.assert_allclose(scores(), expected, atol=1e-5)
    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", refuse)
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("It waits to try again"))
    np.testing.assert_allclose(scores(), expected, atol=1e-5)
