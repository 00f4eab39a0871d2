"""The reference files, read in place."""

import json

import pytest

from nameclf.data import load_dataset
from nameclf.data.audit import audit
from nameclf.errors import DataError
from tests.data.saving import names

CHOICES = {
    "Prenoms.csv": {"text_column": "01_prenom", "label_column": "03_langage"},
    "babyvornamen.xlsx": {
        "sheet": "t1_vornamen2019",
        "text_column": "Phonetischer Name",
        "label_column": "Geschlecht",
    },
}


def answer(path, case):
    if "rows" not in case:
        return {"texts": names(path)}
    dataset = load_dataset(path, **CHOICES.get(path.name, {}))
    return {
        "rows": len(dataset),
        "classes": len(dataset.class_counts),
        "texts": dataset.texts,
        "text_column": dataset.text_column,
        "label_column": dataset.label_column,
    }


def test_every_case_gives_its_stated_answer(shared, subtests):
    for case in json.loads((shared / "inputs/cases.json").read_text("utf-8")):
        path = shared / "inputs" / case["file"]
        with subtests.test(path.name):
            if case.get("refused"):
                with pytest.raises(DataError, match=path.name):
                    load_dataset(path)
                continue
            found = answer(path, case)
            for key in case.keys() - {"file", "why"}:
                assert found[key] == case[key]


def test_documents_of_many_lines_stay_whole(shared):
    dataset = load_dataset(shared / "data/20newsgroups.csv.gz")
    assert (len(dataset), len(dataset.split("test")), len(dataset.skipped)) == (18_846, 7_532, 0)


def details(path):
    return {finding.kind: finding.detail for finding in audit(load_dataset(path)).findings}


def test_the_audit_finds_the_classic_faults(shared):
    assert "Arabic's 2,000 rows are 108 names" in details(shared / "data/names")["repeated-rows"]
    leak = details(shared / "data/surnames_with_splits.csv")["test-leak"]
    assert "Every Arabic test name is also in train (241 rows)" in leak
