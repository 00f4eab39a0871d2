"""Another model's predictions, from a file."""

from functools import partial

import streamlit as st

from nameclf.analysis.predictions import Predictions
from nameclf.data import ChoiceNeeded, Table
from nameclf.data.answer_columns import AnswerColumns, propose
from nameclf.data.answers import read_answers
from nameclf.ui.components import widgets
from nameclf.ui.components.keeping import kept_in, upload_box
from nameclf.ui.components.keeping_once import kept_once
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.upload import (
    Layout,
    choose_column,
    choose_layout,
    reading_title,
    table_of,
)
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import answers, results
from nameclf.workspace.cache import cached
from nameclf.workspace.drafts import Draft, Files
from nameclf.workspace.runs import Run

_SHAPES = (
    "A table with each text, its true label, and a prediction: a label, a label with a score, "
    "ranked columns, or a column of probabilities per class. CSV, TSV, xlsx, JSON or Parquet."
)


def anyones_predictions(session: Session) -> None:
    draft = session.draft("predictions")
    upload_box("Upload another model's predictions", draft.place, draft.replace, help=_SHAPES)
    if not (files := draft.files):
        st.caption(_SHAPES)
        return
    reading_title(draft, files)
    boxes = st.grid(4, min_column_width=150)
    if not (read := choose_layout(draft, boxes, partial(table_of, files))):
        return
    layout, table = read
    with boxes:
        columns = _choose(draft, files, layout, table)
    try:
        with st.spinner("Scoring…", show_time=True):
            run, is_new = kept_once(
                session, draft, "run", (layout, columns), partial(_keep, session, table, columns)
            )
    except ChoiceNeeded as needed:
        st.info(
            md(
                t"It is not clear which column holds the {needed.what}. Choose it above. {needed.advice}"
            )
        )
        run, is_new = None, False
    if run and is_new:
        session.choose(run=run.id)
        st.rerun()
    if run is None or run.id != session.run.id:
        widgets.table(table.cells.head(50), "The first rows of the file", most_visible=4)
        if run:
            st.caption(md(t"These predictions are kept as {run.name}. Choose it in the bar above."))
        return
    if len(skipped := results.data_of(run).load().skipped):
        with st.expander(f"{counted(len(skipped), 'row')} could not be read"):
            widgets.table(skipped, "The rows that were skipped, with line and reason")
    st.caption(literal(f"These predictions are kept as {run.name}, with their scores above."))
    matrix(run, results.predictions(run, "given"), "given", "given")


def _keep(session: Session, table: Table, columns: AnswerColumns) -> Run:
    found = read_answers(table, columns)
    name = table.name.rpartition(".")[0] or table.name
    return answers.keep(session.workspace, found.data, Predictions.given(found), name, found.notes)


@cached
def _proposed(files: Files, layout: Layout, chosen: AnswerColumns) -> AnswerColumns:
    return propose(table_of(files, layout), chosen)


def _choose(draft: Draft, files: Files, layout: Layout, table: Table) -> AnswerColumns:
    choose, every, usual = (
        partial(choose_column, draft, layout),
        table.columns,
        _proposed(files, layout, AnswerColumns()),
    )
    text = choose("Text column", every, usual.text, "What the model was asked about.") or ""
    label = choose("True label", every, usual.label, "The right answer for each row.") or ""
    if (text, label) != (usual.text, usual.label):
        usual = _proposed(files, layout, AnswerColumns(text, label))
    optional = ["", *every]
    prediction = choose(
        "Prediction",
        optional,
        usual.prediction,
        "The label that the model gave. Of a ranking, the first.",
    )
    if prediction and prediction != usual.prediction:
        usual = _proposed(files, layout, AnswerColumns(text, label, prediction))
    per_class = kept_in(draft, f"per class {layout} {label}", list(usual.per_class)).show(
        st.multiselect,
        "A probability per class",
        every,
        placeholder="(none)",
        help="Each headed by its class.",
    )
    score = (
        ""
        if per_class
        else choose(
            "Score", optional, usual.score, "The prediction's probability, or a percentage."
        )
    )
    id = choose(
        "ID",
        optional,
        usual.id,
        "Pairs each row with another run's on Compare. Without it, the text does.",
    )
    return AnswerColumns(text, label, prediction or "", score or "", tuple(per_class), id or "")
