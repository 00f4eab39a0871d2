"""Headers and columns are judged by their cells as well as their words. The people are made up."""

import json

import pandas as pd
import pyarrow as pa
import pytest

from nameclf.data import ChoiceNeeded, load_dataset, preview_names, read_table
from nameclf.data.builtin import sentences
from nameclf.data.read import files
from nameclf.errors import DataError
from tests.data.saving import FORMATS, PEOPLE, delimited, names, pairs, parquet, pasted, workbook
from tests.helpers import made_up_names

GIVEN = ["Ola", "Ines", "Piet", "Mei", "Ugo", "Sanna"]
FAMILY = ["Schmidt", "Rossi", "Suzuki", "Kowalski", "Ivanov", "Dubois"]
RARE = ["Quarnby", "Velloti", "Drazhnik", "Oumbeka", "Tressick", "Halvorn"]
FULL = [f"{given} {family}" for given, family in zip(GIVEN, FAMILY, strict=True)]
RARE_FULL = [f"{given} {family}" for given, family in zip(GIVEN, RARE, strict=True)]
FIRMS = ["Acme Tools", "Lakeside Inn", "Orbit AG", "Tulip Press", "Nordic Oil", "Zenith Cars"]
TOWNS = ["Graz", "Lyon", "Turku", "Porto", "Ghent", "Split"]
REMARKS = [f"Asked us to ring again on day {day}" for day in range(6)]
IDS = [f"K-{number}" for number in range(6)]
ORIGINS = [label for _, label in PEOPLE]


def table(columns):
    return pasted(delimited(zip(*columns.values(), strict=True), tuple(columns)))


def test_the_reported_files(shared):
    folder = shared / "inputs/reported"
    nested = load_dataset(folder / "nested-lists.json")
    assert nested.class_counts == {"Italy": 3, "Poland": 3, "Japan": 2}
    assert names(folder / "nested-lists.json") == nested.texts
    classes = load_dataset(folder / "class-labels.parquet").class_counts
    assert sorted(classes) == ["German", "Italian", "Japanese", "Polish"]
    titled = load_dataset(folder / "two-cell-title.csv")
    assert (len(titled), len(titled.class_counts), titled.text_column) == (8, 4, "Singer")
    people = names(folder / "unusual-header.csv")
    assert [len(person.split()) for person in people] == [2] * 8
    for file in ("name-parts.csv", "given-family.csv"):
        assert names(folder / file) == [person.split()[1] for person in people]
    with pytest.raises(ChoiceNeeded, match="Contact"):
        names(folder / "company-first.csv")


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        ({"Given": GIVEN, "Family": RARE}, ["Family"]),
        ({"Pupil first name": GIVEN, "Pupil last name": RARE}, ["Pupil last name"]),
        ({"Vorname": GIVEN, "Name": RARE, "Ort": TOWNS}, ["Name"]),
        ({"Surname": RARE, "Manager": FULL}, ["Surname"]),
        ({"Guest name": FULL, "Town": TOWNS}, ["Guest name"]),
        ({"First name": GIVEN, "Ref": IDS}, ["First name"]),
        ({"Comment": REMARKS, "Ref": IDS}, ["Comment"]),
        ({"Badge": IDS, "Wearer": RARE_FULL}, ["Wearer"]),
        ({"Mail": [f"{name}@example.org" for name in GIVEN], "Sender": RARE}, ["Sender"]),
        ({"First name": GIVEN, "Zuname": RARE}, ["First name", "Zuname"]),
        ({"Name": GIVEN, "Last": RARE}, ["Name", "Last"]),
        ({"Name": FIRMS, "Owner": FULL, "Ref": IDS}, ["Name", "Owner"]),
        ({"Shop name": FIRMS, "Owner": RARE_FULL, "Ref": IDS}, ["Shop name", "Owner"]),
        ({"Owner": RARE_FULL, "Comment": REMARKS, "Ref": IDS}, ["Owner", "Comment"]),
        ({"name": IDS, "bearer": RARE}, ["name", "bearer"]),
    ],
)
def test_the_column_to_classify_is_clear_or_is_asked_about(columns, candidates):
    preview, found = preview_names(table(columns))
    assert (found, preview.header_line) == (candidates, 1)
    if len(candidates) == 1:
        assert names(table(columns)) == columns[candidates[0]]
    else:
        with pytest.raises(ChoiceNeeded) as asked:
            names(table(columns))
        assert asked.value.candidates == candidates


