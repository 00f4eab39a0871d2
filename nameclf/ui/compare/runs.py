"""The table of runs."""

from collections import defaultdict

import pandas as pd
import streamlit as st

from nameclf.ui.components.markup import md
from nameclf.ui.components.notices import problems
from nameclf.ui.components.training import changed_settings
from nameclf.ui.components.widgets import table
from nameclf.ui.session import Session
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_SCORES = {
    "accuracy": "accuracy",
    "unseen_accuracy": "unseen",
    "top3": "top 3",
    "macro_f1": "macro-F1",
}


def run_tables(session: Session) -> None:
    """One table per set of test rows, so that unlike scores are never ranked together."""
    groups: defaultdict[str | None, list[Run]] = defaultdict(list)
    for run in session.runs.values():
        groups[run.result.test_rows].append(run)
    for runs in groups.values():
        rows = pd.DataFrame(map(_summary, runs))
        if scores := results.scores_of(runs[0]):
            size = scores.rows + (scores.unanswered or 0)
            split = "folds" if scores.folds else "test" if runs[0].has_model else "given"
            words, data = results.SPLIT_WORDS[split], results.data_of(runs[-1])
            st.markdown(md(t"**On the {size:,} {words} rows of {data.title}**"))
            with problems():
                for remark in results.remarks(runs[0], split):
                    st.caption(remark)
            rows = rows.sort_values("accuracy", ascending=False)
        else:
            st.markdown("**Without test rows**")
        table(
            rows,
            "Runs, with their settings, scores and time",
            [title for title in _SCORES.values() if title in rows],
        )
        if "no answer" in rows:
            st.caption("A run's scores leave out the rows to which it gives no answer.")
    if len(groups) > 1:
        st.caption("Scores in different tables come from different rows, and can't be compared.")
    for run in session.own_runs:
        if run.state == "failed":
            st.warning(md(t"{run.name} has no model. {run.result.error}"))


def _summary(run: Run) -> dict[str, object]:
    request, result = run.request, run.result
    scores = results.scores_of(run)
    return {
        "run": run.name,
        "model": request.model,
        "start": result.start.name
        if result.start
        else "scratch"
        if scores and run.has_model
        else "",
        **(
            {
                title: (e := scores.estimates.get(name)) and e.value
                for name, title in _SCORES.items()
            }
            if scores
            else {}
        ),
        **({"calibration error": round(scores.ece.value, 3)} if scores and scores.ece else {}),
        **({"no answer": scores.unanswered} if scores and scores.unanswered else {}),
        "seconds": result.seconds and round(result.seconds, 2),
        "seed": request.seed if run.has_model else None,
        "settings": changed_settings(run) or "usual" * run.has_model,
    }
