import pandas as pd
import pytest

from nameclf.data import read_table
from tests.cli.conftest import rows


def test_the_summary_is_the_classifiers_mix(run, toy_mlp, model_file, toy_file):
    found = rows(run("predict", "--input", toy_file, "--model-file", model_file, "--summary"))
    mix = toy_mlp.mix(pd.read_csv(toy_file)["surname"])
    assert list(found[0]) == ["label", "share", "low", "high"]
    assert [row["label"] for row in found] == mix.index.tolist()
    assert [float(row["low"]) for row in found] == pytest.approx(mix["low"].tolist(), abs=1e-5)


def test_it_says_what_it_left_out(run, model_file, tmp_path):
    out = tmp_path / "mix.xlsx"
    run("predict", "Rossini", "123", "--model-file", model_file, "--summary", "--out", out)
    assert "1 of 2 rows. Left out: 1 row with no answer." in run.stderr
    assert read_table(out, header=True).cells["label"].iloc[0] == "Italian"


def test_nothing_to_count_is_one_line(run, model_file):
    error = run("predict", "123", "--model-file", model_file, "--summary", status=2)
    assert error.count("\n") == 1
    assert "no row to estimate" in error


def test_only_a_model_of_people_joins_the_name_columns(run, model_file, tmp_path):
    (file := tmp_path / "people.csv").write_text("First name,Last name\nMin-jun,Lee\nSarah,Lee\n")
    first, second = rows(run("predict", "--input", file))
    assert first["probability_1"] != second["probability_1"]
    first, second = rows(run("predict", "--input", file, "--model-file", model_file))
    assert first["probability_1"] == second["probability_1"]
