"""The outside lists on which the built-in model is scored. None was a source or chose a setting."""

import random
import re
from collections import Counter
from string import ascii_lowercase

import numpy as np
import pandas as pd
from faker import Faker

from benchmarks.harness import DATA
from nameclf.data.builtin.places import origins
from nameclf.model.blend import Model


def people() -> pd.DataFrame:
    """Any of a country's origins is right."""
    rows = pd.read_csv(DATA / "people-check.csv", keep_default_na=False)
    at_home = {
        country: [name for name, place in origins().items() if country in place.countries]
        for country in rows["country"].unique()
    }
    return pd.DataFrame(
        {"text": rows["name"], "group": rows["country"], "right": rows["country"].map(at_home)}
    )


def turned(people: pd.DataFrame) -> pd.DataFrame:
    """With the last word first."""
    return people.assign(text=people["text"].str.replace(r"^(.*) (\S+)$", r"\2 \1", regex=True))


def surnames(rows: pd.DataFrame) -> pd.DataFrame:
    """From a table of surnames and their origins."""
    text, origin = (rows[column] for column in rows.columns[:2])
    return pd.DataFrame({"text": text, "group": origin, "right": [[each] for each in origin]})


def commonest_surnames() -> pd.DataFrame:
    return surnames(pd.read_csv(DATA / "origins-check.csv", keep_default_na=False))


def answered(model: Model, rows: pd.DataFrame) -> pd.DataFrame:
    """A name that gets no answer is wrong."""
    texts = rows["text"].tolist()
    top, place = model.top(texts, 3), np.arange(len(rows))
    guesses = np.array(model.classes, object)[top.classes]
    refused = np.isin(place, list(top.refusals))
    hits = np.array([np.isin(*pair) for pair in zip(guesses, rows["right"], strict=True)])
    hits[refused] = False
    return rows.assign(
        top1=hits[:, 0],
        top3=hits.any(1),
        confidence=top.probabilities[:, 0],
        refused=refused,
        doubtful=np.isin(place, top.doubtful),
        seen=model.seen(texts),
    )


def means(answers: pd.DataFrame) -> tuple[float, float]:
    """Top 1 and top 3 in percent, each the mean over countries or origins."""
    top1, top3 = 100 * answers.groupby("group")[["top1", "top3"]].mean().mean()
    return top1, top3


def not_names() -> dict[str, list[str]]:
    """The model learned from other lists and generators, though many common words are in both."""
    posts = pd.read_csv(DATA / "20newsgroups.csv.gz", nrows=2000)["text"]
    counts = Counter(re.findall("[A-Za-z]{3,}", " ".join(posts)))
    words = [
        word for word, n in counts.most_common() if word.islower() and n > 3 * counts[word.title()]
    ]
    firms = re.findall(r"(?m)^Organization: ([\w ,.&-]{4,50})$", "\n".join(posts))
    rng, fake = random.Random(1), Faker(["en_AU", "en_CA", "en_IE", "de_AT", "sv_SE", "pl_PL"])
    fake.seed_instance(1)
    return {
        "Common words in newsgroup posts": words[:3000],
        "Organisations in their headers": sorted(set(firms)),
        "Street addresses of other countries": [fake.street_address() for _ in range(500)],
        "Random letters": [
            "".join(rng.choices(ascii_lowercase, k=rng.randint(5, 12))) for _ in range(500)
        ],
    }


def share_doubted(model: Model, texts: list[str]) -> float:
    top = model.top(texts, 1)
    return len({*top.doubtful, *top.refusals}) / len(texts)
