"""A few English and Spanish sentences: small enough to watch each word's weight move."""

from dataclasses import replace

from nameclf.data.dataset import Dataset
from nameclf.data.read.pipeline import read_table, to_dataset
from nameclf.home import ASSETS


def sentences() -> Dataset:
    data = to_dataset(read_table(ASSETS / "sentences.csv"))
    credit = "Model-labelled: a language model wrote these sentences for this project."
    return replace(data, name="sentences", notes=(credit, *data.notes))
