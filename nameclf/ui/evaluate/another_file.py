"""The model, scored on another labelled file."""

from functools import partial

import streamlit as st

from nameclf.data import ChoiceNeeded, Dataset
from nameclf.data.label_map import LabelMap, propose_label_map, rows_to_score
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import kept_in, upload_box
from nameclf.ui.components.keeping_once import kept_once
from nameclf.ui.components.markup import md
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.try_ours import keep_scored
from nameclf.ui.components.upload import FORMATS, choose_reading
from nameclf.ui.components.widgets import lazy_tabs, table
from nameclf.ui.evaluate import scores
from nameclf.ui.session import Session
from nameclf.wording import counted, listed
from nameclf.workspace import results
from nameclf.workspace.drafts import Draft
from nameclf.workspace.runs import Run

_MOST_MATCHED = 60


def another_file(session: Session, run: Run) -> None:
    draft, label = session.draft("other"), "Score this model on another labelled file"
    upload_box(label, draft.place, draft.replace, accept_multiple_files=True, help=FORMATS)
    if not draft.files or not (
        reading := choose_reading(draft, draft.files, run.model().reads_people)
    ):
        return
    data = reading.data()
    scored = rows_to_score(data)
    test_only = len(scored) < len(data) and kept_in(draft, "test only", True).show(
        st.toggle, "Only the file's test rows", help="Others may have been trained on."
    )
    scored = scored if test_only else data
    if not (label_map := _match_labels(draft, scored, run)):
        return
    if unknown := [label for label, match in label_map.items() if not match]:
        rows = counted(sum(scored.class_counts[label] for label in unknown), "row")
        st.warning(
            md(t"The model does not know {listed(unknown, 20)}. Left out of the scores: {rows}.")
        )
    if len(data.skipped):
        with st.expander(f"{counted(len(data.skipped), 'row')} could not be read"):
            table(data.skipped, "The rows that were skipped, with line and reason")
    how = reading.layout, reading.columns, test_only, label_map, run.evenness
    with st.spinner("Scoring…", show_time=True):
        kept, is_new = kept_once(
            session, draft, run.id, how, partial(keep_scored, session, run, scored, label_map)
        )
    if is_new:
        session.choose(run=run.id)  # or the newest would take its place
        st.rerun()
    if not kept:
        st.caption("Its scores on this file have been deleted.")
        action("Score it again", f"again-{run.id}", partial(draft.set, {run.id: {}}))
        return
    session.subjects |= kept.subjects()
    p = results.predictions(kept, "given")
    st.subheader(md(t"On {data.name:60}"), anchor=False)
    scores.headline(kept, p, "rows of that file", "other")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(t"It is kept as {kept.name}."), width="content")
        for page in ("errors", "compare"):
            action(
                f"Open it in {page.title()}",
                f"open-{page}-{kept.id}",
                partial(_open, session, kept, page),
            )
    lazy_tabs(
        {
            "Its confusion matrix": lambda: matrix(kept, p, "other"),
            "Its classes": lambda: scores.classes(p, "Download its table"),
        },
        "other_tab",
    )


def _match_labels(draft: Draft, scored: Dataset, run: Run) -> LabelMap | None:
    classes = run.model().labels
    try:
        label_map = propose_label_map(scored.class_counts, classes)
    except ChoiceNeeded as needed:
        codes = kept_in(draft, "codes", None).show(
            st.radio, "The file's codes stand for", needed.candidates, horizontal=True
        )
        if codes is None:
            st.info("These labels could be codes for languages or for countries. Say which.")
            return None
        label_map = propose_label_map(scored.class_counts, classes, codes=codes)
    open_labels = [label for label, match in label_map.items() if match != label][:_MOST_MATCHED]
    if open_labels:
        matching = st.expander("Match the file's labels to the model's", len(open_labels) <= 10)
        with matching.grid(5, min_column_width=150):
            for label in open_labels:
                options = ["", *classes]
                label_map[label] = (
                    kept_in(draft, f"match {label}", label_map[label] or "").show(
                        st.selectbox,
                        md(t"{label:40} ({scored.class_counts[label]:,})"),
                        options,
                        format_func=lambda name: name or "(leave out)",
                    )
                    or None
                )
    return label_map


def _open(session: Session, kept: Run, page: str) -> None:
    session.choose(run=kept.id)
    st.session_state["going"] = page, {}
