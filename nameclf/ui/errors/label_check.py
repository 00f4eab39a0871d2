"""The Errors page's list of labels that are probably wrong, and the means to change them."""

import pandas as pd
import streamlit as st

from nameclf.analysis.suspects import likely_label_errors
from nameclf.data import edits
from nameclf.ui.components import elements, versions
from nameclf.ui.components.widgets import download_table, throttled, turn
from nameclf.ui.errors.row_dialog import open_row
from nameclf.ui.session import Session
from nameclf.workspace import results
from nameclf.workspace.runs import Run


def label_check(session: Session, run: Run) -> None:
    stored = results.data_of(run)
    st.caption(
        "Every row, of any split, is judged by a model that was trained without it. The most "
        "doubtful labels come first; further down, the model is the one that is wrong."
    )
    found: dict[str, pd.DataFrame] = st.session_state.setdefault("suspects", {})
    if stored.id not in found:
        label = f"Check all {len(stored.load()):,} labels"
        if not st.button(label, type="primary", icon=":material/rule:"):
            return
        with turn():
            bar = st.progress(0)
            found[stored.id] = likely_label_errors(stored.load(), throttled(bar.progress))
        st.rerun()
    latest, rows = session.latest_version(stored), found[stored.id]
    rows = rows[rows["label"] == latest.load().rows["label"].reindex(rows.index)]  # still as it was
    copies = latest.load().distinct(rows.index)
    listed = rows.loc[copies.index].assign(copies=copies)
    listed = listed[["text", "label", "suggested", "doubt", "copies", "split"]]
    picked = elements.pick_row(listed, "Likely label errors", "rows-suspects", len(listed))
    if picked is not None:
        open_row(session, run, picked)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "Counted from the top of the list. All copies of a row change with it."
        count = st.number_input("How many to change", 1, 100_000, 10, width=190, help=help)
        chosen = rows[rows.index.isin(latest.load().copies_of(listed.index[:count]))]
        if st.button("Take the suggestions", disabled=rows.empty):
            versions.apply(session, latest, edits.relabel, chosen["suggested"].to_dict())
        if st.button("Drop them", disabled=rows.empty):
            versions.apply(session, latest, edits.drop_rows, chosen.index)
        download_table("Download the list", lambda: rows, "likely label errors")
