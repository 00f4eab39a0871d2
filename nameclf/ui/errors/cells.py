"""The matrix, and the rows and causes of the cell that was clicked."""

import streamlit as st

from nameclf.analysis.causes import causes
from nameclf.charts import bars
from nameclf.charts.style import tick
from nameclf.ui.components import elements
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.matrix import cell_state, matrix_options
from nameclf.ui.components.notices import problems
from nameclf.ui.components.widgets import chart, lazy_tabs
from nameclf.ui.errors.row_list import View, list_rows
from nameclf.wording import counted
from nameclf.workspace import results

_MOST_PAIRS = 30


@fragment
def cells(view: View) -> None:
    whole = results.matrix(view.run, view.p)
    pairs = whole.pairs.head(_MOST_PAIRS)
    sizes = {(true, predicted): rows for true, predicted, rows, _ in pairs.itertuples(index=False)}
    state = cell_state(view.run, view.split)
    cell = st.session_state.setdefault(state, next(iter(sizes), (whole.labels[0], whole.labels[0])))

    def listed() -> None:
        if pair := st.session_state["pair"]:
            st.session_state[state] = pair

    above = st.container()
    with st.container(horizontal=True):
        labels, as_shares = matrix_options(whole, "errors", most=30)
        st.session_state["pair"] = cell if cell in sizes else None
        st.selectbox(
            "The most confused pairs",
            sizes,
            None,
            format_func=lambda pair: f"{tick(pair[0])} called {tick(pair[1])} ({sizes[pair]:,})",
            key="pair",
            on_change=listed,
            width=380,
            help="The same as clicking the cell.",
        )
    left, right = (
        above.columns([4, 3], gap="medium") if len(labels) <= 30 else (above, st.container())
    )
    with left:
        elements.matrix(whole, labels, as_shares, "errors-matrix", state)
        st.caption("Click a cell. A row is a true class; orange is what it was taken for.")
    with right, st.container(key="cell"), problems():
        _cell(view, *cell)


def _cell(view: View, true: str, predicted: str) -> None:
    p, inside = view.p, view.p.cell(true, predicted)
    of_class = int((p.truth == p.classes.index(true)).sum())
    title = (
        f"{true}, classified correctly"
        if true == predicted
        else f"Why is {true} called {predicted}?"
    )
    st.subheader(literal(title, 120), anchor=False)
    st.caption(
        md(t"{inside.sum():,} of the {counted(of_class, 'row')} of {true}. Click one to open it.")
    )
    if true == predicted:
        list_rows(view, inside, "cell")
        return
    stored = results.data_of(view.run)
    found = results.telltales(view.run, view.split, true, predicted)
    kinds = results.kinds(view.run, view.split)[inside]
    said = causes(true, predicted, kinds, found, results.training_sizes(stored))
    st.markdown("\n".join(md(t"- {cause}") for cause in said))

    def telltales() -> None:
        caption = "Parts that are commoner here than in the rows classified correctly."
        if not p.cell(true, true).any():
            caption = "No row of this class came out right, so these are just the commonest parts."
        doubt = "" if found["sure"].any() else " With so few rows, these may be chance."
        chart(bars.telltales(found), caption, "telltales", caption + doubt)

    lazy_tabs(
        {"The rows": lambda: list_rows(view, inside, "cell", 8), "What sets them apart": telltales},
        "cell_tab",
    )
