"""The names that someone watches, and a run's answers to them.

Both stay in that person's own workspace, also when the run is the presenter's. Answers are filed
under a hash, so a name that is removed leaves no copy.
"""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nameclf.errors import NameclfError, StorageError
from nameclf.wording import counted
from nameclf.workspace import access
from nameclf.workspace.builtin import people_model
from nameclf.workspace.records import Record
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace

MOST_NAMES, LONGEST = 6, 200
_NAMES, _ANSWERS = "watched.json", "answers"
_RUNS_KEPT, _MOST_FOLLOWERS = 30, 200

type Answer = list[tuple[int, float]] | str  # the best classes' numbers and chances, or why not


class Name(Record, frozen=True):
    typed: str
    surname: str  # which is what a model of surnames is asked

    @classmethod
    def of(cls, typed: str) -> Name:
        if not (typed := " ".join(typed.split())[:LONGEST]):
            raise NameclfError("Type a name first.")
        return cls(typed=typed, surname=people_model().surnames([typed])[0])


class _Watched(Record, frozen=True):
    names: tuple[Name, ...] = ()


def names(workspace: Workspace) -> tuple[Name, ...]:
    with suppress(StorageError):
        return (_Watched.read(workspace.root / _NAMES) or _Watched()).names
    return ()


def add(workspace: Workspace, typed: str) -> None:
    name = Name.of(typed)
    with workspace.lock():
        others = [each for each in names(workspace) if each.typed != name.typed]
        if len(others) >= MOST_NAMES:
            raise NameclfError(f"You can watch {counted(MOST_NAMES, 'name')}. Remove one first.")
        _Watched(names=(name, *others)).write(workspace.root / _NAMES)


def remove(workspace: Workspace, typed: str) -> None:
    with workspace.lock():
        kept = tuple(each for each in names(workspace) if each.typed != typed)
        _Watched(names=kept).write(workspace.root / _NAMES)


def watchers(run: Run, is_published: bool) -> list[Workspace]:
    """Its own workspace and, for a published run, the visitors of the last hour."""
    lately = access.visitors_since(time.time() - 3600)[:_MOST_FOLLOWERS] if is_published else []
    return [Workspace(run.folder.parents[1]), *lately]


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _answers_file(workspace: Workspace, run: Run) -> Path:
    return workspace.root / _ANSWERS / f"{run.id}.jsonl"


def record(workspace: Workspace, run: Run, step: int, answers: dict[str, Answer]) -> None:
    path = _answers_file(workspace, run)
    with suppress(OSError):  # the workspace has been erased, or the disk is full
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            for old in sorted(path.parent.iterdir())[:-_RUNS_KEPT]:
                old.unlink()
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps([step, {key_of(text): a for text, a in answers.items()}]), file=file)


def answers(workspace: Workspace, run: Run, texts: Sequence[str]) -> list[list[tuple[int, Answer]]]:
    """For each text, the steps at which it was asked, with the answers."""
    found = defaultdict(list)
    for step, answered in lines_of(_answers_file(workspace, run)) if texts else ():
        for key, answer in answered.items():
            found[key].append((step, answer))
    return [found[key_of(text)] for text in texts]


def lines_of(path: Path, start: int = 0) -> list:
    """The whole lines of a file that is being added to."""
    with suppress(OSError, ValueError):
        return [json.loads(line) for line in path.read_bytes().split(b"\n")[start:-1]]
    return []
