"""One row, opened: the model's answer, its reasons, and the means to put the label right."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from nameclf.data import Dataset, edits
from nameclf.errors import DataError
from nameclf.model.ranking import Ranking
from nameclf.text.titles import label_key
from nameclf.ui.components import address, answer
from nameclf.ui.components.actions import action, guarded
from nameclf.ui.components.classes import label_box
from nameclf.ui.components.markup import literal, md
from nameclf.ui.session import Session
from nameclf.wording import counted, shortened
from nameclf.workspace import results, versions
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import Run

_MOST_COLUMNS = 12


def open_row(run: Run, listed_from: StoredData, index: Any) -> None:
    """It stays open when the page is redrawn beneath it."""
    st.session_state["open-row"] = run, listed_from, index
    st.rerun()


def close_row() -> None:
    st.session_state.pop("open-row", None)


def show_open_row(session: Session, shown: Run) -> None:
    linked, data = "".join(address.asked("row")), results.data_of(shown)
    if linked.isdecimal() and int(linked[:12]) in data.load().rows.index:
        st.session_state["open-row"] = shown, data, int(linked[:12])
    run, listed_from, index = st.session_state.get("open-row", (shown, None, None))
    address.tell({"row": str(index) if listed_from == data else ""})
    if listed_from and session.may_use(run) and listed_from.exists:
        _dialog(session, run, listed_from, index)


@st.dialog("A closer look", width="large", on_dismiss=close_row)
@guarded
def _dialog(session: Session, run: Run, listed_from: StoredData, index: Any) -> None:
    row = listed_from.load().rows.loc[index]
    left, right = st.columns(2, gap="medium")
    asked = run if run.has_model else session.runs.get(run.parent or "")
    ranking = Ranking(())
    with left:
        if (given := _on_record(run, row)) and run.has_model:
            st.markdown(md(t"Held out, it was answered: **{given}**."))
            st.caption("Below is the model that is kept, which has trained on this row.")
        elif not asked:
            st.markdown(md(t"It was answered: **{given or 'not at all'}**."))
            st.caption(
                "The evidence for an answer needs the model, and this run has only its answers."
            )
        if asked:
            ranking = answer.answer(asked, row["text"])
        for name, value in list(listed_from.load().extras.loc[index].items())[:_MOST_COLUMNS]:
            st.text(shortened(f"{name}: {value}", 200))
    with right, st.container(border=True):
        st.subheader(literal(row["text"], 120), anchor=False)
        line = t", line {row['line']:,} of its file" if row["line"] else ""
        among = t", in the {results.SPLIT_WORDS[row['split']]} rows" if run.has_model else ""
        st.write(md(t"Labelled **{row['label']}**{among}{line}."))
        latest = versions.current(session.workspace, listed_from)
        if latest.load().rows["text"].get(index) == row["text"]:
            _fixes(session, latest, index, [str(label) for label, _ in ranking], row["label"])
        else:
            st.caption("This row is not in the data as it is now.")
    if ranking and asked:
        answer.closer_look(asked, row["text"], "row")


def _on_record(run: Run, row: pd.Series) -> str:
    """The answer that was scored, where the run's model would not give it again."""
    if not run.data or (split := results.splits(run)[-1]) not in ("folds", "given"):
        return ""
    p = results.predictions(run, split)
    same = (p.data.rows.index == row.name) & (p.data.rows["text"] == row["text"]).to_numpy()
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
