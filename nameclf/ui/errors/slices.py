"""Groups of rows on which the model is weak."""

import streamlit as st

from nameclf.analysis.slices import weak_slices
from nameclf.charts import bars
from nameclf.charts.style import QUIET, WRONG
from nameclf.ui.components import address
from nameclf.ui.components.widgets import chart
from nameclf.ui.errors.row_list import View, list_rows
from nameclf.workspace import results


def weak_groups(view: View) -> None:
    slices = {found.title: found for found in results.of(weak_slices, view.p)}
    if not slices:
        st.success(
            "No ending, beginning, length, script or column value is weaker than chance would explain."
        )
        return
    series = {
        "in the slice": ([found.error_rate for found in slices.values()], WRONG),
        "elsewhere": ([found.error_rate_elsewhere for found in slices.values()], QUIET),
    }
    caption = "Groups with more mistakes than chance would explain, the surest first."
    chart(bars.bars(list(slices), series, "Error rate", ".0%"), caption, "slices", caption)
    key = f"slice-{view.run.id}"
    if (linked := "".join(address.asked("slice"))) in slices:
        st.session_state[key] = linked
    title = st.selectbox(
        "List the mistakes of",
        slices,
        format_func=lambda title: (
            f"{title}: {slices[title].errors:,} of {slices[title].names:,} wrong"
        ),
        help="Repeated rows are counted once.",
        key=key,
    )
    address.tell({"slice": title})
    list_rows(view, slices[title].rows & ~view.p.correct, "slices")
