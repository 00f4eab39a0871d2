"""The PyTorch tutorial's surnames in 18 languages (by Sean Robertson), downloaded once."""

from dataclasses import replace

from nameclf.data.builtin.downloads import Watch, downloaded
from nameclf.data.dataset import Dataset
from nameclf.data.read.files import Upload
from nameclf.data.read.pipeline import read_table, to_dataset
from nameclf.errors import DataError

URL = "https://download.pytorch.org/tutorial/data.zip"
_LANGUAGES = 18


def classic(watch: Watch = lambda _: None) -> Dataset:
    return downloaded(
        URL, "classic.zip", _read, watch, f"You can fetch {URL} yourself and upload it."
    )


def _read(content: bytes) -> Dataset:
    dataset = to_dataset(read_table(Upload("data.zip", content)))
    if len(dataset.class_counts) != _LANGUAGES:
        raise DataError(f"it has {len(dataset.class_counts)} languages, not {_LANGUAGES}.")
    return replace(dataset, name="classic")
