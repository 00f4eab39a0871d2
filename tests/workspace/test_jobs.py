"""Real worker processes, and real ways for them to die."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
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
    seeds = count()

    def submit(model="mlp", workspace=None, seed=None, **settings):
        workspace = workspace or Workspace.owners()
        return queue.submit(
            workspace,
            workspace.add_data(toy),
            model,
            next(seeds) if seed is None else seed,
            settings,
        )

    return submit


def ended(run):
    until(lambda: Run(run.folder).is_over)
    return Run(run.folder)


def under_way(run):
    return until(lambda: any(history.epochs for history in run.status().histories))


def idle_worker(queue):
    until(lambda: not any(worker.job for worker in queue._workers))
    queue.warm()
    return psutil.Process(queue._workers[0].process.pid)


def test_a_worker_misses_the_servers_ctrl_c_but_stays_where_its_niceness_counts(queue):
    worker = idle_worker(queue).pid
    assert os.getpgid(worker) != os.getpgid(0)
    assert os.getsid(worker) == os.getsid(0)


def test_two_runs_at_once_give_the_numbers_of_each_alone(submit, toy):
    runs = {model: submit(model, seed=0, epochs=4) for model in ("rnn", "ensemble")}
    for model, run in runs.items():
        alone = Classifier(model, epochs=4).fit(toy.pooled()).predict_proba(toy.texts)
        assert np.array_equal(classifier_of(ended(run)).predict_proba(toy.texts), alone)


def test_the_queue_is_bounded_shows_ones_place_and_stops_cleanly(queue, submit, tmp_path):
    idle_worker(queue)
    visitor = Workspace(
        tmp_path / "visitor", Limits(seconds=300, weights=10**7, megabytes=99, runs=4)
    )
    runs = [submit(workspace=visitor, **ENDLESS) for _ in range(4)]
    assert [queue.place(run) for run in runs] == [None, 1, 2, 3]
    with pytest.raises(QueueFull, match="4 runs"):
        submit(workspace=visitor)
    queue.stop(runs[2])
    assert (queue.place(runs[3]), Run(runs[3].folder).state) == (2, "queued")
    assert "cancelled" in ended(runs[2]).result.error
    under_way(runs[0])
    queue.stop(runs[0])
    assert ended(runs[0]).model().histories[0].ending == "stopped"
    under_way(runs[1])
    queue.abandon(visitor)
    assert [ended(run).state for run in runs] == ["done", "failed", "failed", "failed"]


def test_visitors_get_equal_turns(queue, submit, tmp_path):
    idle_worker(queue)
    limits = Limits(seconds=300, weights=10**7, megabytes=99, runs=4)
    ada, ben, cy = (Workspace(tmp_path / name, limits) for name in ("ada", "ben", "cy"))
    adas = [submit(workspace=ada, **ENDLESS) for _ in range(4)]
    assert ended(submit(workspace=ben)).state == "done"  # while all four of hers are under way
    bens, cys = [submit(workspace=ben, **ENDLESS) for _ in range(2)], submit(workspace=cy)
    assert [queue.place(run) for run in (cys, adas[1], bens[1], adas[2])] == [1, 2, 3, 4]
    queue.stop(adas[0])
    assert ended(cys).state == "done"
    for workspace in (ada, ben):
        queue.abandon(workspace)


def test_the_same_request_twice_at_once_is_one_run(queue, submit):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: submit(seed=0, **ENDLESS), range(2))
    assert Workspace.owners().runs() == [first] == [second]
    under_way(first)
    queue.stop(first)
    again = submit(seed=0, **ENDLESS)
    assert again != first
    under_way(again)
    ended(first)
    queue.close()  # as Ctrl-C on the server does
    assert "nameclf was closed" in ended(again).result.error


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
