"""Small files that stand for vast ones, read in a process with little memory and time."""

import gzip
import json
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from nameclf.data import limits, read_table
from nameclf.data.read import files
from nameclf.errors import DataError
from tests.data.read.test_damage import parts
from tests.data.saving import FORMATS, PEOPLE, parquet, pasted, zipped
from tests.helpers import ROOT

CAPPED = """
import json, pathlib, re, resource, sys
from nameclf.data import load_dataset
from nameclf.errors import DataError

resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (40, 40))
results = {}
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        data = load_dataset(path)
        results[path.name] = [len(data), data.skipped["line"].tolist()]
    except DataError as error:
        results[path.name] = str(error)
peak = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())
print(json.dumps([results, int(peak[1]) // 1024]))
"""


def write_samples(folder):
    for cell in ("ALL100000", "XFD20000"):
        book = openpyxl.Workbook()
        for row in [("surname", "origin"), *PEOPLE * 30]:
            book.active.append(row)
        book.active[cell] = "x"
        book.save(folder / f"{cell}.xlsx")
    with xlsxwriter.Workbook(folder / "shared.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["a" * 32_000] * 40_000)
    inner = parts(FORMATS["ods"](PEOPLE))
    stray = (
        b'<table:table-row table:number-rows-repeated="99000"><table:table-cell/></table:table-row>'
        b'<table:table-row><table:table-cell table:number-columns-repeated="999"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    content = inner["content.xml"].replace(b"</table:table>", stray + b"</table:table>")
    (folder / "stray.ods").write_bytes(zipped(inner | {"content.xml": content}).content)
    texts = pa.DictionaryArray.from_arrays([0, 1] * 10_000, ["a" * 100_000, "b" * 100_000])
    lists = pa.ListArray.from_arrays(range(20_001), texts)
    for name, column in {"texts": texts, "lists": lists}.items():
        upload = parquet(pa.table({"text": column}), store_schema=False)
        (folder / f"{name}.parquet").write_bytes(upload.content)
    records = gzip.compress(b'{"name":"Kim","label":"a"},' * 100_000)
    (folder / "many.json.gz").write_bytes(
        gzip.compress(b"[") + records * 60 + gzip.compress(b"{}]")
    )
    wide = [{"text": "a" * 100_000, "label": list(map(str, range(20_000)))}]
    (folder / "spread.json").write_text(json.dumps(wide))


@pytest.mark.skipif(sys.platform != "linux", reason="the caps and the peak are Linux's")
def test_cost_follows_the_real_content(tmp_path):
    write_samples(tmp_path)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    results, megabytes = json.loads(done.stdout)
    assert results["ALL100000.xlsx"] == [180, [100_000]]
    assert results["XFD20000.xlsx"] == [180, [20_000]]
    assert "row 99,008 and column 1,000" in results["stray.ods"]
    assert "limit of 5,000,000 rows" in results["many.json.gz"]
    for name in ("shared.xlsx", "texts.parquet", "lists.parquet", "spread.json"):
        assert "unpacked" in results[name]
    assert megabytes < 600


@given(st.lists(st.text('\\"[]{},a', max_size=12), min_size=2, max_size=8))
def test_json_rows_are_counted_whatever_their_texts_hold(texts):
    source = pasted(json.dumps([{"name": text} for text in texts]), "a.json")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK", 17)
        patch.setattr(limits.ROWS, "most", len(texts))
        assert read_table(source, encoding="utf-8").cells["name"].tolist() == texts
        patch.setattr(limits.ROWS, "most", len(texts) - 2)
        patch.setattr(json, "JSONDecoder", None)  # it must not get that far
        with pytest.raises(DataError, match="limit"):
            read_table(source, encoding="utf-8")
