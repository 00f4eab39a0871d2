"""Any order of actions, any of them doubled, against a plain account of what should be there."""

import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from nameclf import load_dataset
from nameclf.data import Upload, edits
from nameclf.errors import StorageError
from nameclf.ui.session import Choices, Session
from nameclf.workspace import cache, deleted, jobs, versions
from nameclf.workspace.drafts import Draft
from nameclf.workspace.execution import execute
from nameclf.workspace.store import Workspace
from tests.helpers import made_up_names

DATA = load_dataset(made_up_names(10))
TIMES, ANY = st.integers(1, 2), st.integers(0, 99)


class HeldQueue(jobs.Queue):
    """The real queue, with this process as its worker."""

    def _dispatch(self):
        pass

    def work(self):
        while self._waiting:
            job = self._waiting.pop()
            execute(job.run)
            job.claim.release()


class Hurried(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.workspace, self.queue = Workspace(self.folder / "own"), HeldQueue()
        self.choices = Choices("", "", "")
        self.rows = {}  # of every version ever made, by id
        self.lines = {}  # for each version, its ancestors and itself
        self.current = {}  # version by family
        self.chosen = None  # family
        self.runs = {}  # id: name, data id
        self.gone = []  # deletions: the thing, and the ids that it holds
        self.upload_name = None

    def teardown(self):
        shutil.rmtree(self.folder)

    @property
    def session(self):
        return Session(self.workspace, {}, True, self.builtin, self.choices, self.workspace.state())

    def there(self, ids):
        return [id for id in ids if not any(id in held for _, held in self.gone)]

    def stored(self, number):
        every = self.workspace.datasets()
        return every[number % len(every)]

    def shown(self, number):
        return versions.current(self.workspace, self.stored(number))

    has_data = precondition(lambda self: self.there(self.rows))
    has_runs = precondition(lambda self: self.there(self.runs))

    @initialize()
    def begin(self):
        shipped = Workspace(self.folder / "shipped")
        self.builtin, claim = shipped.add_run(shipped.add_data(DATA), "linear", 0, {})
        claim.release()
        self.upload(0, 1)

    @rule(number=st.integers(0, 2), times=TIMES)
    def upload(self, number, times):
        data = replace(DATA, name=f"file {number}")
        for _ in range(times):
            Draft(self.workspace, "upload").replace([Upload(data.name, data.name.encode())])
            stored = self.session.adopt(data)
        self.rows[stored.id], self.lines[stored.id] = data.rows.index.tolist(), [stored.id]
        if not self.there([self.current.setdefault(stored.id, stored.id)]):
            self.current[stored.id] = stored.id
        self.chosen, self.upload_name = stored.id, data.name

    @has_data
    @rule(number=ANY, row=ANY, times=TIMES)
    def edit(self, number, row, times):
        shown = self.shown(number)
        rows = self.rows[shown.id]
        drop = partial(edits.drop_rows, rows=[rows[row % len(rows)]])
        for _ in range(times):
            self.session.edit(shown, drop)
        made = versions.current(self.workspace, shown)
        self.rows[made.id] = [each for each in rows if each != rows[row % len(rows)]]
        self.lines.setdefault(made.id, [*self.lines[shown.id], made.id])
        self.current[shown.family], self.chosen = made.id, shown.family
        with pytest.raises(versions.Overtaken):  # another tab, which still shows the old version
            self.session.edit(shown, partial(edits.add_rows, texts=["New"], labels=["a"]))

    @has_data
    @rule(number=ANY, times=TIMES)
    def undo(self, number, times):
        shown = self.shown(number)
        earlier = self.there(self.lines[shown.id][:-1])
        assert (shown.previous and shown.previous.id) == (earlier[-1] if earlier else None)
        if earlier:
            for _ in range(times):
                versions.step(self.workspace, shown, shown.previous)
            self.current[shown.family] = earlier[-1]
            assert versions.following(self.workspace, shown.previous)

    @has_data
    @rule(number=ANY)
    def switch(self, number):
        self.chosen = self.stored(number).family
        self.session.choose(data=self.chosen)

    @has_data
    @rule(number=ANY, times=TIMES)
    def train(self, number, times):
        shown = self.shown(number)
        for _ in range(times):
            run = self.queue.submit(self.workspace, shown, "linear", len(self.runs), {"epochs": 1})
        self.queue.work()
        self.runs[run.id] = f"linear {len(self.runs) + 1}", shown.id

    @has_runs
    @rule(number=ANY, name=st.sampled_from("ab"), times=TIMES)
    def rename(self, number, name, times):
        run = self.workspace.runs()[number % len(self.there(self.runs))]
        for _ in range(times):
            self.workspace.amend(run, name=name)
        self.runs[run.id] = name, self.runs[run.id][1]

    @has_runs
    @rule(number=ANY, times=TIMES)
    def delete_run(self, number, times):
        run = self.workspace.runs()[number % len(self.there(self.runs))]
        first, *more = (deleted.delete_run(self.workspace, run) for _ in range(times))
        assert not any(more)
        self.gone.append((first, [run.id]))

    @has_data
    @rule(number=ANY, whole=st.booleans(), times=TIMES)
    def delete_data(self, number, whole, times):
        stored = self.stored(number)
        doomed = versions.history(self.workspace, stored) if whole else [stored]
        ids = [each.id for each in doomed]
        if any(self.runs[run][1] in ids for run in self.there(self.runs)):
            with pytest.raises(StorageError, match="Delete the run first"):
                deleted.delete_data(self.workspace, doomed, "it")
            return
        first, *more = (deleted.delete_data(self.workspace, doomed, "it") for _ in range(times))
        assert not any(more)
        self.gone.append((first, ids))
        if self.current[stored.family] in ids:
            with suppress(IndexError):
                self.current[stored.family] = self.there(self.lines[self.current[stored.family]])[
                    -1
                ]

    @precondition(lambda self: self.gone)
    @rule(number=ANY, times=TIMES)
    def restore(self, number, times):
        deletion, held = self.gone.pop(number % len(self.gone))
        for _ in range(times):
            deleted.restore(self.workspace, deletion)
        needed = self.runs.get(held[0], (None, None))[1]
        self.gone = [(other, ids) for other, ids in self.gone if needed not in ids]

    @rule()
    def restart(self):
        cache._ENTRIES.clear()
        state = self.workspace.state()
        self.choices, self.queue = Choices(state.data, state.run, state.pending), HeldQueue()

    @invariant()
    def nothing_is_lost_and_nothing_is_doubled(self):
        found = {each.id: each.load().rows.index.tolist() for each in self.workspace.datasets()}
        assert found == {id: self.rows[id] for id in self.there(self.rows)}
        runs = {run.id: (run.name, run.data.id) for run in self.workspace.runs() if run.model()}
        assert runs == {id: self.runs[id] for id in self.there(self.runs)}
        assert {data for _, data in runs.values()} <= found.keys()
        assert deleted.deletions(self.workspace) == [each for each, _ in reversed(self.gone)]
        assert Draft(self.workspace, "upload").files.read() == [
            Upload(self.upload_name, self.upload_name.encode())
        ]

    @invariant()
    def each_data_set_stands_where_it_was_left(self):
        heads = versions.data_sets(self.workspace)
        assert heads.keys() == {self.lines[id][0] for id in self.there(self.rows)}
        for family, head in heads.items():
            assert not self.there([self.current[family]]) or head.id == self.current[family]
        assert self.chosen not in heads or self.session.data == heads[self.chosen]


TestHurried = Hurried.TestCase
TestHurried.settings = settings(max_examples=20, stateful_step_count=25, phases=[Phase.generate])
