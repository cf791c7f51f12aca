"""gensim's own downloader, against a server on loopback."""

import gzip
import hashlib
import json
import multiprocessing
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gensim.downloader
import pytest

from dlstm.support.errors import DlstmError
from dlstm.text import vectors
from dlstm.text.settings import VectorSettings

TABLE = gzip.compress(b"owl 1 2\n")
ENTRY = {"file_name": "tiny.gz", "parts": 1, "checksum": hashlib.md5(TABLE).hexdigest()}
FILES = {
    "/list.json": json.dumps({"corpora": {}, "models": {"tiny": ENTRY}}).encode(),
    "/tiny/__init__.py": b"",
    "/tiny/tiny.gz": TABLE,
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(".gz"):
            self.server.downloads += 1
            self.server.before_download()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(FILES[self.path])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.downloads, server.before_download = 0, lambda: None
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(gensim.downloader, "BASE_DIR", str(tmp_path / "gensim-data"))
        monkeypatch.setattr(gensim.downloader, "DOWNLOAD_BASE_URL", url)
        monkeypatch.setattr(gensim.downloader._load_info, "__defaults__", (f"{url}/list.json", "utf-8"))
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def owl(name="tiny"):
    return vectors.load_vectors(VectorSettings(source="gensim", name=name, length=None), ["owl"])[
        "owl"
    ].tolist()


def test_two_stages_share_one_download_though_flock_does_not_reach_between_them(server, monkeypatch):
    monkeypatch.setattr("fcntl.flock", lambda *_: None)  # as between the nodes of many clusters
    rival = threading.Event()
    # The first download stays open long enough for a second to start, if nothing prevents that.
    server.before_download = lambda: rival.wait(0.5) if server.downloads == 1 else rival.set()
    with ThreadPoolExecutor(2) as stages:
        assert list(stages.map(owl, ["tiny", "tiny"])) == [[1, 2], [1, 2]]
    assert server.downloads == 1


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_download_does_not_block_the_next(server, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "LEASE_SECONDS", 0.5)
    stage = multiprocessing.get_context("fork").Process(target=owl)
    server.before_download = lambda: stage.kill() if server.downloads == 1 else None
    stage.start()
    stage.join()
    assert stage.exitcode == -9
    (tmp_path / "gensim-data/tiny_tmp").mkdir()  # what a kill during gensim's last step leaves
    assert owl() == [1, 2]


def test_a_finished_download_needs_no_network(server, monkeypatch):
    owl()
    monkeypatch.delattr(gensim.downloader, "urlopen")
    assert owl() == [1, 2]


def test_an_unknown_name_is_explained(server):
    with pytest.raises(DlstmError, match="could not download 'other'"):
        owl("other")
