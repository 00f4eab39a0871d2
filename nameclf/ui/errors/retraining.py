"""What retraining on edited data changed."""

import streamlit as st

from nameclf.ui.components.markup import literal
from nameclf.ui.components.widgets import next_step, table
from nameclf.workspace import results
from nameclf.workspace.results import shared_rows
from nameclf.workspace.runs import Run


def what_retraining_changed(before: Run, after: Run) -> None:
    if not (shared := shared_rows(before, after, "val")):
        return
    comparison, split = shared
    counts = f"fixed {len(comparison.fixed):,} and broke {len(comparison.broke):,}"
    with st.expander(
        f"Retraining {counts} {results.SPLIT_WORDS[split]} rows", icon=":material/difference:"
    ):
        st.write(literal(comparison.verdict(before.name, after.name)))
        st.caption("Only edits to training rows change what a model learns.")
        titles = {"first": "before", "second": "after"}
        for column, (title, rows) in zip(
            st.columns(2),
            {"Fixed": comparison.fixed, "Broke": comparison.broke}.items(),
            strict=True,
        ):
            with column:
                st.markdown(f"**{title}**")
                table(
                    rows, f"The rows that retraining {title.lower()}", titles=titles, most_visible=6
                )
        next_step("compare", "Compare the two runs")
