import hashlib

import pytest
from corpus_server import CONTENT, source
from corpus_server import running_server as running_server

from dlstm.lab.corpora.download import fetch, fetch_all, pinned_sources
from dlstm.support.errors import DlstmError


@pytest.mark.parametrize("first", ["cut", "wrong", "missing", "silent"])
def test_the_second_source_stands_in(server, tmp_path, first):
    fetch(source(server, first, "good"), tmp_path, None, timeout=0.5, retries=0)
    assert (tmp_path / "set/file.txt").read_bytes() == CONTENT


def test_a_passing_failure_is_retried_and_a_missing_file_is_not(server, tmp_path):
    fetch(source(server, "missing", "flaky"), tmp_path, None, timeout=5, retries=2, pause=0)
    assert server.requests == ["/missing", "/flaky", "/flaky"]


@pytest.mark.parametrize("route", ["cut", "wrong"])
def test_a_bad_file_is_never_kept(server, tmp_path, route):
    with pytest.raises(DlstmError, match=r"(?s)could not be had.*DLSTM_DATA_MIRROR"):
        fetch_all([source(server, "good", path="other.txt"), source(server, route)], tmp_path / "raw", 5, 0)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("mirrored", "requests"), [(CONTENT, []), (b"tampered", ["/good"])], ids=["right", "wrong"]
)
def test_the_mirror_comes_first_and_is_checked(server, tmp_path, monkeypatch, mirrored, requests):
    (tmp_path / "mirror/set").mkdir(parents=True)
    (tmp_path / "mirror/set/file.txt").write_bytes(mirrored)
    monkeypatch.setenv("DLSTM_DATA_MIRROR", str(tmp_path / "mirror"))
    fetch_all([source(server, "good")], tmp_path / "raw", 5, 0)
    assert (tmp_path / "raw/set/file.txt").read_bytes() == CONTENT
    assert server.requests == requests


@pytest.mark.parametrize("manifest", ["relatedness", "ists", "general"])
def test_pinned_checksums_fit_the_mirror(mirror, manifest):
    sources = pinned_sources(manifest, [""])
    assert len(sources) > 30
    for pinned in sources:
        assert hashlib.sha256((mirror / pinned.path).read_bytes()).hexdigest() == pinned.sha256


def test_an_endless_answer_is_cut_off(server, tmp_path, monkeypatch):
    monkeypatch.setattr("dlstm.lab.corpora.download.MAX_BYTES", 100)
    with pytest.raises(DlstmError, match="goes on past 100 bytes"):
        fetch(source(server, "good"), tmp_path, None, timeout=5, retries=0)
