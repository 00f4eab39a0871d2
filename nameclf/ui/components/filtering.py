"""The filter that Evaluate and Errors share. Each run has its own."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from nameclf.analysis.filtering import Filter
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import score
from nameclf.ui.components import address
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import Kept
from nameclf.ui.components.markup import md
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_MOST_VALUES = 1000


def filter_of(run: Run) -> Filter:
    key = f"filter-{run.id}"
    if key not in st.session_state:
        ends = [int(each) for each in address.asked("sure") if each.isdecimal() and len(each) < 4]
        st.session_state[key] = Filter(
            "".join(address.asked("holds")),
            tuple(address.asked("label")),
            (ends[0], ends[1]) if len(ends) == 2 and ends[0] <= ends[1] <= 100 else (0, 100),
            "".join(address.asked("column")),
            tuple(address.asked("is")),
        )
    return st.session_state[key]


def _change(run: Run, name: str, value: Any) -> None:
    changes: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value}
    changes |= {"values": ()} if name == "column" else {}
    st.session_state[f"filter-{run.id}"] = replace(filter_of(run), **changes)


def filter_menu(run: Run, split: str) -> None:
    now = filter_of(run)
    sure = [] if now.confidence == (0, 100) else list(map(str, now.confidence))
    told = {"holds": now.text, "label": now.classes, "sure": sure, "is": now.values}
    address.tell({"model": run.id, "column": now.column if now.values else "", **told})
    menu = st.popover("Filter", icon=":material/filter_list:", on_change="rerun", key="filter")
    if not menu.open:
        return
    p = results.predictions(run, split)

    def kept(name: str, about: str = "") -> Kept:
        value = getattr(now, name)
        shown = list(value) if name in ("classes", "values") else value
        return Kept(f"filter-{run.id}-{name}{about}", shown, partial(_change, run, name))

    with menu, st.container(width=380):
        kept("text").show(st.text_input, "The text holds", live="300ms", max_chars=200)
        labels = dict.fromkeys([*sorted(p.data.class_counts), *now.classes])
        kept("classes").show(st.multiselect, "True label", labels, placeholder="Any")
        if p.has_confidence:
            kept("confidence").show(st.slider, "Confidence", 0, 100, format="%d%%")
        if columns := list(p.data.extras):
            kept("column").show(
                st.selectbox,
                "Another column",
                ["", *columns],
                format_func=lambda name: name or "(none)",
            )
        if now.column in columns:
            values = dict.fromkeys(
                [*p.data.extras[now.column].value_counts().index[:_MOST_VALUES], *now.values]
            )
            kept("values", now.column).show(
                st.multiselect, "Its value", values, format_func=lambda value: value or "(blank)",
                placeholder="Any", accept_new_options=len(values) >= _MOST_VALUES,
            )  # fmt: skip


def filtered_rows(run: Run, split: str) -> Predictions | None:
    """Says what is left out. None if no row is left."""
    p, conditions = results.filtered(run, split, filter_of(run))
    if not conditions:
        return p
    whole = results.predictions(run, split)
    said = t"**No row** of the {len(whole):,} is left where {conditions}."
    if len(p):
        right = results.of(score, p).accuracy
        said = (
            t"Only the **{len(p):,} of {len(whole):,} rows** where {conditions}. It is right on "
            t"**{right.value:.1%}** of them ({right.low:.0%} to {right.high:.0%}), "
            t"and {whole.correct.mean():.1%} of all."
        )
    with st.container(horizontal=True, vertical_alignment="center", key="filtered"):
        st.markdown(md(t":material/filter_list: {said}"), width="stretch")
        clear = partial(st.session_state.__setitem__, f"filter-{run.id}", Filter())
        action("Clear", f"clear-{run.id}", clear, icon=":material/close:", type="tertiary")
    return p if len(p) else None
