"""The labels that another model's own scores put in doubt."""

import streamlit as st

from nameclf.analysis.findings import doubted_labels
from nameclf.ui.errors.row_list import View, list_rows
from nameclf.workspace import results


def doubted(view: View) -> None:
    if not view.p.has_confidence:
        st.info(
            "These predictions have no scores, so they can't say which labels to doubt. Our own check can."
        )
        return
    whole = results.predictions(view.run, view.split)
    suspects = whole.data.rows.index[results.of(doubted_labels, whole)]
    st.caption(
        "Rows to which this model gives another label, as surely as when it is right. "
        "That speaks against a label only if the model did not train on the row."
    )
    list_rows(view, view.p.data.rows.index.isin(suspects), "doubted")
    st.markdown("**A second opinion**")
