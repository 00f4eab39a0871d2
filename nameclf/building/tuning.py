"""Choose how evidence is weighed, and when to doubt, on people whom the model has not counted."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression

from nameclf.building.frequencies import ORIGINS
from nameclf.building.people import origins_of
from nameclf.model.people import PeopleModel
from nameclf.model.people.doubt import signs
from nameclf.model.people.evidence import weighed
from nameclf.model.people.knowledge import Tuning
from nameclf.model.people.readings import Readings
from nameclf.text.words import GIVEN, SURNAME, words_of

_FORMS = {"full": 1, "turned": 0.4, "surname": 1, "mixed": 0.4}  # how much each counts
_STEPS = (2.0, 1.4, 1.15, 1.05)  # by which the search multiplies a value
_LEAST_CHANCE = 0.002  # a nationality that the name does not show at all costs no more than this
_DOUBTED = (0.023, 0.012)  # the share of real names that is doubted: of one word, and of several


def as_written(people: pd.DataFrame, model: PeopleModel) -> pd.DataFrame:
    """Each person in every `form`. A "mixed" name has another's given name, as emigrants' do."""
    people = people[people["name"].str.contains(r"\S\s+\S")]
    words, roles = model.roles(people["name"].tolist())
    surname, given = (
        np.array(words.joined(roles == role).to_pylist()) for role in (SURNAME, GIVEN)
    )
    leads = roles[words.offsets[:-1]] == SURNAME
    turned = np.where(leads, given + " " + surname, surname + " " + given)
    rng, is_english = np.random.default_rng(0), at_home(people)[:, ORIGINS.index("English")]
    anyones, english = (rng.choice(some, len(given)) for some in (given, given[is_english]))
    mixed = np.where(rng.random(len(given)) < 0.5, anyones, english) + " " + surname
    forms = {"full": people["name"], "turned": turned, "surname": surname, "mixed": mixed}
    return pd.concat([people.assign(name=names, form=form) for form, names in forms.items()])


def at_home(people: pd.DataFrame) -> np.ndarray:
    """(people, origins): whether the origin is one of the nationality's."""
    which, nationalities = pd.factorize(people["nationality"])
    return np.array([np.isin(ORIGINS, origins_of(each)) for each in nationalities])[which]


def tuned(model: PeopleModel, people: pd.DataFrame) -> PeopleModel:
    """A search along one value at a time, for the least log-loss."""
    words = words_of(people["name"].tolist())
    sighting, right = model.sighting(words.spellings), torch.from_numpy(at_home(people))
    weights = people.groupby("nationality")["name"].transform("size").to_numpy() ** -0.5
    weights *= people["form"].map(_FORMS).to_numpy()
    prior = torch.from_numpy(model.prior).float()

    def loss(tuning: Tuning) -> float:
        readings = Readings(replace(model.knowledge, tuning=tuning))
        fresh = replace(sighting, spelled=sighting.spelled.clone())
        found = readings.origins(words, weighed(fresh, words.may_be_initials, tuning, prior), prior)
        return float(
            np.average(-np.log((found * right).sum(1).numpy() + _LEAST_CHANCE), weights=weights)
        )

    best = model.knowledge.tuning
    least = loss(best)
    for step in _STEPS:
        for name in asdict(best):
            for factor in (step, 1 / step):
                while (cost := loss(other := _scaled(best, name, factor))) < least - 1e-4:
                    best, least = other, cost
    return replace(model, knowledge=replace(model.knowledge, tuning=best))


def _scaled(tuning: Tuning, name: str, factor: float) -> Tuning:
    return replace(tuning, **{name: float(f"{getattr(tuning, name) * factor:.3g}")})


def doubting(model: PeopleModel, names: list[str], others: pd.DataFrame) -> PeopleModel:
    """`others` has the `text` and `weight` of what is not a name."""
    words = words_of([*names, *others["text"]])
    seen = signs(words, model.evidence(words))
    is_other = np.arange(len(words)) >= len(names)
    weights = np.concatenate([np.ones(len(names)), others["weight"] * len(names)])
    sizes, layers = np.diff(words.offsets), []
    for rows, doubted in zip((sizes == 1, sizes > 1), _DOUBTED, strict=True):
        layer = LogisticRegression(fit_intercept=False, max_iter=1000)
        found = layer.fit(seen[rows], is_other[rows], weights[rows]).coef_[0]
        found[-1] -= np.quantile(seen[rows & ~is_other] @ found, 1 - doubted)
        layers.append(found)
    return replace(model, knowledge=replace(model.knowledge, doubt=np.array(layers, np.float32)))
