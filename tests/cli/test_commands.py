import errno
import json
import os
import socket

import pytest

from nameclf import Classifier
from nameclf.workspace.store import Workspace
from tests.cli.conftest import rows
from tests.data.read.test_cases import CHOICES
from tests.helpers import command


def test_train_then_evaluate_agree_and_the_app_has_the_run(run, book, shared, tmp_path):
    data = shared / "data/surnames_with_splits.csv"
    trained = json.loads(
        run(
            "train",
            data,
            "--model",
            "linear",
            "--set",
            "epochs=3",
            "--out",
            tmp_path / "m",
            "--json",
        )
    )
    assert (trained["model"], trained["test"]["rows"], trained["seconds"] > 0) == (
        "linear",
        1660,
        True,
    )
    assert trained["test"].keys() >= {"accuracy", "unseen_accuracy", "top3", "macro_f1", "ece"}
    assert (
        json.loads(run("evaluate", data, "--model-file", tmp_path / "m", "--json"))["test"]
        == trained["test"]
    )
    assert f"{trained['test']['accuracy']:.1%}" in run(
        "evaluate", data, "--model-file", tmp_path / "m"
    )
    assert Classifier.load(tmp_path / "m").epochs == 3
    assert [each.name for each in Workspace.owners().runs()] == ["linear 1"]


def test_tiny_data_trains_and_has_no_test(run, tmp_path):
    (tmp_path / "d.csv").write_text(
        "surname,nationality\nWeber,German\nKoch,German\nTanaka,Japanese\n"
    )
    assert json.loads(run("train", tmp_path / "d.csv", "--json"))["test"] is None
    assert "not calibrated" in run("train", tmp_path / "d.csv")


def test_evaluate_maps_labels_and_reports_the_unknown(run, model_file, tmp_path):
    (tmp_path / "d.csv").write_text(
        "surname,country\nZubarov,RU\nRossini,Italy\nTanimoto,Nippon\nJensen,DK\n"
    )
    result = json.loads(
        run(
            "evaluate",
            tmp_path / "d.csv",
            "--model-file",
            model_file,
            "--map",
            "Nippon=japanese",
            "--json",
        )
    )
    assert (result["test"]["rows"], result["test"]["accuracy"], result["unknown_labels"]) == (
        3,
        1,
        {"DK": 1},
    )
    assert result["matched_labels"] == {"RU": "Russian", "Italy": "Italian", "Nippon": "Japanese"}


def test_predict_returns_every_row_with_its_columns_and_no_formula(run, model_file, tmp_path):
    (tmp_path / "in.csv").write_text("id;surname\n007;Zubarov\n008;\n009;Zubarov\n010;=1+1\n")
    answers = rows(
        run("predict", "--input", tmp_path / "in.csv", "--model-file", model_file, "--top", 1)
    )
    assert list(answers[0]) == ["id", "surname", "prediction_1", "probability_1", "note"]
    assert [(row["id"], row["prediction_1"]) for row in answers] == [
        ("007", "Russian"),
        ("008", ""),
        ("009", "Russian"),
        ("010", ""),
    ]
    assert (answers[1]["note"], answers[3]["surname"]) == ("no answer: the input is blank", "'=1+1")


@pytest.mark.parametrize("names", [["Zubarov", "", "Name", ""], [""], ["Rossini, Ada"]])
def test_names_given_as_arguments_all_come_back(run, model_file, names):
    assert [
        row["name"] for row in rows(run("predict", *names, "--model-file", model_file))
    ] == names


def test_the_builtin_model_answers_a_pipe(home):
    done = command("predict", "--input", "-", input="Nakamura\nИванов\n")
    assert (done.stderr, rows(done.stdout)[0]["prediction_1"], rows(done.stdout)[1]["name"]) == (
        "",
        "Japanese",
        "Иванов",
    )


