import pandas as pd
import pytest

from nameclf import Classifier, load_dataset
from nameclf.analysis.scores import per_class
from nameclf.charts.atlas import outlines
from nameclf.data.builtin.places import origins, places_of
from nameclf.data.builtin.world.spellings import feminine, is_latin, romanised
from nameclf.data.label_map import apply_label_map, propose_label_map
from nameclf.errors import DataError
from nameclf.workspace.runs import Run
from tests.helpers import classifier_of


@pytest.fixture(scope="module")
def run(builtin_cache):
    return Run(next(builtin_cache.glob("*/runs/*/")))


@pytest.mark.parametrize(
    ("origins", "names"),
    [
        ("Korean", "Kim, KIM, 김, 박"),
        ("English", "Smith"),
        ("Japanese", "Kurosawa, Nakamura, 佐藤"),
        ("Vietnamese", "Huynh, Nguyễn, NGUYEN"),
        ("Persian", "Hosseini, حسینی"),
        ("Chinese", "Wang, 王"),
        ("Russian Bulgarian", "Ivanova, Иванова"),
        ("Czech Slovak", "Nováková, Novakova"),
        ("Dutch", "van der Berg, Vanderberg"),
        ("Arabic", "Al-Sayed, al sayed"),
        ("Spanish", "García Márquez, GARCIA MARQUEZ"),
        ("Greek", "Παπαδόπουλος, Papadopoulou"),
    ],
)
def test_names_that_a_visitor_might_type(run, origins, names):
    answers = {name: classifier_of(run).rank(name)[0].label for name in names.split(", ")}
    assert set(answers.values()) <= set(origins.split()), answers


def test_scores_per_origin_on_outside_lists(run, shared, book):
    def by_origin(data):
        return per_class(classifier_of(run).evaluate(data)).query("rows > 0")

    checked = by_origin(load_dataset(shared / "data" / "origins-check.csv"))
    assert checked["recall"].mean() >= 0.79
    assert checked["top3"].mean() >= 0.93
    assert checked["top3"].min() >= 0.65
    distinct = by_origin(book.where(~book.rows.duplicated(["text", "label"])))
    assert distinct["recall"].mean() >= 0.62
    assert distinct["top3"].mean() >= 0.82


def test_all_spellings_of_a_name_are_on_one_side(run):
    data = run.data.load()
    rows = data.rows.assign(form=data.forms)
    assert rows.groupby("group")["split"].nunique().max() == 1
    assert rows.groupby("form")["group"].nunique().max() == 1
    assert rows[rows["text"].isin(["Kim", "김"])]["group"].nunique() == 1
    assert set(data.split("test").class_counts) == set(origins())


def test_a_long_list_is_no_prior_and_a_common_name_weighs_more(run):
    rows = run.data.load().rows
    totals = rows[pd.Series(map(is_latin, rows["text"]))].groupby("label")["weight"].sum()
    assert totals.max() < 1.6 * totals.min()
    english = rows[rows["label"] == "English"].set_index("text")["weight"]
    assert english["Smith"] > 5 * english.median()


def test_each_origin_has_a_region_and_a_country_on_the_map():
    assert [
        name
        for name, place in origins().items()
        if not (place.region and set(place.countries) & set(outlines()))
    ] == []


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


def test_the_builtin_model_is_each_callers_own(ready_home):
    Classifier.builtin().fit(["a", "b"], ["x", "y"])
    assert len(Classifier.builtin().classes_) == len(origins())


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
