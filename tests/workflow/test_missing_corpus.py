"""A corpus that cannot be had."""

import hashlib
import http.server
import json
import subprocess
import threading

import pytest
from toy import ENVIRONMENT

from dlstm.lab.corpora.download import Source
from dlstm.lab.folders import creation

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


def test_snakemake_ends_with_its_own_status_when_a_corpus_cannot_be_had(server, tmp_path):
    creation.create(tmp_path, {"download.retries": 0})
    manifest = {"sick/SICK_train.txt": {"sha256": "0" * 64, "urls": source(server, "missing").urls}}
    (tmp_path / "src/dlstm/lab/corpora/sources/relatedness.json").write_text(json.dumps(manifest))
    environment = {**ENVIRONMENT, "no_proxy": "127.0.0.1", "DLSTM_DATA_MIRROR": ""}
    ended = subprocess.run(
        ["snakemake", "download", "--cores", "1"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert ended.returncode == 69
