"""Train the network on single words, and put it together with the counts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nameclf.building.frequencies import ORIGINS, OTHER, Frequencies
from nameclf.data.builtin.places import origins
from nameclf.features.encoded import offsets_of
from nameclf.features.familiarity import Familiarity
from nameclf.model.blend import Card
from nameclf.model.people import PeopleModel
from nameclf.model.people.doubt import SIGNS
from nameclf.model.people.evidence import WITH_ACCENTS
from nameclf.model.people.knowledge import Floats, Knowledge, Tuning
from nameclf.text.spelling import fingerprints, letters
from nameclf.training.fit import Fitted, fit

SETTINGS = {
    "ngram_min": 1, "ngram_max": 5, "min_count": 3, "max_features": 90_000, "width": 64, "epochs": 10,
    "outline": True, "token_dropout": 0.25, "dropout": 0.0, "margin": 0, "evenness": 0, "patience": 0,
    "learning_rate": 0.01, "table_boost": 80, "batch_size": 2048, "head_start": True,
    "mixed_precision": False, "device": "cpu",
}  # fmt: skip
_OTHERS_SHARE = 0.12  # of the network's rows, by weight
_POPULATION_LEAN = 0.3  # an origin of ten times the people is expected twice as often


def train_network(
    names: pd.DataFrame,
    others: pd.DataFrame,
    validation: pd.DataFrame | None = None,
    settings: Mapping[str, Any] = {},
) -> Fitted:
    """Each table has `form` and `weight`, and those of names have `kind`."""
    scale = _OTHERS_SHARE * names["weight"].sum() / others["weight"].sum()
    rows = pd.concat([names, others.assign(kind=OTHER, weight=others["weight"] * scale)])
    held_out = ([], []) if validation is None else (validation["form"], validation["kind"])
    card = Card("mlp", 0, SETTINGS | dict(settings))
    return fit(card, rows["form"], rows["kind"], rows["weight"], held_out)


def assembled(
    fitted: Fitted, known: Frequencies, lengths: Floats, surname_first: Floats
) -> PeopleModel:
    """Untuned, and without doubts."""
    words = fitted.model
    assert words.classes == list(range(OTHER + 1))
    entries = known.chances.assign(
        key=fingerprints(letters(known.chances["form"].tolist(), WITH_ACCENTS))
    )
    entries = entries.groupby(["key", "kind"], as_index=False)["chance"].sum()
    keys, sizes = np.unique(entries["key"], return_counts=True)
    knowledge = Knowledge(
        starts=offsets_of(sizes).astype(np.int32),
        kinds=entries["kind"].to_numpy(np.uint8),
        chances=entries["chance"].to_numpy(np.float32),
        novelty=(np.array([*known.unlisted, 1]) / words.class_shares / OTHER).astype(np.float32),
        lengths=lengths,
        surname_first=surname_first,
        doubt=np.zeros((2, SIGNS), np.float32),
        scripts=known.scripts,
        tuning=Tuning(),
    )
    prior = np.array([origins()[name].millions for name in ORIGINS]) ** _POPULATION_LEAN
    whole = replace(
        words,
        card=Card(),  # to train again on other rows is to train a plain model
        classes=ORIGINS,
        class_shares=(prior / prior.sum()).tolist(),
        familiarity=Familiarity(keys, words.familiarity.characters),
        calibrated=True,
        notes=[
            "Its curves and its replay are those of its network alone, on single words, "
            "before the counts of names are added."
        ],
    )
    return PeopleModel(**vars(whole), knowledge=knowledge)


def replay_by_origin(replay: np.ndarray) -> np.ndarray:
    """Less the few words that were ever taken for no name, for which a matrix has no column."""
    return replay[:, (replay != OTHER).all(0)] % len(ORIGINS)