def test_class_names_are_preferred_to_the_numbers_beside_them():
    columns = {"text": RARE, "label": [0, 0, 1, 1, 2, 2], "label_text": ORIGINS}
    assert load_dataset(table(columns)).labels == ORIGINS


def test_a_label_column_that_never_varies_is_not_taken_unasked():
    with pytest.raises(ChoiceNeeded, match='"type", "roots"'):
        load_dataset(table({"name": RARE, "type": ["person"] * 6, "roots": ORIGINS}))


@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("Rower,Roots\n", 1),
        ("Boat club,Spring\nRower,Roots\n", 2),
        ("Boat club,Spring\nPrinted,2020-01-05\n\nRower,Ancestry\n", 4),
    ],
)
def test_an_unfamiliar_header_is_found_under_titles_as_wide_as_the_table(top, line):
    source = pasted(top + delimited(PEOPLE, None))
    assert (read_table(source).header_line, pairs(source)) == (line, PEOPLE)


@pytest.mark.parametrize("first", [("Quarnby", "Welsh"), ("Schmidt", "Unknown")])
def test_a_row_that_is_alone_in_its_class_is_data(first):
    assert pairs(delimited([first, *PEOPLE], None)) == [first, *PEOPLE]


def test_a_sentence_with_a_header_word_for_its_label_is_data():
    rows = [(remark, f"kind_{'abc'[place % 3]}") for place, remark in enumerate(REMARKS)]
    rows[:0] = [("Who do I ask about that?", "help"), ("Is it sold in my town?", "country_list")]
    assert pairs(delimited(rows, None)) == rows


def test_a_lowercase_name_at_the_top_is_data_if_its_label_is_a_place():
    assert pairs(delimited([("vega", "Welsh"), *PEOPLE[:3] * 2], None))[0] == ("vega", "Welsh")


def test_one_word_above_full_names_is_a_header_unless_it_is_a_name():
    assert names("\n".join(["Attendee", *RARE_FULL])) == RARE_FULL
    assert names("\n".join(["Schmidt", *FULL])) == ["Schmidt", *FULL]
    assert names("\n".join(["Last", *RARE])) == ["Last", *RARE]


