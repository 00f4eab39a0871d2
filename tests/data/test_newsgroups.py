"""scikit-learn's real loader, pointed at a server on loopback."""

import hashlib
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from sklearn.datasets import _twenty_newsgroups as loader

from nameclf import load_dataset
from nameclf.errors import DataError


def test_it_downloads_once_and_says_so_when_it_cannot(tmp_path, monkeypatch):
    for split in ("train", "test"):
        for topic in ("sci.space", "rec.autos"):
            post = tmp_path / "posts" / f"20news-bydate-{split}" / topic / "1"
            post.parent.mkdir(parents=True)
            post.write_text(f"Subject: {topic}\n\nA post for the {split} split.")
    with tarfile.open(tmp_path / "news.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "posts", ".")
    checksum = hashlib.sha256((tmp_path / "news.tar.gz").read_bytes()).hexdigest()

    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/news.tar.gz"
        monkeypatch.setattr(
            loader, "ARCHIVE", loader.ARCHIVE._replace(url=url + ".gone", checksum=checksum)
        )
        with pytest.warns(UserWarning, match="Retry"), pytest.raises(DataError, match="offline"):
            load_dataset("newsgroups")
        monkeypatch.setattr(loader, "ARCHIVE", loader.ARCHIVE._replace(url=url))
        data = load_dataset("newsgroups")
        server.shutdown()
    assert (data.class_counts, len(data.split("test"))) == ({"rec.autos": 2, "sci.space": 2}, 2)
    assert all(label in text for text, label in zip(data.texts, data.labels, strict=True))
    assert load_dataset("newsgroups").texts == data.texts
