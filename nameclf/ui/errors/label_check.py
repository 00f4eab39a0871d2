"""The labels that are probably wrong, and the means to change them."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from nameclf.data import edits
from nameclf.errors import StorageError
from nameclf.ui.components import elements
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import md
from nameclf.ui.components.training import under_way
from nameclf.ui.components.widgets import download_table
from nameclf.ui.errors.row_dialog import open_row
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import results, versions
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run

_USUALLY_CHANGED = 10


def label_check(session: Session, run: Run, now: StoredData) -> None:
    st.caption(
        "Every row is judged by a model that was trained without it. The most doubtful labels come "
        "first; further down, the model is the one that is wrong."
    )
    QUEUE.warm()
    checks = _checks(session, now)
    if checks and not checks[0].is_over:
        return under_way(checks[0], "Checking")
    if checks and checks[0].state == "failed":
        st.warning(md(t"The last check gave no list. {checks[0].result.error}"))
    done = next((check for check in checks if check.state == "done"), None)
    if done:
        session.subjects.add(done)
        _suspects(session, run, now, done)
    if not (done and done.data and done.data.same_as(now)):
        action(
            "Check the edited data afresh" if done else f"Check all {now.record.rows:,} labels",
            f"check-{now.id}",
            partial(QUEUE.submit, session.workspace, now, "mlp", 0, {}, is_check=True),
            type="secondary" if done else "primary",
            icon=":material/rule:",
        )
    return None


def _checks(session: Session, now: StoredData) -> list[Run]:
    """Of any version of this data set, newest first."""
    family, found = versions.history(session.workspace, now), []
    for check in session.workspace.checks():
        with suppress(StorageError):
            found += [check] if check.data in family and not check.parent else []
    return found


def _suspects(session: Session, run: Run, now: StoredData, check: Run) -> None:
    help = "Changing them by a model's advice makes the test score flatter it."
    with_test = not now.load().is_cross_validated and st.toggle(
        "Include test rows", key="suspects-test", persist_state="session", help=help
    )
    rows, data = _still_in_doubt(check, now, with_test), now.load()
    if rows.empty:
        st.success("None of these labels is in doubt.", icon=":material/check_circle:")
        return
    copies = data.distinct(rows.index)
    listed = rows.loc[copies.index].assign(
        copies=copies, split=rows["split"].map(results.SPLIT_WORDS)
    )
    listed = listed[["text", "label", "suggested", "doubt", "copies", "split"]]
    picked = elements.pick_row(listed, "Likely label errors", f"rows-suspects-{now.id}", copies)
    if picked is not None:
        open_row(run, now, picked)

    def chosen() -> pd.DataFrame:
        """By the number in the box at the click."""
        top = copies.index[: max(0, st.session_state.get("suspects-count", _USUALLY_CHANGED))]
        return rows[rows.index.isin(now.load().copies_of(top))]

    about = f"{now.id}-{check.id}-{with_test}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "Lines of the list, from the top. All copies of a row change with it."
        # No bounds: the browser would quietly keep the last good number, and that many would go.
        st.number_input(
            "How many to change",
            value=_USUALLY_CHANGED,
            key="suspects-count",
            width=190,
            help=help,
        )
        size = counted(len(chosen()), "row")
        action(
            f"Relabel {size} as suggested",
            f"take-{about}",
            lambda: session.edit(
                now, lambda data: edits.relabel(data, chosen()["suggested"].to_dict())
            ),
        )
        action(
            f"Drop {size}",
            f"drop-{about}",
            lambda: session.edit(now, lambda data: edits.drop_rows(data, chosen().index)),
        )
        download_table(
            "Download the list",
            lambda: now.load().with_extras(rows),
            len(rows),
            "likely label errors",
        )


def _still_in_doubt(check: Run, now: StoredData, with_test: bool) -> pd.DataFrame:
    """Rows that are as they were when checked, and whose suggested class is still there."""
    found, data = results.suspects(check), now.load()
    same = data.rows[["text", "label", "split"]].reindex(found.index)
    keep = (found[["text", "label"]] == same[["text", "label"]]).all(axis=1)
    keep &= found["suggested"].isin(list(data.class_counts)) & (
        with_test | (same["split"] != "test")
    )
    return found.assign(split=same["split"])[keep]
