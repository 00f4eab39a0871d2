"""The model, scored on another labelled file."""

import streamlit as st

from nameclf.analysis.predictions import Predictions
from nameclf.data import ChoiceNeeded, Dataset
from nameclf.data.label_map import LabelMap, apply_label_map, propose_label_map, rows_to_score
from nameclf.ui.components.keeping import kept_in, upload_box
from nameclf.ui.components.markup import md
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.upload import FORMATS, Reading, choose_reading
from nameclf.ui.components.widgets import lazy_tabs, table
from nameclf.ui.evaluate import scores
from nameclf.ui.session import Session
from nameclf.wording import counted, listed
from nameclf.workspace.cache import cached
from nameclf.workspace.drafts import Draft, Files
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
    p = _predictions(reading.files, reading, run, test_only, tuple(label_map.items()))
    st.subheader(md(t"On {data.name:60}"), anchor=False)
    scores.headline(p, "rows of that file", "other")
    lazy_tabs(
        {
            "Its confusion matrix": lambda: matrix(run, p, "other"),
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


@cached
def _predictions(
    _: Files,
    reading: Reading,
    run: Run,
    test_only: bool,
    matches: tuple[tuple[str, str | None], ...],
) -> Predictions:
    data = rows_to_score(reading.data()) if test_only else reading.data()
    return Predictions.of(run.model(), apply_label_map(data, dict(matches)))
