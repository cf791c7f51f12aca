import hashlib
import http.server
import json
import subprocess
import threading

import pytest
from toy import ENVIRONMENT

from dlstm.lab.corpora.download import Source, fetch, fetch_all, pinned_sources
from dlstm.lab.folders import creation
from dlstm.support.errors import DlstmError

CONTENT = b"first\tsecond\n" * 100


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/silent":
            self.server.finished.wait(5)
        elif self.path == "/missing" or (self.path == "/flaky" and len(self.server.requests) < 3):
            self.send_error(404 if self.path == "/missing" else 503)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write({"/cut": CONTENT[:50], "/wrong": CONTENT.upper()}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("DLSTM_DATA_MIRROR", raising=False)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.finished = [], threading.Event()
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.finished.set()
        running.shutdown()


def source(server, *routes, path="set/file.txt"):
    urls = [f"http://127.0.0.1:{server.server_port}/{route}" for route in routes]
    return Source(path, hashlib.sha256(CONTENT).hexdigest(), urls)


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


def test_snakemake_ends_with_its_own_status_when_a_corpus_cannot_be_had(server, tmp_path):
    creation.create(tmp_path, {"download.retries": 0})
    manifest = {"sick/SICK_train.txt": {"sha256": "0" * 64, "urls": source(server, "missing").urls}}
    (tmp_path / "src/dlstm/lab/corpora/sources/relatedness.json").write_text(json.dumps(manifest))
    environment = {**ENVIRONMENT, "no_proxy": "127.0.0.1", "DLSTM_DATA_MIRROR": ""}
    ended = subprocess.run(
        ["snakemake", "download", "--cores", "1"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert ended.returncode == 69
