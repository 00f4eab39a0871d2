"""What a stage shows, as JSON. A page sends it once, and server/polling.py then sends what is new."""

import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from nameclf.charts.style import class_colours
from nameclf.errors import NameclfError
from nameclf.model.history import History
from nameclf.ui.session import Session
from nameclf.wording import duration, shortened
from nameclf.workspace import film, results, watching
from nameclf.workspace.cache import cached
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import FRAMES, Run, Status
from nameclf.workspace.watching import Name

ROUTE = "frames"
type Json = dict[str, Any]


@dataclass
class Showing:
    session: Session
    run: Run
    others: Sequence[Run]  # whose validation curves are drawn beside its own
    own_names: Sequence[Name]
    room: Sequence[tuple[Name, str]] = ()  # with the origin that each sender gave


# By a ticket that only its tab is told. Each lasts until that tab draws another.
_SHOWINGS: WeakValueDictionary[str, Showing] = WeakValueDictionary()


def ticket_for(showing: Showing) -> str:
    _SHOWINGS[ticket := secrets.token_hex(16)] = showing
    return ticket


def news(ticket: str, start: int) -> Json | None:
    """Called outside any run of a page."""
    with suppress(NameclfError):
        if (showing := _SHOWINGS.get(ticket)) and showing.session.may_use(showing.run):
            return state(showing, start)
    return None


def state(showing: Showing, start: int = 0) -> Json:
    """With the film from line `start` on."""
    at, run, others = time.time(), showing.run.again(), [each.again() for each in showing.others]
    status = (
        Status() if run.is_over else run.status()
    )  # before the film, so that an ended one is whole
    lines, is_done = film.read(run, start), run.state == "done"
    if lines and not start:
        colours = class_colours(lines[0]["labels"])
        lines[0] = lines[0] | {"colours": [colours[label] for label in lines[0]["labels"]]}
    histories = run.model().histories if is_done else status.histories
    curves = [_curve(each) for each in others] + [_member(each) for each in histories[1:]]
    return {
        "id": run.id,
        "at": at,
        "start": start,
        "lines": lines,
        "alive": [each.id for each in (run, *others) if not each.is_over],
        "steps": status.steps,
        "isPaused": status.is_paused,
        "fraction": status.fraction,
        "label": _label(showing.session, run, status),
        "took": duration(run.result.seconds) if is_done and run.result.seconds else "",
        "kept": histories[0].epochs_kept if is_done else None,
        "member": histories[0].network if histories[1:] else "",
        "hasStart": bool(run.model().start)
        if is_done
        else any(e.started_accuracy for h in histories for e in h.epochs),
        "finally": _finally(run) if is_done else "",
        "others": [curve for curve in curves if curve["points"]],
        "names": _names(showing, run),
    }


def _label(session: Session, run: Run, status: Status) -> str:
    name = session.whose(run)
    if run.is_over:
        return name
    if place := QUEUE.place(run):
        return f"{name} is waiting: number {place} in the queue."
    if run.should_stop:
        return "Stopping, and keeping the best model so far…"
    if status.is_paused:
        return f"{name} is paused."
    left = f", about {duration(max(1, round(status.left)))} left" if status.left else ""
    if status.stage:
        return f"{status.stage}, once for this data: {status.fraction:.0%}{left}."
    return f"Training {name}: {status.fraction:.0%}{left}."


def _finally(run: Run) -> str:
    model = run.model()
    more = ["its start"] * bool(model.start) + ["all its members"] * (len(model.members) > 1)
    return "The finished model" + (f", with {' and '.join(more)}" if more else "")


def _curve(run: Run) -> Json:
    points = _points(run) if run.is_over else _points.__wrapped__(run)  # type: ignore[attr-defined]
    return {"name": shortened(run.name, 24), "points": points, "isLive": not run.is_over}


@cached
def _points(run: Run) -> list[tuple[float, float, float]]:
    with suppress(NameclfError, ValueError):  # it has no film yet, or is damaged
        header, *frames = film.read(run)
        return [
            (
                header["offset"] + f["step"] / header["steps_per_epoch"],
                f["val_loss"],
                f["val_accuracy"],
            )
            for f in frames
            if "val_loss" in f
        ]
    return []


def _member(history: History) -> Json:
    points = [
        (history.earlier_epochs + e.step / history.steps_per_epoch, e.val_loss, e.val_accuracy)
        for e in history.epochs[:: 1 + len(history.epochs) // film.MOST_FRAMES]
        if e.val_loss is not None
    ]
    return {"name": history.network, "points": points, "isMember": True}


def _names(showing: Showing, run: Run) -> list[Json]:
    listed = [(name, "", True) for name in showing.own_names]
    listed += [(name, label, False) for name, label in showing.room]
    if run.state == "done" and not (run.folder / FRAMES).exists():
        listed += [(Name(typed=text, surname=text), label, False) for text, label in _examples(run)]
    if not listed:
        return []
    is_done = run.state == "done"
    by_surname = (
        results.answers_by_surname(run) if is_done else results.holds_surnames(results.data_of(run))
    )
    texts = [name.surname if by_surname else name.typed for name, *_ in listed]
    finals: Sequence[watching.Answer | None] = [None] * len(texts)
    if is_done:
        chances, refusals = run.model().answers(texts)
        finals = [refusals.get(row) or best for row, best in enumerate(film.best_three(chances))]
    asked = watching.answers(showing.session.workspace, run, texts)
    return [
        {
            "text": name.typed,
            "asked": text,
            "label": label,
            "isOwn": is_own,
            "answers": answers,
            "final": final,
        }
        for (name, label, is_own), text, answers, final in zip(
            listed, texts, asked, finals, strict=True
        )
    ]


@cached
def _examples(run: Run) -> list[tuple[str, str]]:
    """For a run without a film, some held-out rows for its finished model to answer."""
    if not run.data:
        return []
    rows = results.rows_of(run, results.splits(run)[0]).rows
    largest = rows["label"].value_counts().index[:4]
    rows = rows[rows["label"].isin(largest)].drop_duplicates("label")
    return list(zip(rows["text"].str[: watching.LONGEST], rows["label"], strict=True))
