"""Names in, and tables out."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nameclf.data import ChoiceNeeded, Upload, load_dataset, read_names, to_csv
from nameclf.data.read import files
from nameclf.errors import DataError
from tests.data.saving import delimited, names, pasted


def test_a_plain_list_keeps_its_order_blanks_repeats_and_spaces():
    lines = ["van der Meer", "", "Kim", "Kim", "Ruiz, Ana", "Label"]
    assert names("\n".join(lines) + "\n\n") == lines
    assert names("Surname\n" + "\n".join(lines)) == lines


def test_the_inputs_columns_come_back_untouched():
    ((cells, found),) = read_names(pasted("id,surname,age\n007, Kim ,1.50\n008,,\n009,NA,3\n"))
    assert found == ["Kim", "", "NA"]
    assert cells.to_numpy().tolist()[:2] == [["007", " Kim ", "1.50"], ["008", "", ""]]


@pytest.mark.parametrize(
    "lines",
    [["Ruiz, Ana", "Ruiz, Eva", "Roth, Jan"], ["Good, really", "Bad, really", "Dull, really"]],
)
def test_lines_with_commas_are_asked_about_and_can_be_kept_whole(lines):
    with pytest.raises(ChoiceNeeded, match="one text per line"):
        names("\n".join(lines))
    assert names("\n".join(lines), one_per_line=True) == lines
    assert names("\n".join(["name", *lines])) == lines


def test_a_row_that_does_not_fit_is_refused_rather_than_lost():
    with pytest.raises(DataError, match=r"Line 3 .* more cells"):
        names("id,name\n1,Kim\n2,Ruiz, Ana\n3,Ito\n")


def test_a_large_file_comes_in_bounded_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 1_000)
    expected = [f"Kim{number}" if number % 3 else "" for number in range(2_000)]
    path = tmp_path / "names.csv"
    path.write_text(delimited(enumerate(expected), ("id", "name")))
    batches = [batch for _, batch in read_names(path)]
    assert max(map(len, batches)) < 200
    assert [name for batch in batches for name in batch] == expected


def test_no_text_in_an_export_runs_as_a_formula():
    texts = ["=1+1", "+1+1", "-x", "@cell", " =A1", "\tx", "O'Neil", "a-b"]
    table = pd.DataFrame({"=head": texts, "kind": pd.Categorical(texts), "score": -0.5})
    header, *rows = csv.reader(io.StringIO(to_csv(table).decode()))
    guarded = ["'" + text for text in texts[:6]] + texts[6:]
    assert header == ["'=head", "kind", "score"]
    assert rows == [[text, text, "-0.5"] for text in guarded]
    assert to_csv(table[:1], header=False) == b'"\'=1+1","\'=1+1",-0.5\n'


@given(st.lists(st.from_regex(r"[=@'\-a王][a'=\", ]{0,4}[a\"]", fullmatch=True), min_size=1))
def test_a_downloaded_table_reads_back_to_the_same_rows(texts):
    table = pd.DataFrame({"surname": texts, "class": "=x", "text": "t", "Line": "9", "n": 1.25})
    dataset = load_dataset(table, text_column="surname", weight_column="n")
    assert list(dataset.table())[-2:] == ["text (2)", "Line (2)"]
    again = load_dataset(Upload("a.csv", to_csv(dataset.table())), weight_column="weight")
    columns = ["text", "label", "split", "weight"]
    pd.testing.assert_frame_equal(again.rows[columns], dataset.rows[columns])


def test_parquet_comes_in_bounded_batches(tmp_path):
    names = [f"Kim{number}" for number in range(150_000)]
    pd.DataFrame({"name": names}).to_parquet(tmp_path / "names.parquet")
    batches = [batch for _, batch in read_names(tmp_path / "names.parquet")]
    assert max(map(len, batches)) < 70_000
    assert [name for batch in batches for name in batch] == names
