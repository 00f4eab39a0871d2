"""The Evaluate page's views of a set of predictions."""

from functools import partial

import streamlit as st

from nameclf.analysis.confusion import Confusion
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import TITLES, coverage, per_class, reliability, score, shown
from nameclf.charts.confidence import coverage_curve, reliability_diagram
from nameclf.ui import components
from nameclf.ui.widgets import chart, download_table, table
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_MOST_AT_ONCE = 60
_IN_FOCUS = 20
_HELP = {
    "accuracy": "The share of rows whose best guess is right.",
    "unseen_accuracy": "Accuracy on the rows whose text was not in training, where memory can't help.",
    "top3": "The share of rows whose label is among the three best guesses.",
    "macro_f1": "Precision and recall in one figure, averaged so that each class counts equally.",
    "balanced_accuracy": "Each class's accuracy, averaged.",
    "ece": "The mean gap between confidence and accuracy. Lower is better.",
}


def headline(p: Predictions, rows: str) -> None:
    scores = results.of(score, p)
    with st.grid(6, min_column_width=145, gap="xsmall"):
        for name, title in TITLES.items():
            estimate = getattr(scores, name)
            value = shown(name, estimate.value) if estimate else "–"
            interval = (
                f"{shown(name, estimate.low)} to {shown(name, estimate.high)}"
                if estimate
                else "all were seen"
            )
            st.metric(title, value, delta_description=interval, help=_HELP[name], border=True)
    st.caption(
        f"On {scores.rows:,} {rows}, {scores.unseen_rows:,} of them unseen in training, with 95% intervals. "
        f"Baseline: always giving the commonest class scores **{scores.baseline:.1%}**."
    )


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


def matrix(run: Run, p: Predictions, key: str) -> None:
    whole = results.matrix(run, p)
    with st.container(horizontal=True):
        labels, as_shares = matrix_options(whole, key)
    components.matrix(whole, labels, as_shares, key)
    st.caption(
        "A row is a true class: blue is right, orange is what it was taken for. Confused classes sit together."
    )


def classes(p: Predictions) -> None:
    rows = per_class(p)
    table(
        rows,
        "Scores per class",
        ["recall", "precision", "f1", "top3"],
        {"f1": "F1", "top3": "top 3"},
        most_visible=20,
    )
    st.caption(
        "Recall: how much of the class was found. Precision: how often that answer was right."
    )
    download_table("Download the table", lambda: rows, "classes")


def confidence(p: Predictions) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Does 80% mean 80%?**")
        caption = (
            "On the dotted line, confidence matches accuracy. Below it, the model is too sure."
        )
        chart(
            reliability_diagram(reliability(p)),
            "Accuracy against confidence",
            "reliability",
            caption,
        )
    with right:
        st.markdown("**What if it only answers when sure?**")
        curve = results.of(coverage, p)
        threshold = st.slider(
            "Answer only at this confidence or more",
            0,
            99,
            50,
            format="%d%%",
            help="The rest would go to a person.",
        )
        _, answered, accuracy = curve.iloc[threshold]
        said = f"It answers {answered:.0%} of the rows" + (
            f", and {accuracy:.1%} of those rightly." if answered else "."
        )
        chart(
            coverage_curve(curve, threshold),
            "Accuracy against the share of rows answered",
            "coverage",
            said,
        )
