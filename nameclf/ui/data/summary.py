"""The current data set in six figures."""

import streamlit as st

from nameclf.data.split import FOLDS
from nameclf.ui.components.markup import literal, md
from nameclf.workspace import results
from nameclf.workspace.datasets import StoredData

ICONS = {"problem": ":material/error:", "warning": ":material/warning:", "note": ":material/info:"}


def summary(stored: StoredData) -> None:
    with st.spinner("Auditing the rows…", show_time=True):
        data, classes = stored.load(), results.audit_of(stored).profile.classes
    st.header(literal(stored.title), anchor=False)
    with st.grid(6, min_column_width=100):
        st.metric("Rows", f"{len(data):,}", help="Rows with both a text and a label.")
        st.metric("Classes", f"{len(classes):,}", help="Distinct labels.")
        st.metric("Train", f"{classes['train'].sum():,}", help="The rows that a model learns from.")
        val = f"{classes['val'].sum():,}" if data.folds is None else f"{FOLDS} folds"
        test = val if data.is_cross_validated else f"{classes['test'].sum():,}"
        st.metric("Validation", val, help="For stopping early and calibrating.")
        st.metric(
            "Test", test, help="For the score: rows that the model which answers them never saw."
        )
        st.metric("Skipped", f"{len(data.skipped):,}", help="Listed with their reasons under Rows.")
    st.caption(literal(" ".join(data.notes)))
    if serious := [
        found for found in results.audit_of(stored).findings if found.severity == "problem"
    ]:
        titles = "; ".join(found.title for found in serious)
        st.warning(md(t"{titles}. See the Audit tab."), icon=ICONS["warning"])
