"""From counts and lists to how often each origin uses each word, and rows for the network."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from anyascii import anyascii

from nameclf.building.spellings import is_latin
from nameclf.data.builtin.places import origins
from nameclf.model.people.evidence import WITH_ACCENTS
from nameclf.model.people.knowledge import Floats
from nameclf.text.scripts import leading_script
from nameclf.text.spelling import normalize
from nameclf.text.words import words_of

ORIGINS = sorted(origins())
OTHER = 2 * len(ORIGINS)  # the class of words that are not names

_DISCOUNT = 0.7  # taken from each word's count, and left for the words that nobody had
_LIST_WORTH = 1500  # in people
_LEAST_LIST_SHARE = 0.1
_LIST_COVERAGE = 0.45  # the share of an origin's people whose name is taken to be in its lists
_USUAL_LENGTH = 40  # the total weight of a list that has that coverage
_DILUTION = 0.5
_SIZE_POWER = 0.5  # a class of four times the words weighs twice as much in the network's rows


@dataclass(frozen=True)
class Frequencies:
    chances: pd.DataFrame  # form, kind, chance
    unlisted: Floats  # per kind of name, the chance of a word that is not there
    examples: pd.DataFrame  # form, kind, weight: each word about once, as new words are rare ones
    scripts: dict[str, list[int]]


def kind_of(rows: pd.DataFrame) -> pd.Series:
    return rows["role"].astype(int) * len(ORIGINS) + pd.Index(ORIGINS).get_indexer(rows["origin"])


def by_word(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each word of each `text`, with its `form`."""
    words = words_of(rows["text"].tolist())
    forms = [form.rstrip(".") for form in normalize(words.spellings.to_pylist(), WITH_ACCENTS)]
    repeated = rows.iloc[np.arange(len(rows)).repeat(np.diff(words.offsets))]
    return repeated.assign(form=np.array(forms, object)[words.which]).reset_index(drop=True)


def frequencies(counts: pd.DataFrame, listed: pd.DataFrame) -> Frequencies:
    real = by_word(counts.assign(kind=kind_of(counts)))
    real = real[list(map(is_latin, real["form"]))]  # the few others are glosses
    real = real.groupby(["form", "kind"], as_index=False)["count"].sum()
    lists = by_word(listed.assign(kind=kind_of(listed)))
    lists["script"] = [leading_script(form) or "Latin" for form in lists["form"]]

    people = np.bincount(real["kind"], real["count"], OTHER)
    list_share = np.maximum(_LIST_WORTH / (_LIST_WORTH + people), _LEAST_LIST_SHARE)
    per_person = (1 - list_share) / np.maximum(people, 1)
    once = real["count"].clip(upper=1)
    real["chance"] = (real["count"] - _DISCOUNT * once) * per_person[real["kind"]]
    unlisted = _DISCOUNT * np.bincount(real["kind"], once, OTHER) * per_person
    unlisted += list_share * (1 - _LIST_COVERAGE)
    # Only the lists have other scripts than Latin.
    total = np.where(lists["script"] == "Latin", list_share[lists["kind"]], 1) * _LIST_COVERAGE
    lists["chance"] = total * lists["weight"]
    # A long list covers more people, so its commonest names are not diluted in full.
    length = lists.groupby(["kind", "script"])["weight"].transform("sum")
    lists["chance"] /= _USUAL_LENGTH * (length / _USUAL_LENGTH) ** _DILUTION

    real["weight"] = once + 0.3 * np.log(real["count"].clip(lower=1))
    both = pd.concat([real, lists.assign(weight=lists["share"])])
    both = both.groupby(["form", "kind"], as_index=False)[["chance", "weight"]].sum()
    users = lists[lists["script"] != "Latin"].groupby(["script", "origin"]).size()
    scripts: dict[str, list[int]] = {}
    for script, origin in users.index[users >= 5]:  # fewer are slips of the pen
        scripts.setdefault(script, []).append(ORIGINS.index(origin))
    return Frequencies(_also_folded(both), unlisted.astype(np.float32), _examples(both), scripts)


def _also_folded(words: pd.DataFrame) -> pd.DataFrame:
    folded = words.assign(form=normalize(words["form"].tolist()))
    both = pd.concat([words[words["form"] != folded["form"]], folded])
    return both.groupby(["form", "kind"], as_index=False)["chance"].sum()


def _examples(words: pd.DataFrame) -> pd.DataFrame:
    """People often type a name without its accents."""
    plain = [anyascii(form) if is_latin(form) else form for form in words["form"]]
    rows = pd.concat([words, words.assign(form=plain)])
    rows = rows.groupby(["form", "kind"], as_index=False)["weight"].sum()
    rows["weight"] *= rows.groupby("kind")["weight"].transform("sum") ** (_SIZE_POWER - 1)
    return rows
