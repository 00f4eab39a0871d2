"""The PyTorch tutorial's surnames in 18 languages (by Sean Robertson), downloaded once."""

import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException

from nameclf.data import limits
from nameclf.data.dataset import Dataset
from nameclf.data.files import Upload
from nameclf.data.labelling import to_dataset
from nameclf.data.reader import Source, read_table
from nameclf.errors import DataError
from nameclf.home import folder, write_atomically

URL = "https://download.pytorch.org/tutorial/data.zip"

_LANGUAGES = 18
_PATIENCE = 20  # seconds without a byte

Progress = Callable[[float], object]


def classic(progress: Progress | None = None, url: str = URL) -> Dataset:
    """`progress` is told the fraction downloaded."""
    cached = folder("downloads") / "classic.zip"
    with suppress(DataError):  # absent or damaged
        return _read(cached)
    advice = f"You can fetch {url} yourself and upload it."
    try:
        content = _download(url, progress or (lambda fraction: None))
        dataset = _read(Upload("data.zip", content))
    except urllib.error.HTTPError as error:
        raise DataError(f"The classic set's server answered {error.code}. {advice}") from error
    except (OSError, HTTPException) as error:
        raise DataError(f"Could not download the classic set. Are you offline? {advice}") from error
    except DataError as error:
        raise DataError(f"The download is not the classic set: {error} {advice}") from error
    write_atomically(cached, content)
    return dataset


def _download(url: str, progress: Progress) -> bytes:
    content = bytearray()
    with urllib.request.urlopen(url, timeout=_PATIENCE) as response:
        expected = response.length or 0
        while piece := response.read(2**16):
            content += piece
            limits.UPLOAD.check(max(expected, len(content)) / limits.MEGABYTE, "data.zip")
            if len(content) < expected:
                progress(len(content) / expected)
    progress(1.0)
    return bytes(content)


def _read(source: Source) -> Dataset:
    dataset = to_dataset(read_table(source))
    if len(dataset.class_counts) != _LANGUAGES:
        raise DataError(f"it has {len(dataset.class_counts)} languages, not {_LANGUAGES}.")
    return replace(dataset, name="classic")
