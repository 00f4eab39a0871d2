"""Mistakes by kind."""

import streamlit as st

from nameclf.analysis.kinds import KINDS
from nameclf.charts import bars
from nameclf.charts.style import WRONG
from nameclf.ui.components.widgets import chart
from nameclf.ui.errors.row_list import View, list_rows
from nameclf.workspace import results


def kinds_of_error(view: View) -> None:
    kinds = results.kinds(view.run, view.split)
    counts = kinds.value_counts().reindex(list(KINDS), fill_value=0)
    caption = "Each mistake is counted under the first kind that fits it."
    chart(
        bars.bars(list(KINDS), {"mistakes": (counts, WRONG)}, "Mistakes"),
        "Mistakes by kind",
        "kinds",
        caption,
    )
    kind = st.pills(
        "List",
        KINDS,
        default=counts.idxmax(),
        required=True,
        help="The kind of mistake to list.",
    )
    st.caption(KINDS[kind])
    list_rows(view, (kinds == kind).to_numpy(), "kinds")
