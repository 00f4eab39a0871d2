"""The headline scores, and those per class."""

import streamlit as st

from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import TITLES, per_class, shown
from nameclf.ui.components.widgets import download_table, table
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_HELP = {
    "accuracy": "The share of rows whose best guess is right.",
    "unseen_accuracy": "Accuracy on the rows whose text was not in training, where memory can't help.",
    "top3": "The share of rows whose label is among the three best guesses.",
    "macro_f1": "Precision and recall in one figure, averaged so that each class of these rows counts equally.",
    "balanced_accuracy": "Each class's accuracy, averaged.",
    "ece": "The mean gap between confidence and accuracy. Lower is better.",
}

_LACKING = {
    "unseen_accuracy": "What the model trained on is not known.",
    "top3": "Top-3 needs three guesses a row.",
    "ece": "Calibration needs scores.",
}


def headline(run: Run, p: Predictions, rows: str, key: str, method: str = "") -> None:
    scores = results.scores_on(run, p)
    possible = {"unseen_accuracy": p.seen is not None, "top3": p.has_top3, "ece": p.has_confidence}
    with st.grid(6, min_column_width=145, gap="xsmall"):
        for name in filter(lambda name: possible.get(name, True), _HELP):
            value, interval = "–", "all were seen"
            if estimate := getattr(scores, name):
                value = shown(name, estimate.value)
                interval = f"{shown(name, estimate.low)} to {shown(name, estimate.high)}"
            st.metric(
                TITLES[name], value, delta_description=interval, help=_HELP[name], border=True
            )
    is_told = scores.unseen_rows is not None and not scores.folds
    unseen = f" {scores.unseen_rows:,} of them unseen in training," if is_told else ""
    absent = " ".join(_LACKING[name] for name, can in possible.items() if not can)
    st.caption(
        f"On {scores.rows:,} {rows},{unseen} with 95% intervals. {method} "
        f"Baseline: always giving the commonest class scores **{scores.baseline:.1%}**. {scores.on_the_start} {absent}"
    )
    if scores.left_out:
        with st.expander(scores.left_out, icon=":material/help:", key=f"unanswered-{key}"):
            table(p.unanswered, "The rows that got no answer, with the reason")
            download_table(
                "Download these",
                lambda: p.unanswered,
                len(p.unanswered),
                "no answer",
                key=f"unanswered-csv-{key}",
            )


def classes(p: Predictions, download: str = "Download the table") -> None:
    rows = per_class(p)
    table(
        rows,
        "Scores per class",
        ["recall", "precision", "f1", *["top3"] * p.has_top3],
        {"f1": "F1", "top3": "top 3"},
        most_visible=20,
    )
    st.caption(
        "Recall: how much of the class was found. Precision: how often that answer was right."
    )
    download_table(download, lambda: rows, len(rows), "classes")
