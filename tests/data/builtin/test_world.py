import pandas as pd
import pytest

from nameclf import load_dataset
from nameclf.building.spellings import is_latin
from nameclf.charts.atlas import outlines
from nameclf.data.builtin.places import origins, places_of
from nameclf.data.label_map import apply_label_map, propose_label_map
from nameclf.errors import DataError
from nameclf.workspace.builtin import builtin_run
from nameclf.workspace.datasets import digest


@pytest.fixture(scope="module")
def data():
    return load_dataset("world")


def test_it_is_the_builtin_models_own_data(data):
    stored = builtin_run().data
    assert digest(data) == digest(stored.load())


def test_all_spellings_of_a_name_are_on_one_side(data):
    rows = data.rows.assign(form=data.forms)
    assert rows.groupby("group")["split"].nunique().max() == 1
    assert rows.groupby("form")["group"].nunique().max() == 1
    assert rows[rows["text"].isin(["Kim", "김"])]["group"].nunique() == 1
    assert set(data.split("test").class_counts) == set(origins())


def test_a_long_list_is_no_prior_and_a_common_name_weighs_more(data):
    rows = data.rows
    totals = rows[pd.Series(map(is_latin, rows["text"]))].groupby("label")["weight"].sum()
    assert totals.max() < 1.01 * totals.min()
    english = rows[rows["label"] == "English"].set_index("text")["weight"]
    assert english["Smith"] > 5 * english.median()


def test_the_builtin_model_has_not_counted_the_held_out_names(data, builtin):
    rows = data.rows[data.rows["text"].str.fullmatch("[A-Z][a-z]+")]
    seen = (
        pd.Series(builtin.trained.seen(rows["text"].tolist()), rows.index)
        .groupby(rows["split"])
        .mean()
    )
    assert seen["train"] > 0.99
    assert max(seen["val"], seen["test"]) < 0.02  # words of longer surnames


def test_each_origin_has_a_region_and_a_country_on_the_map():
    assert len(origins()) >= 80
    assert [
        name
        for name, place in origins().items()
        if not (place.region and set(place.countries) & set(outlines()))
    ] == []


def test_every_country_of_over_five_million_has_an_origin():
    large = """AFG AGO ARE ARG AUS AUT AZE BDI BEL BEN BFA BGD BGR BLR BOL BRA CAF CAN CHE CHL CHN CIV
        CMR COD COG COL CRI CUB CZE DEU DNK DOM DZA ECU EGY ESP ETH FIN FRA GBR GHA GIN GRC GTM HKG HND
        HTI HUN IDN IND IRL IRN IRQ ISR ITA JOR JPN KAZ KEN KGZ KHM KOR LAO LBN LBR LBY LKA MAR MDG MEX
        MLI MMR MOZ MRT MWI MYS NER NGA NIC NLD NOR NPL NZL OMN PAK PER PHL PNG POL PRK PRT PRY PSE ROU
        RUS RWA SAU SDN SEN SGP SLE SLV SOM SRB SSD SVK SWE SYR TCD TGO THA TJK TKM TUN TUR TWN TZA UGA
        UKR USA UZB VEN VNM YEM ZAF ZMB ZWE"""
    assert set(large.split()) <= {code for place in origins().values() for code in place.countries}


def test_labels_are_matched_by_spelling_then_by_place():
    classes = ["German", "English", "Scottish", "Korean", "Persian"]
    labels = [
        "DE",
        "Germany",
        "deu",
        "GERMAN",
        "Austria",
        "South Korea",
        "Iranian",
        "GB",
        "Mars",
        "Peru",
    ]
    matches = list(propose_label_map(labels, classes).values())
    assert matches == [*["German"] * 5, "Korean", "Persian", None, None, None]
    assert propose_label_map(["GB"], classes, {"gb": "english"}) == {"GB": "English"}
    assert propose_label_map(["DE", "Austria"], ["Germany", "France"]) == {
        "DE": "Germany",
        "Austria": None,
    }


def test_labels_that_are_not_places(toy):
    assert not places_of(["no", "yes"])
    assert propose_label_map(["Norway"], ["no", "yes"]) == {"Norway": None}
    with pytest.raises(DataError, match="knows none"):
        apply_label_map(toy, propose_label_map(toy.class_counts, ["no", "yes"]))


def test_classes_that_are_language_codes_are_not_drawn_as_countries():
    languages, countries = places_of(["sv", "ar", "ja", "en"]), places_of(["SV", "AR", "JP", "US"])
    assert (languages["sv"].countries, countries["SV"].countries) == (("SWE",), ("SLV",))
    assert list(places_of(["de", "fr", "it", "sv"])) == ["de", "fr", "it"]
