import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import pytest

from nameclf import Classifier, load_dataset
from nameclf.data import Upload, edits
from nameclf.errors import SettingError, StorageError, TrainingError
from nameclf.workspace import access, deleted, film, results, versions
from nameclf.workspace.drafts import Draft
from nameclf.workspace.execution import execute
from nameclf.workspace.runs import Limits, Run
from nameclf.workspace.store import Workspace
from tests.helpers import ROOT


@pytest.fixture
def workspace():
    return Workspace.owners()


def trained(workspace, stored, **settings):
    run, claim = workspace.add_run(stored, "linear", 0, settings)
    with claim:
        execute(run)
    claim.release()
    return Run(run.folder)


def test_data_comes_back_whole_and_is_stored_once(workspace, tmp_path):
    (tmp_path / "d.csv").write_text("id,surname,label,n\n007,NA,KR,2\n008,,KR,1\n009,=1+1,null,3\n")
    data = load_dataset(tmp_path / "d.csv", weight_column="n")
    stored = workspace.add_data(data)
    assert workspace.add_data(load_dataset(tmp_path / "d.csv", weight_column="n")) == stored
    (again,) = (each.load() for each in Workspace.owners().datasets())
    for table in ("rows", "extras", "skipped"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(data, table))
    assert (again.notes, again.text_column) == (data.notes, "surname")


def test_an_edit_is_a_new_version_and_edited_test_rows_are_owned_up_to(workspace, toy):
    toy = replace(toy, split_source="file")
    original = workspace.add_data(toy)
    val, test = toy.split("val").rows.index, toy.split("test").rows.index
    second = workspace.add_data(edits.relabel(toy, {val[0]: "Danish"}), original)
    third = workspace.add_data(edits.drop_rows(second.load(), test[:2]), second)
    assert (third.previous, second.previous, len(original.load())) == (second, original, len(toy))
    assert results.remarks(trained(workspace, second), "test") == []
    assert "2 relabelled or dropped" in results.remarks(trained(workspace, third), "test")[0]


def test_data_that_a_run_needs_is_not_deleted(workspace, toy):
    run = trained(workspace, stored := workspace.add_data(toy))
    with pytest.raises(StorageError, match=r"linear 1.*Delete the run first"):
        deleted.delete_data(workspace, [stored], "toy")
    gone = deleted.delete_run(workspace, run)
    deleted.delete_data(workspace, [stored], "toy")
    assert (workspace.runs(), workspace.datasets()) == ([], [])
    deleted.restore(workspace, gone)
    assert (workspace.runs(), workspace.datasets(), deleted.deletions(workspace)) == (
        [run],
        [stored],
        [],
    )


def test_what_was_deleted_gives_way_to_a_visitors_new_work_and_expires(tmp_path, toy, monkeypatch):
    visitor = Workspace(tmp_path / "visitor", Limits(seconds=9, weights=9, megabytes=1, runs=1))
    for number in range(2):
        deleted.delete_data(
            visitor, [visitor.add_data(replace(toy, name=str(number)))], str(number)
        )
    Draft(visitor, "upload").replace(
        [Upload("a", bytes(2**20 - int(visitor.megabytes() * 0.7 * 2**20)))]
    )
    assert [each.about.title for each in deleted.deletions(visitor)] == ["1"]
    deleted.expire(visitor)
    assert len(deleted.deletions(visitor)) == 1
    monkeypatch.setattr(deleted, "KEPT_DAYS", 0)
    deleted.expire(visitor)
    assert list(visitor.root.rglob("*.parquet")) == []


def test_what_a_kill_left_behind_is_cleared_and_takes_no_room(tmp_path, toy):
    visitor = Workspace(
        tmp_path / "visitor", Limits(seconds=99, weights=10**6, megabytes=1, runs=2)
    )
    alive, claim = visitor.add_run(visitor.add_data(toy), "mlp", 0, {})
    dead, dropped = visitor.add_run(alive.data, "mlp", 0, {})
    dropped.release()
    litter = [
        visitor.root / name
        for name in ("data/unlisted/rows.parquet", "runs/unlisted/spare", "vectors/.a.part")
    ]
    litter += [dead.folder / ".b.part", dead.folder / "model.nameclf"]
    for path in litter:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(bytes(2**20))
    (alive.folder / ".being-written.part").touch()
    visitor.add_data(edits.deduplicate(toy))
    assert [path for path in litter if path.exists()] == []
    assert ((alive.folder / ".being-written.part").exists(), dead.again().state) == (True, "failed")
    claim.release()


@pytest.mark.parametrize(("rate", "has_learned"), [(None, True), (3, False), (20, False)])
def test_a_run_no_better_than_the_baseline_says_so(workspace, book, rate, has_learned):
    run, claim = workspace.add_run(
        workspace.add_data(book),
        "mlp",
        0,
        {"start": "scratch"} | ({"learning_rate": rate} if rate else {}),
    )
    with suppress(TrainingError):
        execute(run)
    claim.release()
    result = run.again().result
    assert (result.has_learned and not result.error) == has_learned
    assert has_learned or "learning rate" in (result.error or result.notes[0])


@pytest.mark.parametrize("file", ["run.json", "result.json"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
        ('{"version": 2}', "newer"),
    ],
)
def test_one_bad_run_does_not_take_down_the_list(workspace, toy, file, content, cause):
    bad, _ = (trained(workspace, workspace.add_data(toy)) for _ in range(2))
    (bad.folder / file).write_text(content)
    good, bad = workspace.runs()
    assert (good.state, bad.state, workspace.published()) == ("done", "failed", [])
    assert cause in bad.result.error


