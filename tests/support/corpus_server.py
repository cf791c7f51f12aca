"""A server of one small corpus file, with the faults that real ones have."""

import hashlib
import http.server
import threading

import pytest

from dlstm.lab.corpora.download import Source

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


@pytest.fixture(name="server")
def running_server(monkeypatch):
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
