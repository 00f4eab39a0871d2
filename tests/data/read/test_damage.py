"""A garbled or damaged file gives the right rows, or one line that names the cause."""

import io
import random
import zipfile

import pyarrow as pa
import pytest

from nameclf.data import ENCODINGS, Upload, load_dataset, read_table
from nameclf.errors import DataError
from tests.data.saving import FORMATS, PEOPLE, delimited, names, pairs, parquet, pasted, zipped

ACCENTED = [*PEOPLE, ("Håkonsen", "Norwegian"), ("Čapek", "Czech"), ("Calà", "Italian")]


@pytest.mark.parametrize("rows", [ACCENTED, [("Иванов", "Russian")], [("佐藤", "Japanese")]])
def test_one_row_in_another_encoding_garbles_nothing(rows):
    source = Upload("a.csv", delimited(rows * 90).encode() + "Müller,German".encode("cp1252"))
    with pytest.raises(DataError, match=f"Line {len(rows) * 90 + 2} .* mixes encodings"):
        pairs(source)


def test_a_mixed_file_is_right_once_the_other_encoding_is_chosen():
    content = delimited(PEOPLE).encode() + "Müller,German".encode("cp1252")
    assert pairs(Upload("a.csv", content), encoding="cp1252") == [*PEOPLE, ("Müller", "German")]


@pytest.mark.parametrize("form", ["csv", "xlsx", "records"])
@pytest.mark.parametrize("wrong", ["cp1252", "mac-roman"])
def test_names_that_were_saved_garbled_are_repaired_and_it_is_said(form, wrong):
    source = FORMATS[form]([(name.encode().decode(wrong), label) for name, label in ACCENTED])
    assert pairs(source) == ACCENTED
    assert names(source) == [name for name, _ in ACCENTED]
    assert any("Repaired garbled letters in 7 cells" in note for note in load_dataset(source).notes)


def test_sound_names_beside_a_garbled_one_are_left_alone():
    sound = ["TOMÍŠEK", "Кузнецов", "Παππάς", "Nguyễn Đức", "Çağlar"]
    assert names("\n".join([*sound, "MÃ¼ller"])) == [*sound, "Müller"]


def test_letters_that_were_lost_are_reported():
    notes = load_dataset(FORMATS["csv"]([("M\ufffdller", "German"), *PEOPLE])).notes
    assert any("lost from 1 cell" in note for note in notes)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_on_the_menu_is_taken_and_reported_by_its_name(encoding):
    name = "äЖαאعก王".encode(encoding, "ignore").decode(encoding)[0] + "a"
    table = read_table(Upload("a.txt", f"name\n{name}\n".encode(encoding)), encoding=encoding)
    assert (table.encoding, table.cells["name"].tolist()) == (encoding, [name])


def parts(upload):
    with zipfile.ZipFile(io.BytesIO(upload.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("form", ["xlsx", "ods"])
def test_a_changed_letter_in_a_workbook_fails_its_checksum(form):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts(FORMATS[form](PEOPLE)).items():
            archive.writestr(name, part)
    assert pairs(Upload("a", content.getvalue())) == PEOPLE
    with pytest.raises(DataError, match=r"^a is cut short or damaged"):
        pairs(Upload("a", content.getvalue().replace(b"Nolan", b"Nolal")))


def test_known_kinds_of_damage_are_named():
    archive = FORMATS["zip"](PEOPLE).content
    rows = pa.table({"name": ["Nolan"], "label": ["Irish"]})
    plain = parquet(rows, compression="none").content
    for source, cause in [
        (Upload("a.zip", archive[:50] + archive[60:]), "damaged"),
        (parquet(rows.replace_schema_metadata({"pandas": '{"columns": 3'})), "damaged"),
        (Upload("a.parquet", plain.replace(b"Nolan", b"No\xffan")), "damaged"),
        (pasted("[" * 2_000 + "]" * 2_000, "a.json"), "nested too deeply"),
        (pasted('[{"a":' * 999 + "1" + "}]" * 999, "a.json"), "nested too deeply"),
        (pasted('[{"name": "\\ud800", "label": "a"}]', "a.json"), "not valid Unicode"),
    ]:
        with pytest.raises(DataError, match=cause):
            load_dataset(source)


def mutated(content, rng):
    start = rng.randrange(len(content))
    end = start + rng.choice([1, 1, 4, 40])
    flipped = bytes([content[start] ^ 1 << rng.randrange(8)]) + content[start + 1 : end]
    marks = bytes(rng.choices(b'"\n,;\t[]{}:\\0 ', k=3))
    middle = rng.choice([b"", flipped, flipped, marks, content[start:end] * 2, rng.randbytes(4)])
    return content[:start] + middle + (content[end:] if rng.random() < 0.9 else b"")


SAMPLES = {form: save for form, save in FORMATS.items() if form != "frame"} | {
    "label files": lambda rows: zipped({f"{label}.txt": name for name, label in rows}),
    "fasttext": lambda rows: pasted("\n".join(f"__label__{b} {a}" for a, b in rows), "a.txt"),
    "json lists": lambda _: pasted('[{"label": "a", "all": [{"name": "Aa"}, {"name": ["Bb"]}]}]'),
}
ROUNDS = 24


@pytest.mark.parametrize("form", SAMPLES)
def test_a_mutated_file_is_read_or_refused_in_one_line(form):
    sample, rng, refusals = SAMPLES[form](PEOPLE), random.Random(form), []
    for turn in range(ROUNDS):
        source = Upload(sample.name, mutated(sample.content, rng))
        is_checksummed = form in ("xlsx", "ods", "gzip")
        if sample.content.startswith(b"PK") and turn % 3 == 0:  # damage that the checksum covers
            inner = parts(sample)
            name = rng.choice(sorted(inner))
            source = zipped(inner | {name: mutated(inner[name], rng)}, sample.name)
            is_checksummed = False
        try:
            found = [name for name, _ in pairs(source)] if turn % 2 else names(source)
        except DataError as refusal:
            refusals.append(str(refusal))
        else:
            assert found == [name for name, _ in PEOPLE] if is_checksummed else found
    assert [refusal for refusal in refusals if "\n" in refusal] == []
