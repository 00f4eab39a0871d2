"""Surnames of the built-in model's origins, as `make builtin` stored them."""

import json

import pandas as pd

from nameclf.data.dataset import Dataset
from nameclf.home import BUILT_IN


def world() -> Dataset:
    (folder,) = BUILT_IN.glob("data/*/")
    facts = json.loads((folder / "data.json").read_bytes())
    return Dataset(
        "world",
        pd.read_parquet(folder / "rows.parquet"),
        pd.read_parquet(folder / "extras.parquet"),
        text_column=facts["text_column"],
        label_column=facts["label_column"],
        split_source="file",
        notes=tuple(facts["notes"]),
    )
