import hashlib
import io
import json
import pickle
import shutil
from collections import OrderedDict

import pandas as pd
import pytest

from nameclf.building import stamp
from nameclf.building.assembling import SETTINGS, assembled, train_network
from nameclf.building.counting import count
from nameclf.building.frequencies import frequencies
from nameclf.building.listed import listed
from nameclf.building.people import plain_dictionary, usable
from nameclf.building.spellings import feminine, romanised
from nameclf.home import ASSETS, BUILT_IN
from nameclf.text.words import SURNAME
from nameclf.training.presets import Shape, resolve


def test_the_shipped_model_was_made_from_todays_sources():
    assert json.loads(stamp.STAMP.read_bytes()) == stamp.sources(), "Run `make builtin`."


def test_the_recipe_has_too_many_rows_to_start_from_an_earlier_model(builtin):
    rows = (builtin.history_[0].steps_per_epoch - 1) * SETTINGS["batch_size"]
    assert resolve("mlp", Shape(rows, 203, False, False), SETTINGS)[0].start == "scratch"
    assert builtin.trained.start is None


def test_another_name_in_a_list_changes_the_stamp(monkeypatch, tmp_path):
    before = stamp.sources()
    monkeypatch.setattr(stamp, "ASSETS", shutil.copytree(ASSETS, tmp_path / "assets"))
    assert stamp.sources() == before
    with (tmp_path / "assets/given/Thai.txt").open("a") as file:
        file.write("Another\n")
    assert stamp.sources() != before


def test_the_weights_are_small_and_the_counts_hold_no_whole_name():
    assert next(BUILT_IN.rglob("*.nameclf")).stat().st_size <= 25e6
    counts = pd.read_csv(stamp.COUNTS, sep="\t", skiprows=1, keep_default_na=False)
    assert len(counts) > 100_000
    assert not counts["text"].str.contains(r"\s").any()


def test_a_pickle_may_hold_only_plain_data():
    plain = {"Aki Sato": ["Japanese"]}
    assert plain_dictionary(io.BytesIO(pickle.dumps(plain))) == plain
    with pytest.raises(pickle.UnpicklingError, match="Only plain data"):
        plain_dictionary(io.BytesIO(pickle.dumps(OrderedDict(plain))))


def test_held_out_people_and_melting_pots_are_left_out():
    names = [f"A{a}i S{b}{c}o" for a in "kmr" for b in "aeiou" for c in "bdgkmnprstwyz"]
    people = usable({name: ["Japanese", "American"] for name in names})
    kept = {name for name in names if hashlib.sha256(name.encode()).hexdigest()[0] not in "01"}
    assert len(kept) < len(names)
    assert (set(people["name"]), set(people["nationality"])) == (kept, {"Japanese"})


def test_an_immigrants_surname_is_not_counted_for_their_country():
    lists = listed().query("common").groupby(["origin", "role"]).head(60)

    def learn(counted):
        known = frequencies(counted.counts, lists)
        others = pd.DataFrame({"form": ["street", "limited"], "weight": 1.0})
        fitted = train_network(
            known.examples, others, settings={"epochs": 2, "width": 32, "start": "scratch"}
        )
        return assembled(fitted, known, counted.lengths, counted.surname_first)

    names = [
        "Klaus Schneider",
        "Petra Schneider",
        "Jürgen Schneider",
        "Stefan Nakamura",
        "Wolfgang Weber",
    ]
    people = pd.DataFrame(
        {"name": [*names, "Hiroshi Nakamura"], "nationality": ["German"] * 5 + ["Japanese"]}
    )
    counts = (
        count(people, learn)
        .counts.query(f"role == {SURNAME}")
        .set_index(["origin", "text"])["count"]
    )
    assert counts["German", "Schneider"] > 2.5
    assert counts["Japanese", "Nakamura"] > 0.8
    assert counts.get(("German", "Nakamura"), 0) < 0.5


@pytest.mark.parametrize(
    ("origin", "name", "expected"),
    [
        ("Czech", "Havlíček", "Havlíčková"),
        ("Russian", "Пушкин", "Пушкина"),
        ("Polish", "Zawadzki", "Zawadzka"),
    ],
)
def test_feminine_forms(origin, name, expected):
    assert feminine(name, origin) == [expected]


@pytest.mark.parametrize(
    ("origin", "name", "expected"),
    [
        ("Russian", "Васильев", "Vasilyev"),
        ("Ukrainian", "Гончар", "Honchar"),
        ("Greek", "Πούλος", "Poulos"),
    ],
)
def test_customary_latin_spellings(origin, name, expected):
    assert romanised(name, origin) == [expected]
