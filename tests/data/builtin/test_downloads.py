"""Both downloads, against a server on loopback."""

import hashlib
import io
import random
import socket
import ssl
import string
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace

import pytest
import trustme

from nameclf import load_dataset
from nameclf.data.builtin import classic, downloads, newsgroups
from nameclf.errors import DataError
from tests.data.saving import zipped

PADDING = random.Random(0).randbytes(200_000)
LISTS = {f"data/names/{letter}.txt": f"{letter}son\n" for letter in string.ascii_uppercase[:18]}


def posts():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for split in ("train", "test"):
            for topic in ("sci.space", "rec.autos"):
                post = f"Subject: {topic}\n\nCafé {split} {PADDING.hex()}.".encode("latin-1")
                member = tarfile.TarInfo(f"20news-bydate-{split}/{topic}/1")
                member.size = len(post)
                archive.addfile(member, io.BytesIO(post))
    return content.getvalue()


SETS = {
    "classic": SimpleNamespace(
        fetch=classic.classic, module=classic, rows=18,
        content=zipped(LISTS | {"data/picture.png": PADDING}).content,
    ),
    "newsgroups": SimpleNamespace(fetch=newsgroups.newsgroups, module=newsgroups, rows=4, content=posts()),
}  # fmt: skip


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        time.sleep(server.delay)
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(server.body)))
        self.end_headers()
        self.wfile.write(server.body[: server.sent])
        if server.hangs:
            server.over.wait(30)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    wanted = SETS[request.param]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(
            wanted=wanted, body=wanted.content, status=200, sent=None, hangs=False, delay=0,
            requests=0, over=Event(),
        )  # fmt: skip
        monkeypatch.setattr(wanted.module, "URL", f"http://127.0.0.1:{server.server_port}/data")
        monkeypatch.setattr(newsgroups, "SHA256", hashlib.sha256(wanted.content).hexdigest())
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


both = pytest.mark.parametrize("server", SETS, indirect=True)


def kept(home):
    return [path for path in (home / "downloads").iterdir() if path.suffix != ".lock"]


@both
def test_it_downloads_once_with_progress(server):
    fractions = []
    assert len(server.wanted.fetch(fractions.append)) == server.wanted.rows
    assert fractions == sorted(fractions)
    assert 0 < fractions[0] < fractions[-1] == 1
    assert (len(server.wanted.fetch()), server.requests) == (server.wanted.rows, 1)


@pytest.mark.parametrize("server", ["classic"], indirect=True)
def test_the_classic_set_has_a_class_per_file(server):
    assert load_dataset("classic").texts[:2] == ["Ason", "Bson"]
    (downloads.folder("downloads") / "classic.zip").unlink()
    server.body = zipped({"a.txt": "x", "b.txt": "y"}).content
    with pytest.raises(DataError, match="2 languages"):
        load_dataset("classic")


@pytest.mark.parametrize("server", ["newsgroups"], indirect=True)
def test_posts_keep_their_topic_and_split(server):
    data = load_dataset("newsgroups")
    assert (data.class_counts, len(data.split("test"))) == ({"rec.autos": 2, "sci.space": 2}, 2)
    for row in data.rows.itertuples():
        assert row.text.startswith(f"Subject: {row.label}\n\nCafé {row.split}")


@both
def test_a_damaged_cache_is_replaced(server, home):
    server.wanted.fetch()
    (cached,) = kept(home)
    cached.write_bytes(server.body[:100])
    assert (len(server.wanted.fetch()), cached.read_bytes()) == (server.wanted.rows, server.body)


@both
def test_two_at_once_share_one_download(server):
    server.delay = 0.3
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: server.wanted.fetch(), range(2))
    assert (first.texts, server.requests) == (second.texts, 1)


@both
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 403}, "answered 403"),
        ({"body": b"<html>Sign in</html>"}, "The download is not"),
        ({"sent": 300}, "cut short"),
        ({"sent": 300, "hangs": True}, "nothing came for 0.2 seconds"),
        ({"delay": 1, "sent": 0}, "nothing came for 0.2 seconds"),
    ],
)
def test_a_bad_download_is_refused_and_not_kept(server, home, fault, cause, monkeypatch):
    vars(server).update(fault)
    monkeypatch.setattr(downloads, "PATIENCE", 0.2 if "nothing" in cause else 20)
    with pytest.raises(DataError, match=f"{cause}.* upload"):
        server.wanted.fetch()
    assert kept(home) == []


@both
def test_offline_it_offers_the_upload(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(
            server.wanted.module, "URL", f"http://127.0.0.1:{deaf.getsockname()[1]}"
        )
        with pytest.raises(DataError, match=r"offline.* upload"):
            server.wanted.fetch()


@both
def test_an_untrusted_certificate_is_not_called_being_offline(server, monkeypatch):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    plain = server.get_request
    server.get_request = lambda: (context.wrap_socket(plain()[0], server_side=True), None)
    monkeypatch.setattr(server.wanted.module, "URL", f"https://127.0.0.1:{server.server_port}")
    with pytest.raises(DataError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
        server.wanted.fetch()
