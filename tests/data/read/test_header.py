"""Delimited text as people type it."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nameclf.data import load_dataset, read_table
from nameclf.data.read import files
from nameclf.errors import DataError
from tests.data.saving import PEOPLE, delimited, pairs, pasted

BODY = delimited(PEOPLE, header=None)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "Survey\nExported,3 May,by Jo\n\n Last Name , Country \n" + BODY,
        "surname,origin\n" + BODY + "\nTotal,6\nSource: a survey\n",
        "surname,origin\n" + delimited(PEOPLE[:3], None) + delimited(PEOPLE[3:]),
        "sep=;\n" + delimited(PEOPLE, delimiter=";"),
        "Apellido,Herkunftsland\n" + BODY,
        "姓,国籍\n" + BODY,
        "Efternavn,Oprindelse\n" + BODY,
        "Vezetéknév,Származás\n" + BODY,
        "שם משפחה,מוצא\n" + BODY,
        "นามสกุล,สัญชาติ\n" + BODY,
        "Who,Heritage\n" + BODY,
        "0,1\n" + BODY,
        "surname,origin,remark\n" + BODY,
        "surname,origin\n" + BODY.replace("\r\n", ",\n"),
        delimited(PEOPLE, delimiter="|"),
        delimited(PEOPLE, quoting=csv.QUOTE_ALL).replace('","', '", "'),
        delimited(PEOPLE).replace("Nolan", "Nolan\0\0"),
        delimited(PEOPLE).replace("ä", "a\u0308"),
    ],
)
def test_an_untidy_file_reads_like_a_clean_one(text):
    assert pairs(text) == PEOPLE


@pytest.mark.parametrize(
    "first",
    [
        ("my user_name is not a header of anything", "Post"),
        ("Name", "German"),
        ("Label", "French"),
        ("Land", "Dutch"),
        ("Ito", "Japanese"),
    ],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(first):
    assert pairs(delimited([first, *PEOPLE * 5], header=None))[0] == first


@pytest.mark.parametrize("last", [("Totally dull", "Bad"), ("It goes like this:", "Odd")])
def test_a_last_row_of_data_is_not_taken_for_a_footer(last):
    assert pairs(delimited([*PEOPLE, last]))[-1] == last


def test_a_column_of_splits_gives_an_unfamiliar_header_away():
    teams = [(name, f"Team {label}") for name, label in PEOPLE]  # no places to give it away
    rows = [(*pair, split) for split in ("Train", "Test") for pair in teams]
    assert pairs(delimited(rows, header=("Who", "Whence", "Pile"))) == teams * 2
    assert pairs(delimited(rows, header=None)) == teams * 2


def test_the_user_can_overrule_the_guess_about_the_header():
    assert pairs("Who,Dutch\n" + BODY) == [("Who", "Dutch"), *PEOPLE]
    assert pairs("Who,Dutch\n" + BODY, header=True) == PEOPLE
    assert pairs("Who,Dutch\n" + BODY, text_column="who") == PEOPLE
    assert pairs(delimited(PEOPLE), header=False)[0] == ("surname", "origin")


@pytest.mark.parametrize("separator", ";\t")
def test_a_comma_in_every_name_is_not_the_separator(separator):
    rows = [("Ruiz, Ana", "Spanish"), ("Vogel, Jan", "German"), ("Roth, Eva", "German")]
    assert pairs(delimited(rows, header=None, delimiter=separator)) == rows


@pytest.mark.parametrize("separator", ",;\t")
def test_long_documents_do_not_hide_the_separator(separator):
    document = 'From: a, b; c\n\t"Well", she said | and left.\n' * 400 + "End"
    rows = [(f"{number} {document}", "post") for number in range(3)]
    assert pairs(delimited(rows, header=None, delimiter=separator), text_column=1) == rows


def test_every_row_left_out_is_listed_with_its_line_and_reason():
    text = 'Title\nname,label\n"two\nlines",a\n,b\nKim\n\nRuiz, Ana,c\nLee,d\n'
    dataset = load_dataset(pasted(text))
    assert dataset.rows["line"].tolist() == [3, 9]
    assert dataset.skipped.to_numpy().tolist() == [
        [1, "above the header", "Title"],
        [5, "no text", " | b"],
        [6, "no label", "Kim"],
        [8, "more cells than the table has columns", "Ruiz |  Ana | c"],
    ]


def test_rows_that_are_all_longer_than_the_header_are_not_shifted():
    with pytest.raises(DataError, match="more cells"):
        pairs("name,label\nRuiz,Ana,Spanish\nVogel,Jan,German\n")


@pytest.mark.parametrize("later", ["Lee,b\n", '"Lee",b\n', '"Lee,b\n'])
def test_an_unclosed_quote_does_not_swallow_rows(later):
    with pytest.raises(DataError, match=r"quote on line 3 .* never closed"):
        pairs('name,label\nIto,a\n"Kim,a\nRoy,b\n' + later)


def test_quotes_inside_a_cell_are_text():
    found = pairs('name,label\n"Red" Adair,a\nJo "JJ" Lee,b\nO"Neil,b\n')
    assert [text for text, _ in found] == ['"Red" Adair', 'Jo "JJ" Lee', 'O"Neil']


@given(st.lists(st.lists(st.text('a", \n', max_size=30), min_size=2, max_size=2), max_size=12))
def test_cells_and_lines_do_not_depend_on_where_blocks_end(rows):
    rows = [*rows, ["last", "row"]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK", 32)
        table = read_table(pasted("sep=,\n" + delimited(rows, lineterminator="\n")))
    assert table.cells.to_numpy().tolist() == rows
    assert table.lines[-1] == 2 + len(rows) + sum("".join(row).count("\n") for row in rows)
