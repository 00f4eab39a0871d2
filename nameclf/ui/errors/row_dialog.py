"""One row, opened: the model's answer, its reasons, and the means to put the label right."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from nameclf.data import Dataset, edits
from nameclf.errors import DataError
from nameclf.text.titles import label_key
from nameclf.ui.components import answer
from nameclf.ui.components.actions import action, guarded
from nameclf.ui.components.classes import label_box
from nameclf.ui.components.markup import literal, md
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import results, versions
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import Run


def open_row(run: Run, listed_from: StoredData, index: Any) -> None:
    """It stays open when the page is redrawn beneath it."""
    st.session_state["open-row"] = run, listed_from, index
    st.rerun()


def close_row() -> None:
    st.session_state.pop("open-row", None)


def show_open_row(session: Session) -> None:
    if opened := st.session_state.get("open-row"):
        run, listed_from, index = opened
        if session.may_use(run) and listed_from.exists:
            _dialog(session, run, listed_from, index)


@st.dialog("A closer look", width="large", on_dismiss=close_row)
@guarded
def _dialog(session: Session, run: Run, listed_from: StoredData, index: Any) -> None:
    row = listed_from.load().rows.loc[index]
    left, right = st.columns(2, gap="medium")
    with left:
        if held_out := _out_of_fold(run, row):
            st.markdown(md(t"Held out, it was answered: **{held_out}**."))
            st.caption("Below is the model that is kept, which has trained on this row.")
        ranking = answer.answer(run, row["text"])
    with right, st.container(border=True):
        st.subheader(literal(row["text"], 120), anchor=False)
        line = t", line {row['line']:,} of its file" if row["line"] else ""
        st.write(
            md(
                t"Labelled **{row['label']}**, in the {results.SPLIT_WORDS[row['split']]} rows{line}."
            )
        )
        latest = versions.current(session.workspace, listed_from)
        if latest.load().rows["text"].get(index) == row["text"]:
            _fixes(session, latest, index, [str(label) for label, _ in ranking], row["label"])
        else:
            st.caption("This row is not in the data as it is now.")
    if ranking:
        answer.closer_look(run, row["text"], "row")


def _out_of_fold(run: Run, row: pd.Series) -> str:
    if not run.data or "folds" not in results.splits(run):
        return ""
    p = results.predictions(run, "folds")
    same = (p.data.rows["text"] == row["text"]).to_numpy()
    return p.table(same, 1)["ranking"].iloc[0] if same.any() else ""


def _fixes(
    session: Session, latest: StoredData, index: Any, guesses: list[str], listed_as: str
) -> None:
    data, about = latest.load(), f"{latest.id}-{index}"
    now, split = data.rows.loc[index, ["label", "split"]]
    copies = data.copies_of(pd.Index([index]))  # the lists show them as one
    # The model may still know classes that have since been merged or removed.
    classes = list(
        dict.fromkeys(name for name in (*guesses, *data.class_counts) if name in data.class_counts)
    )

    def change(edit: Callable[[Dataset], Dataset]) -> None:
        session.edit(latest, edit)
        close_row()

    def relabel() -> None:
        if label_key(name := label()) == label_key(now):
            raise DataError("That is its label already.")
        change(lambda data: edits.relabel(data, dict.fromkeys(copies, name)))

    if now != listed_as:
        st.caption(md(t"An edit has since made it {now}."))
    label = label_box("New label", classes, f"label-{about}", classes[0])
    with st.container(horizontal=True):
        action("Relabel", f"relabel-{about}", relabel, type="primary", icon=":material/edit:")
        action(
            "Drop this row" if len(copies) == 1 else f"Drop these {counted(len(copies), 'row')}",
            f"drop-{about}",
            lambda: change(lambda data: edits.drop_rows(data, copies)),
            icon=":material/delete:",
        )
    if len(copies) > 1:
        st.caption(
            f"The {results.SPLIT_WORDS[split]} rows hold it {len(copies):,} times, and all change together."
        )
    if split == "test":
        st.caption("This is a test row. If you edit it, later test scores will say so.")
    elif data.is_cross_validated:
        st.caption("Every row is scored. If you edit this one, later scores will say so.")
