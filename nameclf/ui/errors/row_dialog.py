"""One row, opened: the model's answer, its reasons, and the means to put the label right."""

from typing import Any

import pandas as pd
import streamlit as st

from nameclf.data import edits
from nameclf.ui.components import answer, versions
from nameclf.ui.components.markup import literal, problems
from nameclf.ui.session import Session
from nameclf.workspace import results
from nameclf.workspace.runs import Run


@st.dialog("A closer look", width="large")
def open_row(session: Session, run: Run, index: Any) -> None:
    with problems():
        original = results.data_of(run)
        row = original.load().rows.loc[index]
        left, right = st.columns(2, gap="medium")
        with left:
            ranking = answer.answer(run, row["text"])
        with right, st.container(border=True):
            st.subheader(literal(row["text"], 120), anchor=False)
            line = f", line {row['line']:,} of its file" if row["line"] else ""
            st.write(
                f"Labelled **{literal(row['label'])}**, in the {results.SPLIT_WORDS[row['split']]} rows{line}."
            )
            _fixes(session, run, index, str(ranking[0].label) if ranking else row["label"])
        if ranking:
            answer.closer_look(run, row["text"], "row")


def _fixes(session: Session, run: Run, index: Any, suggested: str) -> None:
    latest = session.latest_version(results.data_of(run))
    data = latest.load()
    if index not in data.rows.index:
        st.caption("This row has been dropped from the edited data.")
        return
    copies = data.copies_of(pd.Index([index]))  # the lists show them as one
    labels = list(dict.fromkeys([suggested, *data.class_counts]))
    label = st.selectbox(
        "New label", labels, accept_new_options=True, help="Pick one, or type a new one."
    )
    with st.container(horizontal=True):
        unchanged = label == data.rows["label"].loc[index]
        if st.button("Relabel", type="primary", icon=":material/edit:", disabled=unchanged):
            versions.apply(session, latest, edits.relabel, dict.fromkeys(copies, label))
        if st.button("Drop this row", icon=":material/delete:"):
            versions.apply(session, latest, edits.drop_rows, copies)
    if len(copies) > 1:
        st.caption(f"This row has {len(copies):,} copies in its split, which change together.")
    if data.rows["split"].loc[index] == "test":
        st.caption("This is a test row. If you edit it, later test scores will say so.")