@pytest.mark.parametrize("block", [files.BLOCK, 256])
def test_the_headers_line_can_be_given(block, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", block)
    source = pasted("name,label\n" * 40 + delimited(PEOPLE, ("p", "q")))
    found = read_table(source, header=41)
    assert (found.columns, found.header_line, len(found.skipped)) == (["p", "q"], 41, 40)
    assert pairs(source, header=41) == PEOPLE
    assert names(source, header=41, text_column="p") == [name for name, _ in PEOPLE]


def test_lines_above_a_given_header_do_not_decide_the_separator():
    assert pairs("a,b,c\n" * 40 + delimited(PEOPLE, delimiter=";"), header=41) == PEOPLE


@pytest.mark.parametrize(
    ("form", "choice", "cause"),
    [
        ("csv", {"header": 0}, "from 1"),
        ("csv", {"header": 99}, "No row starts on line 99"),
        ("csv", {"encoding": "hex"}, 'no encoding "hex"'),
        ("csv", {"encoding": "ascii"}, "Line 2 of data.csv is not ascii"),
        ("csv", {"encoding": "utf-32"}, "is not utf-32"),
        ("parquet", {"header": 2}, "no header line to choose"),
        ("xlsx", {"encoding": "utf-8"}, "no encoding to choose"),
    ],
)
def test_a_choice_that_cannot_act_is_refused(form, choice, cause):
    with pytest.raises(DataError, match=cause):
        read_table(FORMATS[form](PEOPLE), **choice)


@pytest.mark.parametrize(
    ("form", "facts"),
    [
        ("csv", (1, True, "utf-8")),
        ("gzip", (1, True, "utf-8")),
        ("utf-16 tabs", (1, True, "utf-16")),
        ("xlsx", (1, True, None)),
        ("parquet", (None, False, None)),
        ("records", (None, False, "utf-8")),
        ("json split", (None, False, "utf-8")),
    ],
)
def test_a_table_says_how_it_was_read(form, facts):
    found = read_table(FORMATS[form](PEOPLE))
    assert (found.header_line, found.can_choose_header, found.encoding) == facts


def test_a_preview_asks_only_for_the_sheet():
    assert preview_names(pasted("Ruiz, Ana\nRuiz, Eva\nRoth, Jan"))[1] == ["column 1", "column 2"]
    with pytest.raises(ChoiceNeeded, match="sheet"):
        preview_names(workbook(a=PEOPLE, b=PEOPLE))


@pytest.mark.parametrize(
    "records",
    [
        [{"origin": "x", "who": ["Aa", "Bb"], "tags": ["p"]}, {"origin": "y", "who": "Cc"}],
        [
            {"origin": "x", "all": [{"surname": "Aa"}, {"surname": "Bb"}]},
            {"origin": "y", "all": [{"surname": "Cc"}]},
        ],
        [{"names": ["Aa", "Bb", "Cc"], "labels": ["x", "x", "y"]}],
        [
            {"who": {"surname": name}, "label": [label], "tags": ["p", "q"]}
            for name, label in [("Aa", "x"), ("Bb", "x"), ("Cc", "y")]
        ],
    ],
)
def test_a_list_of_names_gives_a_row_each_and_other_lists_do_not(records):
    sources = [pasted(json.dumps(records), "a.json")]
    if "tags" not in records[0] or "tags" in records[-1]:  # a column of Parquet has one type
        sources.append(parquet(pa.Table.from_pylist(records)))
    for source in sources:
        assert pairs(source) == [("Aa", "x"), ("Bb", "x"), ("Cc", "y")]


def test_classes_stored_as_numbers_get_their_names():
    features = {"label": {"_type": "ClassLabel", "names": ["Irish", "Thai"]}}
    about = {"huggingface": json.dumps({"info": {"features": features}})}
    rows = pa.table({"text": RARE[:3], "label": [1, -1, 0]}, metadata=about)
    assert pairs(parquet(rows)) == [(RARE[0], "Thai"), (RARE[2], "Irish")]


def test_numbers_keep_their_digits():
    long = "9" * 5_000
    source = pasted(f'[{{"name": "Aa", "n": {long}}}, {{"name": "Bb"}}]', "a.json")
    assert read_table(source).cells["n"].tolist() == [long, ""]
    assert read_table(pd.DataFrame({"n": [0.1]}, dtype="float32")).cells["n"].tolist() == ["0.1"]


@pytest.mark.parametrize(
    "option",
    [
        "sheet",
        "header",
        "encoding",
        "text_column",
        "label_column",
        "split_column",
        "weight_column",
        "surname",
    ],
)
def test_a_built_in_set_refuses_the_options_for_files(option):
    with pytest.raises(DataError, match=f"built-in .* no {option.replace('_', ' ')}"):
        load_dataset("sentences", **{option: "1"})


def test_a_built_in_set_can_be_split_afresh(monkeypatch):
    own = load_dataset(made_up_names().assign(split="train"))
    monkeypatch.setattr(sentences, "sentences", lambda: own)
    assert len(load_dataset("sentences").split("test")) == 0
    assert len(load_dataset("sentences", split_column=False).split("test")) > 50
