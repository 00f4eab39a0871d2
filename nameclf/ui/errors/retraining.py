"""The edits made since the run, retraining on them, and what that changed."""

import streamlit as st

from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.training import start
from nameclf.ui.components.versions import changes_made
from nameclf.ui.components.widgets import download_table, next_step, table
from nameclf.ui.session import Session
from nameclf.workspace import results
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.results import shared_rows
from nameclf.workspace.runs import Run

_NOT_THE_SAME = (
    "The built-in model also learned from given names and from many more people. Retraining it "
    "gives a plain MLP on these surnames, so your edits are not the only difference."
)


def edits_and_retraining(session: Session, run: Run, now: StoredData) -> None:
    def retrain() -> None:
        asked = run.request
        settings = results.settings_again(run, now)
        start(session, now, asked.model, asked.seed, settings, parent=run.id)

    changes_made(session, now, run.data, retrain if run.has_model else None)
    if not run.has_model:
        return
    if run.model().reads_people and run.data and not now.same_as(run.data):
        st.caption(_NOT_THE_SAME)
    if (last := session.pending) and last.parent == run.id and last.is_over:
        said = last.result.error or " ".join(last.result.notes[:1])
        st.error(md(t"{last.name} did not become the current model. {said}"))
    if (parent := session.runs.get(run.parent or "")) and parent.has_model:
        _what_changed(parent, run)


def _what_changed(before: Run, after: Run) -> None:
    if not (shared := shared_rows(before, after, "val")):
        return
    comparison, split = shared
    counts = f"fixed {len(comparison.fixed):,} and broke {len(comparison.broke):,}"
    with st.container(key="retrained").expander(
        f"Retraining {counts} {results.SPLIT_WORDS[split]} rows", icon=":material/difference:"
    ):
        st.write(literal(comparison.verdict(before.name, after.name)))
        if before.model().reads_people:
            st.caption(_NOT_THE_SAME)
        if comparison.merged:
            st.caption(literal(comparison.on_merges()))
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
                download_table(f"Download the {title.lower()}", rows.copy, len(rows), title.lower())
        next_step("compare", "Compare the two runs")
