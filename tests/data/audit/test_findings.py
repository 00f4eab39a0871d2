"""Plant a fault, find it, and fix it."""

import json
from itertools import product

import pandas as pd
import pytest

from nameclf.data import edits, load_dataset
from nameclf.data.audit import audit
from nameclf.errors import DataError

SOUND = [
    (f"{stem}{a}{b}", label, "test" if a == "a" else "val" if a == "e" else "train")
    for stem, label in (("Kov", "Czech"), ("Yam", "Japanese"))
    for a, b in product("aeiouy", "klmnprst")
]


def build(*planted, rows=SOUND):
    table = pd.DataFrame([*rows, *planted], columns=["name", "label", "split"])
    return load_dataset(table.assign(id=table.index))


def findings(dataset):
    return {finding.kind: finding for finding in audit(dataset).findings}


def test_sound_data_has_no_findings():
    report = audit(build(("van de la Peña-O’Shea", "Czech", "train"), ("王", "Japanese", "train")))
    assert (report.findings, report.ceiling) == ([], 1)


@pytest.mark.parametrize(
    ("kind", "planted"),
    [
        ("test-leak", [("KOVÍK", "Japanese", "test")]),
        ("validation-leak", [("Kovik", "Czech", "val")]),
        ("repeated-rows", [("kovik", "Czech", "train")] * 2),
        ("label-lists", [("Lee", "czech, Japanese", "train"), ("Li", "Czech/Thai", "train")]),
        ("not-names", [(text, "Czech", "train") for text in ("Back To Top Now", "A1", "-", "a@b")]),
        ("small-classes", [("Ng", "Thai", "train"), ("Oh", "Korean", "train")]),
    ],
)
def test_a_planted_fault_is_found_and_each_fix_removes_it(kind, planted):
    dataset = build(*planted)
    before = dataset.table()
    finding = findings(dataset)[kind]
    assert dataset.rows.loc[finding.rows, "text"].tolist() == [row[0] for row in planted]
    assert json.loads(json.dumps(finding.to_json()))["rows"] == len(planted)
    assert finding.fixes
    for fix in finding.fixes[: 1 if kind == "small-classes" else None]:
        fixed = fix.apply(dataset)
        assert kind not in findings(fixed)
        assert len(fixed.changes) == 1
        assert fixed.table().loc[5, ["text", "id"]].tolist() == [SOUND[5][0], "5"]
    pd.testing.assert_frame_equal(dataset.table(), before)


def test_names_with_several_labels_cap_the_accuracy():
    dataset = build(("Lee", "Czech", "train"), *[("lee", "Japanese", "train")] * 3)
    assert audit(dataset).ceiling == 0.99
    finding = findings(dataset)["shared-names"]
    assert (len(finding.rows), "99.0%" in finding.detail) == (4, True)
    assert finding.fixes[0].apply(dataset).class_counts == {"Japanese": 51, "Czech": 48}


def test_a_split_that_cannot_train_or_score_a_class_is_reported():
    rows = [(text, label, "test" if label == "Czech" else "train") for text, label, _ in SOUND]
    found = findings(build(rows=rows))
    assert "Czech" in found["untrained-classes"].detail
    assert "Japanese" in found["untested-classes"].detail
    assert not findings(found["untrained-classes"].fixes[0].apply(build(rows=rows)))


def test_capping_a_large_class_touches_only_its_training_rows():
    dataset = build(*[("Kovik", "Czech", "train")] * 500)
    capped = findings(dataset)["imbalance"].fixes[0].apply(dataset)
    assert capped.split("train").class_counts == {"Czech": 160, "Japanese": 32}
    assert len(capped.split("test")) == 16


def test_prose_is_called_text_and_not_judged_as_names():
    found = findings(build(rows=[("I gave it 5 stars!", "good", "train")] * 2))
    assert set(found) == {"one-class", "repeated-rows", "small-classes"}
    assert "2 rows are 1 text." in found["repeated-rows"].detail


