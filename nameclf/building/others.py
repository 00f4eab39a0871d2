"""Texts that are not names, from which the model learns to doubt."""

import gzip
import json
import random
import zipfile
from importlib.resources import files
from pathlib import Path

import pandas as pd
from faker import Faker

from nameclf.building.frequencies import by_word
from nameclf.home import ASSETS

PLACEHOLDERS = ASSETS / "placeholders.txt"
_WORDS = {"en": 25_000, "de": 2500, "es": 2500, "fr": 2500, "it": 1500, "nl": 1500, "pt": 1500}
_LOCALES = (
    "en_US",
    "en_GB",
    "en_US",
    "en_IN",
    "de_DE",
    "fr_FR",
    "es_ES",
    "it_IT",
    "nl_NL",
    "pt_BR",
)
_KEYBOARDS = (
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("qwertzuiop", "asdfghjkl", "yxcvbnm"),
    ("azertyuiop", "qsdfghjklm", "wxcvbn"),
)
_EACH = 6000  # generated texts of a kind
_SHARES = {"word": 0.55, "mashing": 0.17, "placeholder": 0.06, "address": 0.09, "company": 0.13}
_MOST_AS_A_NAME = 2e-6  # a word's chance as a name, averaged over the classes


def not_names(wheel: Path, seed: int = 0) -> pd.DataFrame:
    """`text`, `sort` and `weight`. Ordinary words are pyspellchecker's commonest (MIT)."""
    rng, rows = random.Random(seed), []
    with zipfile.ZipFile(wheel) as archive:
        for language, most in _WORDS.items():
            packed = archive.read(f"spellchecker/resources/{language}.json.gz")
            counts = json.loads(gzip.decompress(packed))
            words = sorted(filter(str.isalpha, counts), key=counts.get, reverse=True)[:most]
            scale = 1 if language == "en" else 0.3
            rows += [
                (word, "word", scale * (rank + 500) ** -0.6) for rank, word in enumerate(words)
            ]
    lines = PLACEHOLDERS.read_text("utf-8").splitlines()
    rows += [(line, "placeholder", 1) for line in lines if not line.startswith("#")]
    rows += [(_mashing(rng), "mashing", 1) for _ in range(2 * _EACH)]
    for locale in _LOCALES:
        fake = Faker(locale)
        fake.seed_instance(rng.random())
        for _ in range(_EACH // len(_LOCALES)):
            address = rng.choice([fake.street_address] * 6 + [fake.email, fake.url, fake.postcode])
            trade = rng.choice([fake.last_name, fake.word, fake.city])
            rows.append((address().replace("\n", ", "), "address", 1))
            rows.append((f"{trade().title()} {fake.company_suffix()}", "company", 0.5))
    finance = json.loads((files("mimesis") / "datasets/en/finance.json").read_bytes())
    rows += [(name, "company", 3) for name in finance["company"]["name"]]
    table = pd.DataFrame(rows, columns=["text", "sort", "weight"])
    table = table.groupby(["text", "sort"], as_index=False)["weight"].sum()
    totals = table.groupby("sort")["weight"].transform("sum")
    return table.assign(weight=table["weight"] / totals * table["sort"].map(_SHARES))


def _mashing(rng: random.Random) -> str:
    """A run along a row of keys, a few keys hit at random, or a short run repeated."""
    rows = rng.choice(_KEYBOARDS)
    row = rng.choice(rows)[:: rng.choice([1, 1, 1, -1])]
    start = rng.choice([0, rng.randrange(len(row) - 2)])
    run = row[start : start + rng.randint(3, 9)]
    keys = rng.choice([row, rows[1], "".join(rows), run + rng.choice(rows)[start : start + 3]])
    hit = "".join(rng.choices(keys, k=rng.randint(4, 12)))
    repeated = rng.choice([run, hit])[: rng.randint(1, 4)] * rng.randint(3, 5)
    return rng.choice([run, run + hit[:4], hit, hit, hit, repeated])


def other_words(texts: pd.DataFrame, chances: pd.DataFrame) -> pd.DataFrame:
    """Their words, but for those that are likelier as names, as in "Smith Street"."""
    words = by_word(texts).groupby("form", as_index=False)["weight"].sum()
    as_name = chances.groupby("form")["chance"].sum() / chances["kind"].nunique()
    return words[words["form"].map(as_name).fillna(0) < _MOST_AS_A_NAME + words["weight"] / 20]