def test_every_reference_case(run, shared, model_file, subtests):
    for case in json.loads((shared / "inputs/cases.json").read_text("utf-8")):
        path = shared / "inputs" / case["file"]
        options = [
            f"--{name.replace('_', '-')}={value}"
            for name, value in CHOICES.get(path.name, {}).items()
        ]
        with subtests.test(path.name):
            if case.get("refused"):
                assert path.name in run("inspect", path, status=2)
            if "rows" in case:
                found = json.loads(run("inspect", path, "--json", *options))
                found["classes"] = len(found["classes"])
                assert all(
                    found[key] == case[key] for key in case.keys() - {"file", "why", "texts"}
                )
                assert f"{case['rows']:,} rows" in run("inspect", path, *options)
            if "texts" in case:
                answers = rows(run("predict", "--input", path, "--model-file", model_file))
                assert [next(iter(row.values())) for row in answers] == case["texts"]
    assert "two classes" in run("train", shared / "inputs/one-class.csv", status=2)
    assert (
        len(
            rows(
                run("predict", "--input", shared / "inputs/blanks.csv", "--model-file", model_file)
            )
        )
        == 6
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect missing.csv", "no file"),
        ("inspect {toy} --text-column 9", "no column"),
        ("inspect {tie}", '"b", "c"'),
        ("train {toy} --model rrn", "Did you mean rnn"),
        ("train {toy} --set epochs=many", "epochs must be a whole number"),
        ("train {toy} --set epochs", "joined by ="),
        ("train {toy} --seed -1", "--seed"),
        ("train {toy} --vectors missing.vec", "missing.vec"),
        ("train {toy} --out {toy}", "would overwrite"),
        ("train {toy} --out nowhere/m.nameclf", "folder that exists"),
        ("evaluate {toy} --model-file {toy}", "not a nameclf model"),
        ("inspect {toy} --no-header --header-line 2", "not both"),
        ("inspect {toy} --encoding klingon", "no encoding"),
        ("inspect {tie}", "Use --label-column."),
        ("inspect sentences --sheet 2", "built-in"),
        ("predict", "Give either"),
        ("predict Weber --top 0", "--top"),
        ("app --address 127.0.0.1", "--share"),
        ("app --share --embed-in example.org", "https://example.org"),
        ("frobnicate", "No such command"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(run, arguments, cause, toy_file, tmp_path):
    (tmp_path / "tie.csv").write_text("surname,b,c\nWeber,x,p\nKoch,x,q\nRossi,y,p\nBruno,y,q\n")
    message = run(
        *(word.format(toy=toy_file, tie=tmp_path / "tie.csv") for word in arguments.split()),
        status=2,
    )
    assert (cause in message, message.count("\n")) == (True, 1), message
    assert Workspace.owners().runs() == []


def test_a_port_in_use_is_a_mistake_too(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in run("app", "--port", taken.getsockname()[1], status=2)


@pytest.mark.parametrize("arguments", [["app"], ["train", "sentences"]])
def test_a_home_that_cannot_be_written_says_what_to_set(run, arguments, monkeypatch, toy_file):
    monkeypatch.setenv("NAMECLF_HOME", str(toy_file / "home"))
    assert "Set NAMECLF_HOME" in run(*arguments, status=2)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_is_utf8_whatever_the_locale(encoding, tmp_path):
    (path := tmp_path / "a.csv").write_text("name,label\n王,中文\nJäger,German\n", "utf-8")
    done = command("inspect", path, env=os.environ | {"PYTHONIOENCODING": encoding}, check=True)
    assert "王 (中文)" in done.stdout


def test_wildcards_that_the_shell_left_are_expanded_in_paths_only(
    run, tmp_path, model_file, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "German.txt": "Koch",
        "Irish.txt": "Nolan",
        "[a].csv": "Ito,x\nLi,x",
    }.items():
        (tmp_path / name).write_text(text)
    assert json.loads(run("inspect", "*.txt", "--json"))["classes"] == {"German": 1, "Irish": 1}
    assert json.loads(run("inspect", "[a].csv", "--json"))["classes"] == {"x": 2}
    assert "no file" in run("inspect", "*.xlsx", status=2)
    assert "would overwrite" in run("train", "*.txt", "--out", "Irish.txt", status=2)
    assert [row["name"] for row in rows(run("predict", "*.txt", "--model-file", model_file))] == [
        "*.txt"
    ]


@pytest.mark.parametrize("full", ["home", "elsewhere"])
def test_a_trained_model_survives_a_full_disk_on_either_side(
    run, toy_file, tmp_path, monkeypatch, full
):
    (tmp_path / "elsewhere").mkdir()
    out, sync = tmp_path / "elsewhere/m.nameclf", os.fsync

    def sync_or_refuse(file):
        if os.fstat(file).st_size > 100_000 and list((tmp_path / full).rglob("*.part")):
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(file)

    monkeypatch.setattr(os, "fsync", sync_or_refuse)
    message = run("train", toy_file, "--out", out, status=2)
    assert ("No space left" in message, "The model is in" in message, message.count("\n")) == (
        True,
        True,
        1,
    )
    kept = out if full == "home" else Workspace.owners().runs()[0].folder / "model.nameclf"
    assert Classifier.load(kept).rank("Zubarov")[0].label == "Russian"
