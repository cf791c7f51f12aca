"""Downloads from a stand-in for the Hub: damaged, gated, and cached without a network."""

import hashlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import httpx2
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import dlstm
from dlstm.pretrained.frozen import NliModel, SentenceEncoder
from dlstm.pretrained.judges import QuantisedEncoder, QuantisedJudge
from dlstm.support.errors import DlstmError

library = pytest.importorskip("sentence_transformers", reason="needs the peers extra")

NAME, COMMIT, WEIGHTS = "someone/model", "c" * 40, "model.safetensors"
PAIR = ("a man is playing", "a woman is slicing an onion")
USES = {
    "ONNX encoder": lambda name: QuantisedEncoder(name).vectors(PAIR),
    "ONNX judge": lambda name: QuantisedJudge(name).log_probabilities([PAIR]),
    "torch encoder": lambda name: SentenceEncoder(name, "cpu").vectors(PAIR),
    "torch judge": lambda name: NliModel(name, "cpu").log_probabilities([PAIR]),
    "hf": lambda name: dlstm.load(f"hf:{name}").similarity(*PAIR),
}
each_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


def checksum(file):
    """As the Hub gives them: the SHA-256 of weights, and Git's of the rest."""
    if file.suffix == ".safetensors":
        return hashlib.sha256(file.read_bytes()).hexdigest()
    return subprocess.check_output(["git", "hash-object", file], text=True).strip()


@pytest.fixture
def hub(tiny_encoder, tmp_path, monkeypatch):
    """It has one model, under any name. `refusal` is an exception, or a status and an error code."""
    folder = shutil.copytree(tiny_encoder, tmp_path / "published")
    state = SimpleNamespace(folder=folder, refusal=None, in_transit=lambda _, content: content)
    state.snapshot = tmp_path / f"cache/models--someone--model/snapshots/{COMMIT}"

    def answer(_, request):
        file = folder / request.url.path.partition("/resolve/")[2].partition("/")[2]
        status, headers, body = 404, {"X-Error-Code": "EntryNotFound"}, b""
        if isinstance(state.refusal, Exception):
            raise state.refusal
        if state.refusal:
            status, headers["X-Error-Code"] = state.refusal
        elif file.is_file():
            status, headers = 200, {"ETag": f'"{checksum(file)}"'}
            body = state.in_transit(file.name, file.read_bytes())
        elif request.url.path.startswith("/api/"):
            found = [] if "/tree/" in request.url.path else {"id": NAME, "sha": COMMIT}
            status, headers, body = 200, {}, json.dumps(found).encode()
        return httpx2.Response(status, headers={**headers, "X-Repo-Commit": COMMIT}, content=body)

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("It waits to try again"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return state


def with_a_changed_byte(content):
    """In weights, it is the lowest of a number."""
    return content[:-4] + bytes([content[-4] ^ 1]) + content[-3:]


DAMAGE = {
    "cut weights": (WEIGHTS, lambda content: content[:-100]),
    "changed weights": (WEIGHTS, with_a_changed_byte),
    "changed tokenizer": ("tokenizer.json", lambda content: content.replace(b'"is"', b'"si"')),
    "changed config": ("config.json", lambda content: content.replace(b"1e-12", b"1e-01")),
    "empty config": ("config.json", lambda _: b""),
}


@each_use
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_that_is_damaged_in_the_cache_is_refused(hub, use, damage):
    file, change = DAMAGE[damage]
    use(NAME)
    (hub.snapshot / file).write_bytes(change((hub.snapshot / file).read_bytes()))
    hub.refusal = 503, ""
    for name in (NAME, f"{NAME}@{COMMIT}", hub.snapshot):
        with pytest.raises(
            DlstmError, match=f"is damaged.*hf download {NAME} {file} --revision {COMMIT} --force"
        ):
            use(name)


@each_use
def test_a_file_that_is_damaged_on_its_way_is_refused_and_the_advice_works(hub, use):
    import huggingface_hub

    hub.in_transit = lambda file, content: with_a_changed_byte(content) if file == WEIGHTS else content
    with pytest.raises(DlstmError, match="is damaged"):
        use(NAME)
    hub.in_transit = lambda _, content: content
    huggingface_hub.hf_hub_download(NAME, WEIGHTS, revision=COMMIT, force_download=True)
    np.testing.assert_array_equal(use(NAME), use(hub.folder))


def test_a_model_that_the_library_would_seek_under_another_name_and_in_another_cache_is_checked_too(
    hub, monkeypatch, tmp_path
):
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path / "elsewhere"))
    hub.in_transit = lambda file, content: with_a_changed_byte(content) if file == WEIGHTS else content
    with pytest.raises(DlstmError, match="sentence-transformers/model is damaged"):
        dlstm.load("hf:model")


def test_a_cache_that_was_copied_with_its_links_followed_is_checked_too(hub):
    QuantisedEncoder(NAME)
    content = (file := hub.snapshot / WEIGHTS).read_bytes()
    file.unlink()
    file.write_bytes(content)
    QuantisedEncoder(NAME)
    file.write_bytes(with_a_changed_byte(content))
    with pytest.raises(DlstmError, match="is damaged"):
        QuantisedEncoder(NAME)


def test_a_large_file_is_hashed_once_and_again_after_a_change_that_keeps_its_size_and_time(hub, monkeypatch):
    save_file({**load_file(hub.folder / WEIGHTS), "unused": np.zeros(500_000)}, hub.folder / WEIGHTS)
    hashed, digest = [], hashlib.file_digest
    monkeypatch.setattr(
        hashlib, "file_digest", lambda file, how: hashed.append(Path(file.name).name) or digest(file, how)
    )
    for _ in range(2):
        QuantisedEncoder(NAME)
    assert hashed.count(WEIGHTS) == 1
    before = (file := hub.snapshot / WEIGHTS).stat()
    file.write_bytes(with_a_changed_byte(file.read_bytes()))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(DlstmError, match="is damaged"):
        QuantisedEncoder(NAME)


@each_use
@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("embeddings.word_embeddings", np.nan),
        ("encoder.layer.0.output.dense", np.inf),
        ("encoder.layer.0.output.dense", 3e38),  # which overflows
    ],
)
def test_a_folder_whose_numbers_are_not_finite_is_refused(tiny_encoder, tmp_path, use, part, value):
    folder = shutil.copytree(tiny_encoder, tmp_path / "folder")
    weights = load_file(folder / WEIGHTS)
    weights[f"bert.{part}.weight"][:, :20] = value
    weights["bert.encoder.layer.0.intermediate.dense.bias"] += 1
    save_file(weights, folder / WEIGHTS, {"format": "pt"})
    with pytest.raises(DlstmError, match="not all finite"):
        use(folder)


@each_use
def test_a_gated_model_says_how_to_log_in(hub, use):
    hub.refusal = 401, "GatedRepo"
    with pytest.raises(DlstmError, match="hf auth login") as refusal:
        use(NAME)
    assert "connect to the internet" not in str(refusal.value)


@each_use
@pytest.mark.parametrize(
    "refusal", [(503, ""), httpx2.ConnectError("refused"), httpx2.ConnectTimeout("late")]
)
def test_a_cached_model_does_not_wait_for_a_hub_that_is_down(hub, use, refusal):
    expected = use(NAME)
    shutil.rmtree(
        hub.snapshot.parents[1] / ".no_exist", ignore_errors=True
    )  # another program has filled the cache
    hub.refusal = refusal
    np.testing.assert_array_equal(use(NAME), expected)
