"""The confusion matrix, and the controls for what it shows."""

from functools import partial

import streamlit as st

from nameclf.analysis.confusion import Confusion
from nameclf.analysis.predictions import Predictions
from nameclf.home import page_file
from nameclf.ui.components import elements
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_MOST_AT_ONCE = 60
_IN_FOCUS = 20


def matrix_options(whole: Confusion, key: str, most: int = _MOST_AT_ONCE) -> tuple[list[str], bool]:
    """The classes to show, and whether as shares of each row."""
    as_shares = st.segmented_control(
        "Cells", ["% of the row", "Counts"], default="% of the row", required=True, key=f"{key}-cells",
        help="Percentages of each true class, or numbers of rows.",
    ) == "% of the row"  # fmt: skip
    size = len(whole.labels)
    if size <= _IN_FOCUS + 4:
        return whole.labels, as_shares
    views = {
        f"All {size} classes": lambda: whole.labels,
        f"The {_IN_FOCUS} largest": lambda: whole.largest(_IN_FOCUS),
    }
    views |= {
        f"Around {label}": partial(whole.around, label, _IN_FOCUS) for label in sorted(whole.labels)
    }
    view = st.selectbox(
        "Classes",
        views,
        int(size > most),
        key=f"{key}-view",
        width=230,
        help="Zoom in on a class and those confused with it.",
    )
    return views[view](), as_shares


def cell_state(run: Run, split: str) -> str:
    """The item of the session that holds the cell which is open on Errors."""
    return f"cell-{run.id}-{split}"


def matrix(run: Run, p: Predictions, key: str, split: str | None = None) -> None:
    """Given the run's own `split` that these rows are, a cell leads to Errors."""
    whole, place = results.matrix(run, p), st.container()
    with st.container(horizontal=True):
        labels, as_shares = matrix_options(whole, key)
    with place:
        if elements.matrix(whole, labels, as_shares, key, split and cell_state(run, split)):
            st.session_state["opened-split"] = split
            st.switch_page(page_file("errors"))
        st.caption(
            "A row is a true class: blue is right, orange is what it was taken for. Confused classes sit together."
            + " Click a cell to see its rows." * bool(split)
        )
