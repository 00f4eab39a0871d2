"""Real worker processes, and real ways for them to die."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from nameclf import Classifier
from nameclf.workspace.jobs import Queue, QueueFull
from nameclf.workspace.runs import Limits, Run
from nameclf.workspace.store import Workspace
from tests.helpers import ROOT, classifier_of, until

ENDLESS = {"epochs": 1000, "patience": 1000, "batch_size": 2}


@pytest.fixture(scope="module")
def queue():
    queue = Queue()
    yield queue
    queue.close()


@pytest.fixture
def submit(queue, toy):
    def submit(model="mlp", workspace=None, **settings):
        workspace = workspace or Workspace.owners()
        return queue.submit(workspace, workspace.add_data(toy), model, 0, settings)

    return submit


def ended(run):
    until(lambda: Run(run.folder).is_over)
    return Run(run.folder)


def under_way(run):
    return until(lambda: any(history.epochs for history in run.status().histories))


def idle_worker(queue):
    until(lambda: not any(worker.run for worker in queue._workers))
    queue.warm()
    return psutil.Process(queue._workers[0].process.pid)


def test_two_runs_at_once_give_the_numbers_of_each_alone(submit, toy):
    runs = {model: submit(model) for model in ("rnn", "ensemble")}
    for model, run in runs.items():
        alone = Classifier(model).fit(toy).predict_proba(toy.texts)
        assert np.array_equal(classifier_of(ended(run)).predict_proba(toy.texts), alone)


def test_the_queue_is_bounded_shows_ones_place_and_stops_cleanly(queue, submit, tmp_path):
    idle_worker(queue)
    visitor = Workspace(
        tmp_path / "visitor", Limits(seconds=300, weights=10**7, megabytes=99, runs=4)
    )
    runs = [submit(workspace=visitor, **ENDLESS) for _ in range(4)]
    assert [queue.place(run) for run in runs] == [None, None, 1, 2]
    with pytest.raises(QueueFull, match="4 runs"):
        submit(workspace=visitor)
    queue.stop(runs[2])
    assert (queue.place(runs[3]), Run(runs[3].folder).state) == (1, "queued")
    assert "cancelled" in ended(runs[2]).result.error
    under_way(runs[0])
    queue.stop(runs[0])
    assert ended(runs[0]).model().histories[0].ending == "stopped"
    under_way(runs[3])
    queue.abandon(visitor)
    assert [ended(run).state for run in runs] == ["done", "failed", "failed", "failed"]


def test_a_killed_worker_is_reported_and_replaced(queue, submit):
    finished = ended(submit())
    worker, run = idle_worker(queue), submit(**ENDLESS)
    under_way(run)
    worker.kill()
    assert "was killed" in ended(run).result.error
    assert ended(submit()).state == "done"
    assert classifier_of(finished).rank("Zubarov")[0].label == "Russian"


@pytest.mark.skipif(sys.platform != "linux", reason="limiting another process's files needs Linux")
def test_a_disk_that_fills_in_mid_save(queue, submit):
    worker = idle_worker(queue)
    before = worker.rlimit(psutil.RLIMIT_FSIZE)
    worker.rlimit(psutil.RLIMIT_FSIZE, (50_000, before[1]))
    run = ended(submit())
    worker.rlimit(psutil.RLIMIT_FSIZE, before)
    assert "Could not write" in run.result.error
    assert [
        path.name for path in run.folder.iterdir() if path.suffix in (".part", ".nameclf")
    ] == []
    assert ended(submit()).state == "done"


def test_a_process_killed_in_mid_save_leaves_no_half_model(toy_file):
    die_saving_the_model = (
        "import os, sys; from nameclf.cli import main; sync = os.fsync;"
        "os.fsync = lambda file: os._exit(9) if os.fstat(file).st_size > 100_000 else sync(file); main()"
    )
    died = subprocess.run([sys.executable, "-c", die_saving_the_model, "train", toy_file], cwd=ROOT)
    (run,) = Workspace.owners().runs()
    assert (died.returncode, run.state) == (9, "failed")
    assert "interrupted" in run.result.error
    assert not (run.folder / "model.nameclf").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="seeing what threads wait for needs Linux")
def test_no_thread_waits_on_standard_input_during_a_run(queue, submit):
    """On Windows that can hang the next library to load."""

    def reading():
        return any(
            "pipe" in wait.read_text() for wait in Path(f"/proc/{worker.pid}").glob("task/*/wchan")
        )

    worker = idle_worker(queue)
    until(reading)
    under_way(run := submit(**ENDLESS))
    assert not reading()
    queue.stop(run)
    ended(run)
