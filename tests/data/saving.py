"""One table, saved in each way that the reader takes."""

import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pyarrow.parquet
import xlwt

from nameclf.data import Upload, load_dataset, read_names

PEOPLE = [
    ("Jäger", "German"),
    ("Köhler", "German"),
    ("Muñoz", "Spanish"),
    ("de la Peña", "Spanish"),
    ("O'Shea", "Irish"),
    ("Nolan", "Irish"),
]


def pasted(text, name="data.csv"):
    return Upload(name, text.encode())


def pairs(source, **choices):
    dataset = load_dataset(pasted(source) if isinstance(source, str) else source, **choices)
    return list(zip(dataset.texts, dataset.labels, strict=True))


def names(source, **choices):
    source = pasted(source) if isinstance(source, str) else source
    return [name for _, batch in read_names(source, **choices) for name in batch]


def delimited(rows, header=("surname", "origin"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows] if header else rows)
    return text.getvalue()


def zipped(files, name="data.zip"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return Upload(name, content.getvalue())


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return Upload("data.xlsx", content.getvalue())


def parquet(table, **options):
    content = io.BytesIO()
    pyarrow.parquet.write_table(table, content, **options)
    return Upload("a.parquet", content.getvalue())


def old_workbook(rows):
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("people")
    for line, row in enumerate([("surname", "origin"), *rows]):
        for place, cell in enumerate(row):
            sheet.write(line, place, cell)
    book.save(content)
    return Upload("data.xls", content.getvalue())


def open_document(rows):
    content = io.BytesIO()
    frame(rows).to_excel(content, engine="odf", index=False)
    return Upload("data.ods", content.getvalue())


def frame(rows):
    return pd.DataFrame(rows, columns=["surname", "origin"])


FORMATS = {
    "csv": lambda rows: pasted(delimited(rows)),
    "quoted": lambda rows: pasted(delimited(rows, quoting=csv.QUOTE_ALL)),
    "semicolons": lambda rows: pasted(delimited(rows, delimiter=";")),
    "utf-16 tabs": lambda rows: Upload("a.txt", delimited(rows, delimiter="\t").encode("utf-16")),
    "gzip": lambda rows: Upload("a.csv.gz", gzip.compress(delimited(rows).encode("utf-8-sig"))),
    "zip": lambda rows: zipped({"set/a.csv": delimited(rows), "set/README.txt": "Hello"}),
    "xlsx": lambda rows: workbook(people=[("surname", "origin"), *rows]),
    "xls": old_workbook,
    "ods": open_document,
    "parquet": lambda rows: Upload("a.parquet", frame(rows).to_parquet()),
    "delta parquet": lambda rows: parquet(
        pyarrow.table(frame(rows)), use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "frame": frame,
    "records": lambda rows: pasted(frame(rows).to_json(orient="records"), "a.json"),
    "json lines": lambda rows: pasted(frame(rows).to_json(orient="records", lines=True), "a.jsonl"),
    "pandas json": lambda rows: pasted(frame(rows).to_json(), "a.json"),
    "json columns": lambda rows: pasted(json.dumps(frame(rows).to_dict("list")), "a.json"),
    "json split": lambda rows: pasted(frame(rows).to_json(orient="split"), "a.json"),
}