def test_the_profile_counts_classes_lengths_scripts_and_characters():
    rows = [("Anna", "a", "train"), ("ANNA", "a", "test"), ("Ян", "b", "train")]
    profile = audit(build(rows=rows)).profile
    assert profile.classes.to_numpy().tolist() == [["a", 2, 1, 1, 0, 1], ["b", 1, 1, 1, 0, 0]]
    assert profile.lengths.to_numpy().tolist() == [[2, 1], [3, 0], [4, 2]]
    assert profile.scripts.to_numpy().tolist() == [["Latin", 8], ["Cyrillic", 2]]
    assert profile.characters.iloc[0].tolist() == ["A", 3]


def test_one_row_per_label_copies_the_row_and_spares_labels_that_only_look_like_lists():
    whole = [("Kim", label, "train") for label in ("Korea, Republic of", "Sci/Tech", "A (b, c)")]
    fixed = edits.one_row_per_label(build(*whole, ("Lee", "czech; Thai", "test"))).table()
    assert fixed["label"].tolist()[96:] == [row[1] for row in whole] + ["Czech", "Thai"]
    assert fixed.iloc[-1][["text", "split", "id"]].tolist() == ["Lee", "test", "99"]


def test_deduplicating_keeps_the_training_copy_and_the_total_weight():
    table = pd.DataFrame({"name": "Kim", "label": "a", "split": ["test", "train"], "n": [1, 2]})
    rows = edits.deduplicate(load_dataset(table, weight_column="n")).rows
    assert rows[["split", "weight"]].to_numpy().tolist() == [["train", 3]]


def test_edits_use_the_known_spelling_of_a_label():
    dataset = edits.relabel(edits.drop_rows(build(), [0]), {1: " japanese", 2: "Thai"})
    assert dataset.labels[:3] == ["Japanese", "Thai", "Czech"]
    merged = edits.merge_classes(dataset, ["thai"], "CZECH")
    assert merged.class_counts == {"Japanese": 49, "Czech": 46}
    assert merged.changes[:2] == ("Dropped 1 row.", "Relabelled 2 rows.")


def test_an_added_row_trains_unless_its_name_is_held_out():
    added = edits.add_rows(build(), ["Novak", "KOVAK"], ["czech", "Slovak"]).table()[-2:]
    assert added[["label", "split", "id"]].to_numpy().tolist() == [
        ["Czech", "train", ""],
        ["Slovak", "test", ""],
    ]


def test_an_added_row_joins_the_group_of_its_name():
    dataset = build()
    dataset.rows["group"] = "all " + dataset.rows["split"]
    rows = edits.add_rows(dataset, ["KOVAK"], ["Czech"]).rows
    assert rows.iloc[-1][["group", "split"]].tolist() == ["all test", "test"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda data: edits.remove_classes(data, ["Czech", "Japanese"]), "no rows"),
        (lambda data: edits.remove_classes(data, ["Thai"]), "no class"),
        (lambda data: edits.relabel(data, {0: " "}), "blank"),
        (lambda data: edits.relabel(data, {999: "Czech"}), "Row 999"),
        (lambda data: edits.add_rows(data, [" "], ["Czech"]), "needs a name"),
    ],
)
def test_an_impossible_edit_is_refused(edit, cause):
    with pytest.raises(DataError, match=cause):
        edit(build())


@pytest.mark.parametrize(
    ("line", "label", "expected"),
    [
        ("Müller, czech", "Japanese", ("Müller", "Czech")),
        ("Müller, German", "German", ("Müller", "German")),
        ("Müller\tCzech", "", ("Müller", "Czech")),
        ("García, María", "Spanish", ("García, María", "Spanish")),
        ("García, María; Czech", "", ("García, María", "Czech")),
    ],
)
def test_a_typed_line_may_end_in_its_class(line, label, expected):
    added = edits.add_rows(build(), *edits.typed_rows(build(), f"\n{line}\n", label))
    assert (added.texts[-1], added.labels[-1], len(added)) == (*expected, len(SOUND) + 1)


@pytest.mark.parametrize(
    ("line", "label"), [("Müller, German", ""), ("Müller", ""), ("Müller\tGerman", "Czech")]
)
def test_a_typed_line_with_no_clear_label_is_asked_about(line, label):
    with pytest.raises(DataError, match="label box"):
        edits.typed_rows(build(), line, label)
