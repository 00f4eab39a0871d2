"""Ken Lang's 20 Newsgroups, in Jason Rennie's split by date, downloaded once."""

import hashlib
import io
import tarfile
from dataclasses import replace
from pathlib import PurePosixPath

import pandas as pd

from nameclf.data.builtin.downloads import Watch, downloaded
from nameclf.data.dataset import Dataset
from nameclf.data.read.pipeline import read_table, to_dataset
from nameclf.errors import DataError

# The copy that scikit-learn's loader fetches. That loader has no time-out, and takes no lock.
URL = "https://ndownloader.figshare.com/files/5975967"
SHA256 = "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610"


def newsgroups(watch: Watch = lambda _: None) -> Dataset:
    return downloaded(URL, "20news-bydate.tar.gz", _read, watch, "You can upload your own texts.")


def _read(content: bytes) -> Dataset:
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise DataError("its checksum is wrong.")
    posts = []
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:
            if post := archive.extractfile(member):
                *_, part, group, _ = PurePosixPath(
                    member.name
                ).parts  # 20news-bydate-test/sci.med/1
                posts.append((post.read().decode("latin-1"), group, part.rpartition("-")[2]))
    table = pd.DataFrame(posts, columns=["text", "label", "split"])
    return replace(to_dataset(read_table(table.sample(frac=1, random_state=0))), name="newsgroups")