def test_damaged_data_says_so_and_can_be_loaded_again(workspace, toy):
    stored = workspace.add_data(toy)
    (stored.folder / "rows.parquet").write_bytes(b"PAR1")
    with pytest.raises(StorageError, match="damaged"):
        stored.load()
    assert workspace.add_data(toy).load().texts == toy.texts


def test_many_writers_at_once_lose_nothing(workspace, toy):
    stored = workspace.add_data(toy)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: trained(Workspace.owners(), stored), range(6)))
    assert sorted(run.name for run in workspace.runs() if run.state == "done") == [
        f"linear {n}" for n in range(1, 7)
    ]


def test_a_visitors_limits(tmp_path, toy):
    def visitor(**limits):
        return Workspace(
            tmp_path / str(limits),
            Limits(**{"seconds": 99, "weights": 10**6, "megabytes": 9, "runs": 2} | limits),
        )

    hurried, cramped, full = visitor(seconds=0), visitor(weights=100), visitor(megabytes=0.005)
    assert "stopped at the limit" in trained(hurried, hurried.add_data(toy)).result.notes[0]
    with pytest.raises(SettingError, match="the limit is 100"):
        trained(cramped, cramped.add_data(toy))
    with pytest.raises(StorageError, match="may store"):
        full.add_data(toy)
    assert full.datasets() == []


def test_no_cookie_or_file_name_spells_a_path(home):
    workspace = access.visitors("../../workspace")
    assert workspace.root.parent == home / "visitors"
    assert workspace.add_vectors("../../../x.txt", b"a 1").parent == workspace.root / "vectors"


def test_only_visitors_of_a_shared_app_expire(monkeypatch, toy, home):
    owner, private = Workspace.owners(), access.visitors("never shared")
    private.add_data(toy)
    monkeypatch.setattr(access.ROOM, "is_open", True)
    gone, back = access.visitors("gone"), access.visitors("back")
    for workspace in (owner, gone, back):
        workspace.add_data(toy)
    long_ago = time.time() - 25 * 3600
    for path in home.rglob("*"):
        os.utime(path, (long_ago, long_ago))
    access.visitors("back")

    def kept():
        access.expire()
        return [len(workspace.datasets()) for workspace in (owner, private, gone, back)]

    with monkeypatch.context() as unshared:
        unshared.setattr(access.ROOM, "is_open", False)
        assert kept() == [1, 1, 1, 1]
    assert kept() == [1, 1, 0, 1]


def test_the_samples_of_format_1_open_whole(home):
    samples = ROOT / "tests/samples/format-1"
    expected = json.loads((samples / "expected.json").read_text("utf-8"))
    for name, probabilities in expected["models"].items():
        classifier = Classifier.load(samples / name)
        assert classifier.predict_proba(expected["texts"]).ravel() == pytest.approx(
            probabilities, abs=1e-5
        )
        assert classifier.trained.familiarity.seen(expected["texts"]).tolist() == expected["seen"]
    shutil.copytree(samples / "workspace", home / "workspace")
    (run,) = Workspace.owners().runs()
    assert (run.name, run.state, run.data.title) == ("linear 1", "done", "sample (version 2)")
    assert run.data.load().table().astype(str).to_numpy().tolist() == expected["rows"]
    assert len(run.data.previous.load().skipped) == 1
    assert results.predictions(run, "test").correct.mean() == run.result.scores.accuracy.value
    assert len(film.read(run)) - 1 == len(run.model().histories[0].epochs)
    assert results.scores_of(run).accuracy.value == run.result.scores.accuracy.value
    assert run.again().result.scores.unanswered == 0
    assert list(versions.data_sets(Workspace.owners()).values()) == [run.data]


def test_the_samples_of_format_2_open_whole(home):
    """Their start is a tiny model of whole names, so they also show that today's is not used."""
    samples = ROOT / "tests/samples/format-2"
    expected = json.loads((samples / "expected.json").read_text("utf-8"))
    shutil.copytree(samples / "workspace", home / "workspace")
    (run,) = Workspace.owners().runs()
    opened = {name: Classifier.load(samples / name) for name in expected["models"]}
    for name, classifier in [
        *opened.items(),
        ("started.nameclf", Classifier.from_bytes(run.model_file())),
    ]:
        found = classifier.predict_proba(expected["texts"]).ravel()
        assert found == pytest.approx(expected["models"][name], abs=1e-4)
    assert results.predictions(run, "folds").correct.mean() == run.result.start.accuracy
    assert film.read(run)[-1]["is_final"]


def test_a_stored_world_keeps_its_own_rows_and_gets_no_start(workspace, toy):
    earlier = replace(toy, name="world", rows=toy.rows.assign(line=0), split_source="file")
    run = trained(workspace, workspace.add_data(earlier))
    assert run.data.load().texts == toy.texts
    assert run.model().members[0].network.settings.start == "scratch"


def test_a_history_of_format_1_survives_an_undo_and_the_loss_of_a_middle_version(workspace, toy):
    chain = [workspace.add_data(toy)]
    for row in range(3):
        chain.append(workspace.add_data(edits.drop_rows(chain[-1].load(), [row]), chain[-1]))
    for stored in chain:  # then, a version named only its parent, and one choice served all data
        record = json.loads((path := stored.folder / "data.json").read_text())
        path.write_text(
            json.dumps({name: value for name, value in record.items() if name != "ancestors"})
        )
    (workspace.root / "state.json").write_text(json.dumps({"version": 1, "data": chain[2].id}))
    deleted.delete_data(workspace, [chain[1]], "the middle one")
    (now,) = versions.data_sets(workspace).values()
    assert (now, now.previous, versions.following(workspace, now)) == (chain[2], chain[0], chain[3])
