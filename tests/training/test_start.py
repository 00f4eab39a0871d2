"""Starting from the built-in model."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import LogisticRegression

from nameclf import Classifier, load_dataset
from nameclf.analysis.scores import score
from nameclf.data import edits
from nameclf.errors import ModelFileError, SettingError
from nameclf.training import starting
from nameclf.training.presets import PRESETS, Shape, resolve
from nameclf.workspace import deleted, results
from nameclf.workspace.runs import MODEL
from nameclf.workspace.store import Workspace
from tests.helpers import ROOT, few_of_each, stored_run
from tests.model.test_modelfile import rewritten

OFFICES = {
    "east": ["Haruto Sato", "Yui Tanaka", "Kenji Mori", "Aoi Kobayashi", "Ren Ito", "Mei Kato"],
    "north": ["Aino Virtanen", "Eero Laine", "Onni Mäkelä", "Sanna Niemi", "Ville Koski", "Oona Aho"],
    "south": ["Luca Rossi", "Giulia Conti", "Marco Greco", "Sara Ferrari", "Paolo Gallo", "Elisa Riva"],
}  # fmt: skip
STRANGERS = {"NAKAMURA Hiroshi": "east", "Jussi Heikkinen": "north", "Esposito": "south"}


@pytest.fixture(scope="module")
def offices():
    rows = [(name, office) for office, names in OFFICES.items() for name in names]
    return load_dataset(pd.DataFrame(rows, columns=["name", "label"]))


@pytest.fixture(scope="module")
def started(offices):
    return Classifier().fit(offices)


def test_a_few_whole_names_teach_it_labels_of_ones_own(started):
    assert started.predict(list(STRANGERS)).tolist() == list(STRANGERS.values())
    assert started.cross_validation_.correct.mean() > 0.9


def test_the_network_trains_as_it_would_without_the_start(started, offices):
    scratch, names = Classifier(start="scratch").fit(offices), list(STRANGERS)
    assert started.history_[0].step_loss == scratch.history_[0].step_loss
    assert np.array_equal(
        started.without_start().predict_proba(names), scratch.predict_proba(names)
    )
    assert (
        started.history_[0].epochs[-1].started_accuracy
        > started.history_[0].epochs[-1].val_accuracy
    )


def test_which_presets_and_data_have_it():
    def starts(shape):
        return {name for name in PRESETS if resolve(name, shape, {})[0].start == "builtin"}

    assert starts(Shape(500, 3, False, False)) == {n for n in PRESETS if "textbook" not in n}
    assert starts(Shape(500, 3, True, True)) == starts(Shape(500_000, 3, False, True)) == set()
    with pytest.raises(SettingError, match="reads names"):
        Classifier(start="builtin").fit(load_dataset("sentences"))


def test_it_is_off_for_world_however_edited():
    world = load_dataset("world")
    some = edits.drop_rows(world, world.rows.index[~world.rows["label"].isin(["Thai", "Irish"])])
    classifier = Classifier("linear").fit(some)
    assert (classifier.trained.start, classifier.trained.notes) == (None, [])
    assert Workspace.owners().add_data(some).shape.is_world
    with pytest.raises(SettingError, match="on world"):
        Classifier(start="builtin").fit(some)


@pytest.mark.parametrize("labelled_by", ["sex", "length", "first letter", "chance"])
def test_it_does_no_harm_to_labels_that_are_not_origins(labelled_by, shared):
    rows = pd.read_csv(shared / "data/published/popular-names.txt", sep="\t", header=None)
    rows = rows.drop_duplicates(0)
    names = rows[0].tolist()
    labels = {
        "sex": rows[1],
        "length": rows[0].str.len() > 5,
        "first letter": rows[0] < "J",
        "chance": np.random.default_rng(0).random(len(names)) < 0.5,
    }[labelled_by]
    first, second = (
        Classifier(start=start).fit(names, np.array(labels)).cross_validation_.correct.astype(int)
        for start in ("builtin", "scratch")
    )
    gains = first - second
    assert gains.mean() >= -2 * gains.std() / len(gains) ** 0.5


def test_a_start_that_adds_nothing_is_left_out_unless_it_was_asked_for(toy, toy_mlp):
    assert toy_mlp.trained.start is None
    assert "added nothing" in toy_mlp.trained.notes[0]
    assert Classifier(start="builtin").fit(toy).trained.start


def test_the_unseen_score_says_what_the_start_had_met(started):
    rows = {"name": ["Luca Rossi", "Esposito", "Nakamura", "Zubbarellotti"], "label": "south"}
    scores = score(started.evaluate(load_dataset(pd.DataFrame(rows))))
    assert (scores.unseen_rows, scores.met_rows, scores.new_accuracy.value) == (3, 2, 1)
    assert "the names of 2 of the 3 unseen rows" in scores.on_the_start


def test_a_result_says_what_the_start_added(book):
    names, labels = few_of_each(book, 10, 0)
    data = load_dataset(pd.DataFrame({"name": names, "label": labels}))
    result, scratch = stored_run(data).result, stored_run(data, start="scratch").result
    assert (
        result.start.accuracy == result.scores.accuracy.value > scratch.scores.accuracy.value + 0.2
    )
    assert result.start.accuracy_without == scratch.scores.accuracy.value
    assert scratch.start is None


def test_the_layer_is_scikit_learns():
    rng = np.random.default_rng(0)
    features, weights = rng.normal(1, 0.3, (300, 8)), rng.random(300) + 0.5
    labels = (features[:, :3] + rng.normal(0, 0.2, (300, 3))).argmax(1)
    given = torch.tensor(features).float(), torch.tensor(labels), torch.tensor(weights).float()
    ours = starting.through(starting._logistic(*given, 3, 4.0), given[0]).softmax(1)
    theirs = LogisticRegression(alpha=1 / 4).fit(features, labels, weights / weights.mean())
    assert np.abs(ours.numpy() - theirs.predict_proba(features)).mean() < 0.01


def test_a_saved_model_needs_no_builtin_model(started, tmp_path):
    started.save(tmp_path / "m.nameclf")
    shutil.copytree(ROOT / "nameclf", tmp_path / "nameclf")
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("builtin"))
    script = "import nameclf; print(nameclf.Classifier.load('m.nameclf').predict_proba(['Esposito']).tolist())"
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert json.loads(said) == started.predict_proba(["Esposito"]).tolist()
    assert pickle.loads(pickle.dumps(started)).predict(["Esposito"]) == ["south"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda a, d: a.pop("start.encoder"), "lacks its start"),
        (lambda a, d: d["start"].update(digest="../token"), "don't fit"),
        (lambda a, d: d["start"].update(digest="0" * 64), "checksum"),
        (lambda a, d: d["start"].update(name="other"), "no kind"),
        (lambda a, d: a.update({"start.layer": a["start.layer"][1:]}), "don't fit"),
    ],
)
def test_a_damaged_start_is_refused(started, change, cause):
    with pytest.raises(ModelFileError, match=cause):
        Classifier.from_bytes(rewritten(started.to_bytes(), change))


def test_a_workspace_keeps_one_copy_for_as_long_as_a_run_needs_it(offices, started):
    workspace = Workspace.owners()
    runs = [stored_run(offices, "linear"), stored_run(offices)]
    runs.append(workspace.add_model(Classifier.from_bytes(started.to_bytes()).trained, "a file"))
    (shelved,) = workspace.root.glob("starts/*")
    assert workspace.megabytes() < shelved.stat().st_size / 2**20 + 2
    assert Classifier.from_bytes(runs[1].model_file()).predict(["Esposito"]) == ["south"]
    assert Classifier.load(runs[1].folder / MODEL).predict(["Esposito"]) == ["south"]
    gone = [deleted.delete_run(workspace, run) for run in runs]
    for deletion in gone:
        workspace.make_room(0)
        assert shelved.exists()
        deleted.erase(workspace, deletion)
    workspace.make_room(0)
    assert not shelved.exists()


def test_retraining_a_run_that_had_no_start_adds_none(home):
    shutil.copytree(ROOT / "tests/samples/format-1/workspace", home / "workspace")
    (run,) = Workspace.owners().runs()
    assert results.settings_again(run, run.data)["start"] == "scratch"
