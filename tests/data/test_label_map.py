import pytest

from nameclf.data import ChoiceNeeded
from nameclf.data.builtin.places import origins
from nameclf.data.label_map import propose_label_map
from nameclf.errors import SettingError


def matches(labels, classes=None, **options):
    return list(propose_label_map(labels.split(), classes or list(origins()), **options).values())


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("ar sv et en", "Arabic Swedish Estonian English"),
        ("AR SV ET JP", "Spanish Spanish Ethiopian Japanese"),
        ("ara ger ell", "Arabic German Greek"),
        ("sv-SE pt_BR uk", "Swedish Portuguese Ukrainian"),
        ("de fr it", "German French Italian"),
    ],
)
def test_the_whole_column_says_what_its_codes_are_of(labels, expected):
    assert matches(labels) == expected.split()


def test_a_country_with_several_origins_matches_its_main_one_if_it_has_one():
    labels = "IN India Sri_Lanka ZA South_African NZ Bangladesh Tamil Nigeria UK"
    expected = "Indian Indian Sinhalese Zulu Zulu English Bengali Tamil"
    assert matches(labels) == [*expected.split(), None, None]


def test_a_nationality_that_is_an_origin_too_matches_its_own_country():
    countries = ["Rwanda", "Burundi", "India", "Pakistan"]
    assert matches("Rwandan Burundian Indian Pakistani", countries) == countries


def test_codes_that_fit_both_ways_are_asked_about():
    with pytest.raises(ChoiceNeeded, match='"ar", "sv"') as asked:
        matches("ar sv de")
    assert (asked.value.what, asked.value.candidates) == ("codes", ["languages", "countries"])
    assert matches("ar sv de", codes="languages") == ["Arabic", "Swedish", "German"]
    assert matches("ar sv de", codes="countries") == ["Spanish", "Spanish", "German"]
    assert matches("ar de", chosen={"ar": "Arabic"}) == ["Arabic", "German"]
    with pytest.raises(SettingError, match="languages"):
        matches("ar", codes="planets")


def test_a_models_own_codes_are_read_the_same_way():
    assert matches("Swedish Spanish Arabic", ["sv", "en", "ar"]) == ["sv", None, "ar"]
    assert matches("ar sv", ["sv", "ar"]) == ["ar", "sv"]
    assert matches("hi ur en", ["Hindi", "Urdu", "English"]) == ["Hindi", "Urdu", "English"]
    assert matches("Norwegian", ["no", "yes"]) == [None]
    assert matches("UK France", ["British", "Ukrainian", "French"]) == ["British", "French"]
