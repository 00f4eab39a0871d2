import gzip
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nameclf.data import ChoiceNeeded, Upload, load_dataset, read_table
from nameclf.errors import DataError
from tests.data.saving import FORMATS, PEOPLE, delimited, names, pairs, pasted, workbook, zipped

TEXTS = st.one_of(
    st.sampled_from(["NA", "null", "Name", "Label", "007", "1.0", "'t Hart", '"', "Lee, Jo"]),
    st.from_regex(r"[abÉ王Ж'\"][abñ王ж ,;|'\"\n\t\\]{0,8}[ab王.\"]", fullmatch=True),
)
ROWS = st.lists(st.tuples(TEXTS, st.sampled_from(["NA", "Irish", "中文", "a, b"])), min_size=1)


@pytest.mark.parametrize("form", FORMATS)
@settings(max_examples=20)
@given(rows=ROWS)
def test_a_table_comes_back_from_every_format(form, rows):
    source = FORMATS[form](rows)
    assert pairs(source) == rows
    assert names(source) == [text for text, _ in rows]


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("cp1252", "\r\n"), ("mac-roman", "\r"), ("utf-8-sig", "\r"), ("utf-16-le", "\n")],
)
def test_encodings_and_line_ends_do_not_matter(encoding, end):
    assert pairs(Upload("a.csv", delimited(PEOPLE, lineterminator=end).encode(encoding))) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_file_is_read(encoding):
    text = delimited([("Nolan", "Irish")] * 60_000 + PEOPLE)
    assert pairs(Upload("a.csv", text.encode(encoding)))[-6:] == PEOPLE


def test_mixed_encodings_are_refused_with_the_line():
    content = delimited(PEOPLE * 10_000).encode() + "Jäger,German\n".encode("cp1252")
    with pytest.raises(DataError, match=r"Line 60,002 .* mixes encodings"):
        read_table(Upload("a.csv", content))


def test_lists_by_label_are_read_from_json_fasttext_files_and_folders(tmp_path):
    lists = {label: [t for t, other in PEOPLE if other == label] for _, label in PEOPLE}
    files = {f"{label}.txt": "\n".join(texts) for label, texts in lists.items()}
    files["README.txt"] = "Collected in 2020.\nFree to use."
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    sources = [
        pasted(json.dumps(lists), "a.json"),
        pasted("".join(f"__label__{label} {text}\n" for text, label in PEOPLE), "a.txt"),
        [pasted(text, name) for name, text in files.items()],
        zipped({f"set/{name}": text for name, text in files.items()} | {"other.txt": "a\tb"}),
        tmp_path,
    ]
    for source in sources:
        assert sorted(pairs(source)) == sorted(PEOPLE)
    assert 'Not read: "README.txt".' in load_dataset(tmp_path).notes


@pytest.mark.parametrize(
    "files",
    [
        {"train.csv": delimited(PEOPLE[:4]), "test.csv": delimited(PEOPLE[4:])},
        {"train.txt": delimited(PEOPLE[:4]), "test.txt": delimited(PEOPLE[4:])},
        {
            "train/German.txt": "Jäger\nKöhler",
            "train/Spanish.txt": "Muñoz\nde la Peña",
            "test/Irish.txt": "O'Shea\nNolan",
        },
    ],
)
def test_files_or_folders_named_for_splits_are_those_splits(files):
    dataset = load_dataset(zipped(files))
    assert dataset.split("test").texts == ["O'Shea", "Nolan"]
    assert dataset.class_counts == {"German": 2, "Irish": 2, "Spanish": 2}


def test_an_archive_writes_nothing(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    assert pairs(zipped({"../A.txt": "Ann", "../B.txt": "Bo"})) == [("Ann", "A"), ("Bo", "B")]
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


def test_numbers_in_typed_cells_read_as_they_are_shown():
    rows = [("Kim", 1, 12345678901), ("Lee", 2.0, None), ("Ito", 2.5, 7)]
    table = pd.DataFrame(rows, columns=["name", "label", "id"])
    for source in (
        table,
        workbook(a=[tuple(table), *rows]),
        Upload("a.parquet", table.to_parquet()),
        pasted(table.to_json(orient="records"), "a.json"),
    ):
        dataset = load_dataset(source)
        assert dataset.labels == ["1", "2", "2.5"]
        assert dataset.extras["id"].tolist() == ["12345678901", "", "7"]


def test_a_table_away_from_the_sheets_corner_keeps_its_lines():
    rows = [(None, None, *row) for row in [("name", "label"), *PEOPLE]]
    table = read_table(workbook(a=[(), (), *rows]))
    assert (table.header_line, table.columns, table.lines[0]) == (3, ["name", "label"], 4)


def test_a_workbook_with_several_sheets_asks_which():
    book = workbook(
        about=[("Read me",)], empty=[], people=[("Title",), (), ("name", "label"), *PEOPLE]
    )
    with pytest.raises(ChoiceNeeded, match='"about", "people"') as asked:
        read_table(book)
    assert (asked.value.what, asked.value.candidates) == ("sheet", ["about", "people"])
    table = read_table(book, sheet="People")
    assert (table.sheet, table.lines[0], len(table.cells)) == ("people", 4, 6)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Upload("a.csv", b""), "is empty"),
        (pasted(" \n\n"), "is empty"),
        (pasted("name,label\n"), "no rows"),
        (Upload("a.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256))), "not a table"),
        (pasted("<!DOCTYPE html><p>a,b</p>"), "web page"),
        (zipped({"word/document.xml": "<a/>"}, "a.docx"), "document"),
        (Upload("a.csv.gz", gzip.compress(delimited(PEOPLE).encode())[:-12]), "cut short"),
        (Upload("a.xlsx", FORMATS["xlsx"](PEOPLE).content[:-200]), "cut short"),
        (Upload("a.xls", FORMATS["xls"](PEOPLE).content[:-2000]), "cut short"),
        (Upload("a.ods", FORMATS["ods"](PEOPLE).content[:-200]), "cut short"),
        (Upload("a.parquet", FORMATS["parquet"](PEOPLE).content[:-50]), "cut short"),
        (Upload("a.json", FORMATS["records"](PEOPLE).content[:-9]), "cut short"),
        (zipped({"a.csv": "x,y", "b.csv": "x,y"}), "several tables"),
        (zipped({"a.txt": "Kim\tKorean", "b.txt": "Ito\tJapanese"}), "has columns"),
        (zipped({f"{a}/{b}.txt": "x" for a in "ab" for b in "12"}), "several folders"),
        (zipped({"a.png": "x"}), "no table"),
        ("no/such/file.csv", "no file or folder"),
    ],
)
def test_an_unusable_file_is_refused_in_one_line_with_the_cause(source, cause):
    with pytest.raises(DataError, match=cause) as refusal:
        load_dataset(source)
    assert "\n" not in str(refusal.value)
