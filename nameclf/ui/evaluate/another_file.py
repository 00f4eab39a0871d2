"""The model, scored on another labelled file."""

import streamlit as st

from nameclf.analysis.predictions import Predictions
from nameclf.data.label_map import apply_label_map, propose_label_map, rows_to_score
from nameclf.ui.components.markup import literal
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.upload import choose_and_read, remembered, uploader
from nameclf.ui.components.widgets import lazy_tabs
from nameclf.ui.evaluate import scores
from nameclf.wording import counted, listed
from nameclf.workspace.runs import Run

_LEAVE_OUT = "(leave out)"
_MOST_MATCHED = 60


def another_file(run: Run) -> None:
    brought = uploader("Score this model on another labelled file", "other")
    if not brought or (data := choose_and_read(brought)) is None:
        return
    scored = rows_to_score(data)
    if len(scored) < len(data) and not st.toggle(
        "Only the file's test rows", True, help="Others may have been trained on."
    ):
        scored = data
    classes = run.model().labels
    label_map = propose_label_map(scored.class_counts, classes)
    if open_labels := [label for label, match in label_map.items() if match != label][
        :_MOST_MATCHED
    ]:
        matching = st.expander("Match the file's labels to the model's", len(open_labels) <= 10)
        with matching.grid(5, min_column_width=150):
            for label in open_labels:
                options = [_LEAVE_OUT, *classes]
                title = f"{literal(label, 40)} ({scored.class_counts[label]:,})"
                choice = st.selectbox(
                    title,
                    options,
                    options.index(label_map[label] or _LEAVE_OUT),
                    key=f"match-{run.id}-{label}",
                )
                label_map[label] = None if choice == _LEAVE_OUT else choice
    if unknown := [label for label, match in label_map.items() if not match]:
        rows = counted(sum(scored.class_counts[label] for label in unknown), "row")
        st.warning(
            literal(
                f"The model does not know {listed(unknown, 20)}. Left out of the scores: {rows}."
            )
        )
    if len(data.skipped):
        st.caption(
            f"{counted(len(data.skipped), 'row')} could not be read. The Data page would list them."
        )
    request = (run, data, len(scored), *label_map.items())
    p = remembered(
        "other-scores",
        request,
        lambda: Predictions.of(run.model(), apply_label_map(scored, label_map)),
    )
    st.subheader(f"On {literal(data.name, 60)}", anchor=False)
    scores.headline(p, "rows of that file")
    lazy_tabs(
        {
            "Its confusion matrix": lambda: matrix(run, p, "other"),
            "Its classes": lambda: scores.classes(p),
        },
        "other_tab",
    )
