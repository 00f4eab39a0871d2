"""The learning curve: whether more rows would help, and in which classes."""

from functools import partial

import streamlit as st

from nameclf.analysis.growth import Growth
from nameclf.charts.curves import growth_curve
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.notices import problems
from nameclf.ui.components.training import under_way
from nameclf.ui.components.widgets import chart, download_table, next_step, table
from nameclf.ui.session import Session
from nameclf.wording import duration
from nameclf.workspace import results
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.runs import Run

_RUNS_LONG = {True: 11, False: 3}  # by whether each fold has a curve of its own


def more_rows(session: Session, run: Run) -> None:
    if run.model().reads_people:
        st.info("The built-in model is not trained here. Train one of your own to see its curve.")
        return next_step("train", "Train a model")
    QUEUE.warm()
    last = next((check for check in session.workspace.checks() if check.parent == run.id), None)
    if last and not last.is_over:
        return under_way(last, "Training on ever more rows")
    if last and last.state == "done":
        session.subjects.add(last)
        with problems():
            return _answer(results.growth(last))
    elif last:
        st.warning(md(t"The last try gave no curve. {last.result.error}"))
    seconds = (run.result.seconds or 0) * _RUNS_LONG["folds" in results.splits(run)]
    st.caption(
        "Would more rows help, and in which classes? This trains the same model on an eighth, a quarter, "
        f"half and all of its rows, and scores each on the same others. "
        f"It takes about {duration(max(2, round(seconds)))}."
    )
    asked, data = run.request, results.data_of(run)
    settings = results.settings_again(run, data)
    draw = partial(
        QUEUE.submit, session.workspace, data, asked.model, asked.seed, settings, run.id, True
    )
    return action(
        "Draw the learning curve",
        f"curve-{run.id}",
        draw,
        type="primary",
        icon=":material/trending_up:",
    )


def _answer(growth: Growth) -> None:
    st.info(literal(growth.verdict), icon=":material/trending_up:")
    left, right = st.columns([2, 3], gap="large")
    with left:
        caption = (
            "Each point has about twice the rows of the one before. The bars are 95% intervals."
        )
        chart(growth_curve(growth.curve), "Accuracy against training rows", "growth", caption)
    with right:
        classes = growth.classes
        shown = classes.assign(gain=[f"{100 * gain:+.1f}" for gain in classes["gain"]])
        shown = shown[["label", "outlook", "recall", "gain", "rows"]]
        titles = {"rows": "training rows", "gain": "points per doubling"}
        table(shown, "What more rows would do for each class", ["recall"], titles, most_visible=8)
        download_table("Download the table", lambda: classes, len(classes), "learning curve")
