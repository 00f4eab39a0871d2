"""The matrix, and the rows and causes of the cell that was clicked."""

import streamlit as st

from nameclf.analysis.causes import causes
from nameclf.charts import bars
from nameclf.charts.style import tick
from nameclf.ui.components import address
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.matrix import READABLE, Explorer, cell_state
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
    if linked := tuple(address.asked("cell")):
        st.session_state[state] = linked
    is_led_here = bool(linked) or st.session_state.pop("opened-cell", False)
    cell = st.session_state.get(state, ())
    if len(cell) != 2 or not set(cell) <= set(whole.labels):
        cell = st.session_state[state] = next(iter(sizes), (whole.labels[0], whole.labels[0]))

    def listed() -> None:
        if pair := st.session_state["pair"]:
            st.session_state[state], st.session_state["opened-cell"] = pair, True

    above = st.container()
    with (controls := st.container(horizontal=True)):
        basis = results.matrix(view.run, results.predictions(view.run, view.split))
        explorer = Explorer(whole, basis, "errors", state)
    if is_led_here:
        explorer.open_around(cell)
    is_narrow = len(explorer.labels) <= READABLE
    left, right = above.columns([4, 3], gap="medium") if is_narrow else (above, st.container())
    explorer.draw(left, "Click a cell.")
    cell = st.session_state[state]
    st.session_state["pair"] = cell if cell in sizes else None
    controls.selectbox(
        "The most confused pairs",
        sizes,
        None,
        format_func=lambda pair: f"{tick(pair[0])} called {tick(pair[1])} ({sizes[pair]:,})",
        key="pair",
        on_change=listed,
        width=380,
        help="The same as clicking the cell.",
    )
    address.tell({"cell": cell})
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
    if true == predicted or not inside.any():
        list_rows(view, inside, "cell")
        return
    found = results.telltales(view.run, view.split, view.filter, true, predicted)
    sizes = results.training_sizes(results.data_of(view.run)) if view.run.has_model else None
    said = causes(true, predicted, view.kinds[inside], found, sizes)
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
