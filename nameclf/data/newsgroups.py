"""Ken Lang's 20 Newsgroups, in Jason Rennie's split by date, through scikit-learn's loader."""

from dataclasses import replace
from http.client import HTTPException

import pandas as pd
from sklearn.datasets import fetch_20newsgroups

from nameclf.data.dataset import Dataset
from nameclf.data.loading import load_dataset
from nameclf.errors import DataError
from nameclf.home import folder


def newsgroups() -> Dataset:
    parts = []
    for split in ("train", "test"):
        try:
            posts = fetch_20newsgroups(data_home=folder("downloads"), subset=split, n_retries=1)
        except (OSError, HTTPException) as error:
            raise DataError(
                "Could not download 20 Newsgroups. Are you offline? You can upload your own texts."
            ) from error
        labels = [posts.target_names[number] for number in posts.target]
        parts.append(pd.DataFrame({"text": posts.data, "label": labels, "split": split}))
    return replace(load_dataset(pd.concat(parts, ignore_index=True)), name="newsgroups")
