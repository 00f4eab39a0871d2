import gzip
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from nameclf.data import (
    SURNAME_POSITIONS,
    ChoiceNeeded,
    Upload,
    limits,
    load_dataset,
    propose_columns,
    read_table,
)
from nameclf.errors import DataError
from tests.data.saving import FORMATS, PEOPLE, delimited, names, pairs, pasted, zipped

MANY = [
    (f"{a}{b}{c}ov", label) for a, label in ("Ax", "By") for b in "aeiouybd" for c in "klmnprst"
]


def proposed(text):
    proposal = propose_columns(read_table(pasted(text)))
    return proposal.text, proposal.label, proposal.split


def test_columns_are_proposed_by_header_and_by_content():
    rows = "1,Ann,Kim,Korea,0,dev\n2,Bo,Lee,Korea,0,train\n3,Cy,Ito,Japan,1,test\n"
    header = "name_id,First name,LastName,Country name,country_index,part\n"
    assert proposed(header + rows) == ("LastName", "Country name", "part")
    bare = "A1,Korea,Kim,7\nA2,Korea,Lee,9\nA3,Japan,Ito,9\n"
    assert proposed(bare) == ("column 3", "column 2", None)


def test_equally_likely_columns_are_asked_about():
    text = "name,nationality,language\nKim,Korean,ko\nIto,Japanese,ja\n"
    assert proposed(text) == ("name", None, None)
    with pytest.raises(ChoiceNeeded, match='label column: "nationality", "language"'):
        pairs(text)
    assert pairs(text, label_column=" LANGUAGE") == pairs(text, label_column="3")
    assert pairs(text, label_column=3)[0] == ("Kim", "ko")
    with pytest.raises(DataError, match='no column "4"'):
        pairs(text, label_column=4)
    with pytest.raises(DataError, match="different column"):
        pairs(text, text_column=2, label_column=2)


def test_spellings_of_a_label_take_the_commonest():
    labels = ["türk  dili", "Türk Dili", " TÜRK DILI", "Tu\u0308rk dili", "türk  dili"]
    dataset = load_dataset(pasted(delimited([("Kaya", label) for label in labels])))
    assert dataset.class_counts == {"türk dili": 5}


def test_a_stray_mark_after_a_label_makes_no_class():
    labels = ["Irish", "Irish.", "Irish,", "U.S.", "C", "C++", "."]
    dataset = load_dataset(pasted(delimited([("Kaya", label) for label in labels])))
    assert dataset.labels == ["Irish"] * 3 + labels[3:]


def with_splits(values, **choices):
    rows = [(*row, values[place % len(values)]) for place, row in enumerate(MANY)]
    return load_dataset(pasted(delimited(rows, ("name", "label", "split"))), **choices)


def test_the_files_split_is_kept_whatever_it_calls_validation():
    dataset = with_splits(["Train", "dev", "valid", "Validation ", "TEST", "", "later"])
    assert dataset.rows["split"].tolist()[:6] == ["train", "val", "val", "val", "test", "train"]
    assert set(dataset.skipped["reason"]) == {"the split is not train, validation or test"}
    assert dataset.split_source == "file"


def test_validation_rows_come_out_of_train_and_never_out_of_test():
    dataset = with_splits(["train"] * 15 + ["test"])
    assert dataset.split("test").texts == [text for text, _ in MANY[15::16]]
    assert len(dataset.split("val")) == 12


def test_a_file_of_test_rows_loads_and_its_split_can_be_ignored():
    assert set(with_splits(["test"]).rows["split"]) == {"test"}
    afresh = with_splits(["test"], split_column=False)
    assert set(afresh.rows["split"]) == {"train", "val", "test"}


def test_a_made_split_keeps_spellings_of_a_name_together():
    dataset = load_dataset(FORMATS["csv"](MANY + [(text.upper(), "y") for text, _ in MANY]))
    splits = dataset.rows["split"].tolist()
    assert splits[: len(MANY)] == splits[len(MANY) :]
    assert "test" in splits


def weighted(cells, separator=","):
    rows = [("Kim", "a", cell) for cell in cells]
    return pasted(delimited(rows, ("name", "label", "count"), delimiter=separator))


@pytest.mark.parametrize(
    ("cells", "separator", "weights"),
    [
        (["1,5", "1.200,25", "2.000"], ";", [1.5, 1200.25, 2000]),
        (["1.5", "1,200", "2e3"], ",", [1.5, 1200, 2000]),
        (["1,250", "3"], ";", [1.25, 3]),
        (["0.5", "1 200"], ";", [0.5, 1200]),
        (["2", "0", "-1", "inf", "nan", "", "many"], ",", [2]),
    ],
)
def test_weights_are_numbers_above_zero(cells, separator, weights):
    dataset = load_dataset(weighted(cells, separator), weight_column="count")
    assert dataset.rows["weight"].tolist() == weights
    assert len(dataset.skipped) == len(cells) - len(weights)


