"""The download, against a server on loopback."""

import random
import socket
import string
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from nameclf.data.classic import classic
from nameclf.errors import DataError
from tests.data.saving import zipped

LISTS = {f"data/names/{letter}.txt": f"{letter}son\n" for letter in string.ascii_uppercase[:18]}
ARCHIVE = zipped(LISTS).content


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body, length = self.server.answer
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = 0, (200, ARCHIVE, None)
        server.url = f"http://127.0.0.1:{server.server_port}/data.zip"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_it_downloads_once_with_progress(server):
    padding = random.Random(0).randbytes(200_000)
    server.answer = (200, zipped(LISTS | {"data/picture.png": padding}).content, None)
    fractions = []
    assert classic(fractions.append, server.url).texts[:2] == ["Ason", "Bson"]
    assert fractions == sorted(fractions)
    assert 0 < fractions[0] < fractions[-1] == 1
    assert (len(classic(url=server.url)), server.requests) == (18, 1)


def test_a_damaged_cache_is_replaced(server, home):
    classic(url=server.url)
    (cached,) = home.rglob("*.zip")
    cached.write_bytes(ARCHIVE[:100])
    assert (len(classic(url=server.url)), cached.read_bytes()) == (18, ARCHIVE)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, b"", None), "answered 404"),
        ((200, b"<html>Sign in</html>", None), "not the classic set"),
        ((200, zipped({"a.txt": "x", "b.txt": "y"}).content, None), "2 languages"),
        ((200, ARCHIVE[:300], len(ARCHIVE)), "cut short"),
    ],
)
def test_a_bad_download_is_refused_and_not_kept(server, home, answer, cause):
    server.answer = answer
    with pytest.raises(DataError, match=f"{cause}.* upload it"):
        classic(url=server.url)
    assert not list(home.rglob("*.zip"))


def test_offline_it_offers_the_upload(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(DataError, match=r"offline.* upload it"):
            classic(url=f"http://127.0.0.1:{deaf.getsockname()[1]}/data.zip")
