"""Two runs, head to head."""

import streamlit as st

from nameclf.analysis.comparison import Comparison
from nameclf.charts import bars
from nameclf.ui.compare.curves import run_colour
from nameclf.ui.components.keeping import picker
from nameclf.ui.components.markup import distinct_titles, literal, md
from nameclf.ui.components.try_ours import try_ours
from nameclf.ui.components.widgets import chart, download_table, table
from nameclf.ui.session import Session
from nameclf.workspace import results
from nameclf.workspace.results import shared_rows
from nameclf.workspace.runs import Run

_MOST_CLASSES = 20


def head_to_head(session: Session) -> None:
    runs = {key: run for key, run in session.runs.items() if run.data}
    if (ours := session.pending) and not ours.is_over and ours.parent == session.run.id:
        st.info(md(t"{ours.name} will meet {session.run.name} here once it has trained."))
        return
    if ours and ours.is_over and ours.parent == session.run.id and ours.result.error:
        st.error(md(t"{ours.name} could not train. {ours.result.error}"))
    if len(runs) < 2:
        st.info("Train a model or two above, and they will meet here.")
        return
    titles = distinct_titles({key: run.name for key, run in runs.items()})
    newest = session.run if session.run.id in runs else next(iter(runs.values()))
    rivals = sorted(
        (run for run in runs.values() if run != newest),
        key=lambda run: (
            run.id != newest.parent or not newest.has_model,
            _test_rows(run) != _test_rows(newest),
        ),
    )
    picked = session.choices.picked

    def side(label: str, usual: Run) -> Run:
        name = f"{label} beside {newest.id}"  # a new current model starts a new pair
        run = runs.get(picked.get(name, "")) or usual
        picker(
            label,
            titles,
            run.id,
            label,
            lambda key: picked.update({name: key}),
            help="Any run that has its data.",
        )
        session.subjects |= run.subjects()
        return run

    left, right = st.columns(2)
    with left:
        first = side("First run", rivals[0])
    with right:
        second = side("Second run", newest)
    for run in {first, second}:
        if not run.has_model and not {first.parent, second.parent} & {run.id}:
            try_ours(session, run)
    if first == second:
        st.info("Pick two different runs.")
    elif shared := shared_rows(first, second, "test"):
        _differences(first, second, titles, *shared)
    else:
        st.info(
            "These runs held out no rows in common, so they can't be compared. Train both on the same data."
        )


def _test_rows(run: Run) -> str | None:
    return run.result.test_rows


def _differences(
    first: Run, second: Run, titles: dict[str, str], comparison: Comparison, split: str
) -> None:
    names = {"first": titles[first.id], "second": titles[second.id]}
    rows = f"{len(comparison.rows):,} {results.SPLIT_WORDS[split]} rows"
    if split == "given":
        st.caption(literal(f"{comparison.matching} Both are judged by the second's labels."))
    elif split != "val" and _test_rows(first) != _test_rows(second):
        st.warning(
            f"These runs have different test rows, so their own scores can't be ranked. This uses only the {rows} "
            "that both held out and answered, with the second's labels."
        )
    if comparison.merged:
        st.caption(literal(comparison.on_merges()))
    for remark in {*results.remarks(first, split), *results.remarks(second, split)}:
        st.warning(remark)
    with st.grid(3, min_column_width=150):
        st.metric(
            literal(names["first"], 40),
            f"{comparison.first_right.mean():.1%}",
            delta_description=f"of {rows}",
            border=True,
        )
        st.metric(
            literal(names["second"], 40),
            f"{comparison.second_right.mean():.1%}",
            delta_description=f"of {rows}",
            border=True,
        )
        only = f"{len(comparison.broke):,} only the first gets right, {len(comparison.fixed):,} only the second"
        st.metric(
            "They disagree on",
            f"{len(comparison.disagreements):,}",
            delta_description="rows",
            help=only,
            border=True,
        )
    st.info(literal(comparison.verdict(*names.values())), icon=":material/balance:")
    left, right = st.columns(2, gap="large")
    with left:
        classes = comparison.per_class()
        classes = classes.loc[classes["gain"].abs().nlargest(_MOST_CLASSES).index].sort_values(
            "gain", ascending=False
        )
        series = {
            names[side]: (classes[side], run_colour(run))
            for side, run in (("first", first), ("second", second))
        }
        labels = [
            f"{label} ({size:,})"
            for label, size in zip(classes["label"], classes["rows"], strict=True)
        ]
        caption = (
            "Accuracy per class, with its number of rows. In a small class, a gap means little."
        )
        chart(bars.bars(labels, series, "Accuracy", ".0%"), caption, "per_class", caption)
    with right:
        table(
            comparison.disagreements,
            "The rows on which the runs disagree",
            titles=names,
            most_visible=16,
        )
        download_table(
            "Download the disagreements",
            lambda: comparison.disagreements,
            len(comparison.disagreements),
            "disagreements",
        )
