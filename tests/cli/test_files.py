"""What the commands say about the files that they read, and how they write."""

import errno
import io
import json
import os
import subprocess
import sys

import pytest

from nameclf.data import read_table
from tests.cli.conftest import rows
from tests.helpers import ROOT

TITLED = "name;label\np;q\nЗубаров;Russian\nRossini;Italian\n".encode("koi8-r")
CHOSEN = ("--header-line", 2, "--encoding", "KOI8_R", "--text-column", "p")


@pytest.mark.parametrize("name", ["inspect", "train", "evaluate"])
def test_a_command_shows_and_takes_the_column_header_and_encoding(run, name, model_file, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(TITLED)
    arguments = (name, path, *CHOSEN, *(("--model-file", model_file) if name == "evaluate" else ()))
    assert "Text: p. Label: q. Header: line 2. Encoding: koi8-r." in run(*arguments)
    found = json.loads(run(*arguments, "--json"))
    read = found.get("read", found)
    assert (read["text_column"], read["header_line"], read["encoding"]) == ("p", 2, "koi8-r")


def test_predict_says_what_it_took_on_standard_error(run, model_file, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(TITLED)
    answers = rows(run("predict", "--input", path, "--model-file", model_file, *CHOSEN))
    assert [row["p"] for row in answers] == ["Зубаров", "Rossini"]
    assert run.stderr == "nameclf: Text: p. Header: line 2. Encoding: koi8-r.\n"


def test_only_the_built_in_model_is_scored_on_given_names_too(run, model_file, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Vorname;Nachname;Land\nIvan;Zubarov;Russian\nLuca;Rossini;Italian\n"
    )
    assert "Text: Nachname + Vorname. Label: Land." in run("evaluate", path)
    assert "Text: Nachname. Label: Land." in run("evaluate", path, "--model-file", model_file)


def test_evaluate_asks_what_codes_are_of(run, model_file, tmp_path):
    (path := tmp_path / "a.csv").write_text("surname,origin\nZubarov,Russian\nRossini,sv\n")
    arguments = ("evaluate", path, "--model-file", tmp_path / "m")
    (tmp_path / "d.csv").write_text("name,label\nBerg,Swedish\nRuiz,Spanish\nSokolov,Russian\n")
    run("train", tmp_path / "d.csv", "--model", "linear", "--out", tmp_path / "m")
    assert "Use --codes." in run(*arguments, status=2)
    assert "sv as Swedish" in run(*arguments, "--codes", "languages")


def test_other_columns_pass_through_to_a_file(run, shared, model_file, tmp_path):
    source = shared / "inputs/reported/passed-through.csv"
    arguments = ("predict", "--input", source, "--model-file", model_file)
    assert run(*arguments, "--out", tmp_path / "a.XLSX") == ""
    inputs = read_table(source).cells
    assert read_table(tmp_path / "a.XLSX").cells[inputs.columns].equals(inputs)
    run(*arguments, "--out", tmp_path / "a.csv")
    written = (tmp_path / "a.csv").read_text("utf-8")
    assert written == run(*arguments)
    assert [row["balance"] for row in rows(written)] == ["-12.5", "+3", "'=1+1"]


def test_out_spares_the_input_and_is_whole_or_untouched(run, model_file, tmp_path):
    (source := tmp_path / "in.csv").write_text("id,name\n" + "1,Kim\n" * 9 + "2,Ruiz,Ana\n")
    (tmp_path / "link.csv").hardlink_to(source)
    (old := tmp_path / "old.csv").write_text("kept")
    for given, out, cause in [
        (source, source, "would overwrite"),
        (source, tmp_path / "link.csv", "would overwrite"),
        (tmp_path, source, "would overwrite"),
        (source, tmp_path / "a.pdf", ".csv or .xlsx"),
        (source, old, "more cells"),
    ]:
        assert cause in run(
            "predict", "--input", given, "--model-file", model_file, "--out", out, status=2
        )
    assert old.read_text() == "kept"


class Disk(io.RawIOBase):
    """Takes a few bytes at a time, until it is full."""

    def __init__(self, room):
        self.room, self.content = room, b""

    def writable(self):
        return True

    def write(self, content):
        if len(self.content) >= self.room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self.content += bytes(content[:7])
        return len(content[:7])


@pytest.mark.parametrize(
    "line",
    [
        "--help",
        "inspect {toy}",
        "inspect {toy} --json",
        "train {toy}",
        "evaluate {toy} --model-file {model}",
        "predict Rossini --model-file {model}",
    ],
)
def test_a_full_disk_is_one_line_and_status_2(run, line, toy_file, model_file, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Disk(20), write_through=True))
    arguments = [word.format(toy=toy_file, model=model_file) for word in line.split()]
    assert (
        run(*arguments, status=2)
        == f"nameclf: Could not write the output: {os.strerror(errno.ENOSPC)}.\n"
    )


def test_short_writes_lose_nothing(run, toy_file, model_file, monkeypatch):
    arguments = ("predict", "--input", toy_file, "--model-file", model_file)
    whole, disk = run(*arguments), Disk(10**6)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(disk, write_through=True))
    run(*arguments)
    assert disk.content.decode() == whole


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_real_full_device_and_a_closed_pipe(unbuffered):
    def helped(target):
        with open(target, "wb") as output:  # noqa: PTH123
            done = subprocess.run(
                [sys.executable, "-m", "nameclf", "--help"],
                stdout=output,
                stderr=subprocess.PIPE,
                cwd=ROOT,
                env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            )
        return done.returncode, done.stderr.count(b"\n")

    reader, writer = os.pipe()
    os.close(reader)
    assert (helped("/dev/full"), helped(writer)) == ((2, 1), (141, 0))
