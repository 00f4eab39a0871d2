"""Mistakes by kind."""

import streamlit as st

from nameclf.analysis.kinds import kinds_for
from nameclf.charts import bars
from nameclf.charts.style import WRONG
from nameclf.ui.components.widgets import chart
from nameclf.ui.errors.row_list import View, list_rows


def kinds_of_error(view: View) -> None:
    kinds, about = view.kinds, kinds_for(view.p)
    counts = kinds.value_counts().reindex(list(about), fill_value=0)
    caption = "Each mistake is counted under the first kind that fits it."
    if view.p.is_outside:
        caption += " Kinds that need the training rows, scores or a ranking appear only where those are known."
    chart(
        bars.bars(list(about), {"mistakes": (counts, WRONG)}, "Mistakes"),
        "Mistakes by kind",
        "kinds",
        caption,
    )
    kind = st.pills(
        "List",
        about,
        default=counts.idxmax(),
        required=True,
        help="The kind of mistake to list.",
    )
    st.caption(about[kind])
    list_rows(view, (kinds == kind).to_numpy(), "kinds")
