"""Lists whose mix is known, and how well it is estimated. The benchmarks use these too."""

import numpy as np
import pandas as pd

from nameclf.analysis.mix import mix_of, regions_of
from nameclf.data.builtin.places import place_of

_CLASSES = (1, 3, 8, 20, 100)  # in a list, or as many more as its size needs
_IN_PLAY = 0.02  # the many classes that are absent and not claimed would flatter the coverage


def held_out_people(data):
    """Those of the countries that have one origin."""
    people = pd.read_csv(data / "people-check.csv", keep_default_na=False)
    origins = [place_of(country).origin for country in people["country"]]
    return pd.DataFrame({"text": people["name"], "label": origins}).dropna()


def drawn(rows, size, lists):
    """Each has some of the classes, in random shares, and no row twice."""
    random, sizes = np.random.default_rng(size), rows["label"].value_counts()
    for number in range(lists):
        order = sizes.sample(frac=1, random_state=random)
        enough = 1 + (order.cumsum() < 2 * size).sum()
        chosen = order.head(max(enough, _CLASSES[number % len(_CLASSES)]))
        weights = rows["label"].map(random.dirichlet(np.ones(len(chosen))) / chosen).fillna(0)
        yield rows.iloc[random.choice(len(rows), size, replace=False, p=weights / weights.sum())]


def measured(model, rows, size, lists):
    """A row for classes and one for regions. An error is the share of a list that is misplaced."""
    found, within = [], regions_of(model.labels)
    for each in drawn(rows, size, lists):
        texts = each["text"].tolist()
        if not (mix := mix_of(model, texts)).counted:
            continue
        top = model.top(texts, 1)
        guesses = pd.Series(model.labels).iloc[top.classes[:, 0]].reset_index(drop=True)
        truth, guesses = each["label"], guesses.drop([*top.refusals, *top.doubtful])
        found.append(_compared("classes", mix.classes, truth, guesses))
        if within:
            found.append(_compared("regions", mix.regions, truth.map(within), guesses.map(within)))
    means = pd.DataFrame(found).groupby("level").mean()
    return means.assign(
        coverage=means["covered"] / means["in_play"], width=means["width"] / means["in_play"]
    )


def _compared(level, table, truth, guesses):
    true, counted = (
        labels.value_counts(normalize=True).reindex(table.index, fill_value=0)
        for labels in (truth, guesses)
    )
    in_play = np.maximum(true, table["share"]) >= _IN_PLAY
    return {
        "level": level,
        "error": (table["share"] - true).abs().sum() / 2,
        "counting": (counted - true).abs().sum() / 2,
        "in_play": in_play.sum(),
        "covered": true.between(table["low"] - 1e-9, table["high"] + 1e-9)[in_play].sum(),
        "width": (table["high"] - table["low"])[in_play].sum(),
    }
