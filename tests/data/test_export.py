import csv
import io

import openpyxl
import pandas as pd
import pytest

from nameclf.data import Upload, limits, read_table, to_csv, to_xlsx
from nameclf.errors import DataError

TEXTS = ["00001", "1234567890123456789", "=1+1", "{=A1}", "+3", "@x", "'a", " a ", "a\r\nb", "王"]
ODD = ["https://example.org", "<r>x</r>", "_x0041_", "a\x07b", "TRUE", "1e5"]


def test_signed_numbers_stay_as_they_are_in_csv():
    numbers, formulas = ["-12.5", "+3", "-1,5", "-.5", "-1e-3", "-4%"], ["-1+1", "+1 (2)", "-1\n=2"]
    content = to_csv(pd.DataFrame({"name": numbers + formulas}))
    cells = [cell for (cell,) in csv.reader(io.StringIO(content.decode()))]
    assert cells[1:] == numbers + ["'" + formula for formula in formulas]


def test_every_text_in_a_workbook_reads_back_exactly_and_none_is_a_formula():
    content = to_xlsx(pd.DataFrame({"=name": TEXTS + ODD}))
    table = read_table(Upload("a.xlsx", content), header=True)
    assert table.cells.to_dict("list") == {"=name": TEXTS + ODD}
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


def test_numbers_are_numbers_in_a_workbook_unless_they_would_lose_digits():
    frame = pd.DataFrame(
        {"p": [0.25, None], "n": [7, 10**18 + 1], "c": pd.Categorical(["a", None])}
    )
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx(frame))).active
    assert list(sheet.values)[1:] == [(0.25, 7, "a"), (None, "1000000000000000001", None)]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"n": range(limits.XLSX_ROWS.most + 1)}), "1,048,575 rows"),
        (pd.DataFrame([range(16_385)]), "16,384 columns"),
        (pd.DataFrame({"text": ["a", "😀" * 16_384]}), "row 2 .* 32,767 characters"),
    ],
)
def test_what_excel_cannot_hold_is_refused(frame, cause):
    with pytest.raises(DataError, match=cause):
        to_xlsx(frame)