def test_weights_are_never_guessed():
    assert "weight" not in load_dataset(weighted(["1", "2"])).rows
    with pytest.raises(DataError, match=r"1\.200 on line 3 could be"):
        load_dataset(weighted(["7", "1.200"], ";"), weight_column="count")


@pytest.mark.parametrize(
    ("position", "full", "surname"),
    [
        *((position, *example.split(" → ")) for position, example in SURNAME_POSITIONS.items()),
        ("last", "Ben Stone", "Stone"),
        ("last", "Robert De Niro Jr.", "De Niro"),
        ("last", "de Gaulle", "de Gaulle"),
        ("first", "Le Thi Hoa", "Le"),
        ("first", "De Luca Anna", "De Luca"),
        ("capitals", "J. R. van der BERG", "van der BERG"),
        ("capitals", "McDONALD Ian", "McDONALD"),
        ("before-comma", "Cher", "Cher"),
        ("last", "Wong K", "Wong"),
        ("last", "Ann Lee ✅", "Lee"),
        ("last", "De Luca J.-P.", "De Luca"),
        ("last", "Prof. J.Roth, PhD", "Roth"),
        ("last", "Rui Costa Filho <rui@example.com>", "Costa"),
        ("last", "Eva Roth née Lang", "Roth"),
        ("last", "Naosuke Ii", "Ii"),
        ("last", "李娜", "李"),
        ("last", "娜 李", "李"),
        ("first", "Dr. K. Wong Mei", "Wong"),
        ("first", "O Se-hun", "O"),
        ("first", "박지성", "박"),
        ("capitals", "Ann LEE III", "LEE"),
        ("capitals", "Jean Pierre, DUPONT", "DUPONT"),
        ("capitals", "Dr. Ann Lee", "Dr. Ann Lee"),
        ("before-comma", "Vries Jr., Jan de", "de Vries"),
        ("before-comma", "李娜", "李娜"),
    ],
)
def test_the_surname_is_taken_from_where_the_user_says(position, full, surname):
    source = FORMATS["csv"]([(full, "a")])
    dataset = load_dataset(source, surname=position)
    assert (dataset.texts, dataset.extras["full name"].tolist()) == ([surname], [full])
    assert names(source, surname=position) == [surname]


def test_auto_takes_the_surname_of_every_reported_form(shared):
    path = shared / "inputs/reported/name-forms.csv"
    forms = pd.read_csv(path)
    found = names(path, text_column="typed", surname="auto")
    assert [name.lower() for name in found] == forms["surname"].str.lower().tolist()


@seed(0)
@settings(deadline=None)
@given(
    st.sampled_from(list(SURNAME_POSITIONS)),
    st.lists(st.sampled_from(["Dr.", "Jr", "de", "Lee", "LEE", *"KO.,-(<王 "]), max_size=6),
)
def test_taking_the_surname_never_empties_a_cell(position, pieces):
    table = pd.DataFrame({"name": ["".join(pieces), " ".join(pieces), "Lee"]})
    assert list(map(bool, names(table, surname=position))) == list(map(bool, names(table)))


def test_a_path_is_never_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("world").write_text(delimited(PEOPLE), "utf-8")
    assert pairs(Path("world")) == PEOPLE


@pytest.mark.parametrize(
    ("limit", "most", "source"),
    [
        (limits.UPLOAD, 1, Upload("a.csv", b"Kim,a\n" * 200_000)),
        (limits.UNPACKED, 1, Upload("a.csv.gz", gzip.compress(b"Kim,a\n" * 200_000))),
        (limits.UNPACKED, 1, zipped({"a.txt": "Kim\n" * 150_000, "b.txt": "Ito\n" * 150_000})),
        *((limits.ROWS, 4, save(PEOPLE)) for save in FORMATS.values()),
        (limits.CLASSES, 2, FORMATS["csv"](PEOPLE)),
        (limits.TEXT, 9, FORMATS["csv"](PEOPLE)),
        (limits.COLUMNS, 1, FORMATS["csv"](PEOPLE)),
    ],
)
def test_a_file_past_a_limit_is_refused(limit, most, source, monkeypatch):
    monkeypatch.setattr(limit, "most", most)
    with pytest.raises(DataError, match=f"limit of {most} {limit.unit[:2]}"):
        load_dataset(source)
