"""A whole list or table, answered row by row."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from nameclf.data import Table, Upload, preview_names, read_names
from nameclf.data.limits import ROWS
from nameclf.model.ranking import beside, rank_many
from nameclf.ui.components.keeping import Kept, kept_in, upload_box
from nameclf.ui.components.markup import md
from nameclf.ui.components.upload import (
    Layout,
    choose_column,
    choose_layout,
    choose_surname,
    reading_title,
)
from nameclf.ui.components.widgets import download_table, table
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace.cache import cached
from nameclf.workspace.drafts import Draft, Files
from nameclf.workspace.runs import Run

_PASTED, _FILE = "The pasted list", "The file"


@dataclass(frozen=True)
class _Question:
    layout: Layout
    one_per_line: bool
    column: str
    surname: str | None
    guesses: int


def many_texts(session: Session, run: Run) -> None:
    draft = _bring_names(session)
    if not (files := draft.files):
        st.caption(
            "Every row comes back in its place, with its other columns, its best guesses and a note."
        )
        return
    reading_title(draft, files)
    if not (question := _ask(draft, files)):
        return
    status = st.empty()
    rows = _answers(
        files, run, question, report=lambda done: status.caption(f"{done:,} rows so far…")
    )
    status.empty()
    refused = rows["prediction_1"].isna().sum()
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(
            "Download the answers",
            lambda: _answers(files, run, question),
            len(rows),
            "predictions",
            type="primary",
        )
        st.write(
            counted(len(rows), "row")
            + (f", of which {refused:,} got no answer." if refused else ".")
        )
    shares = [
        name for name in rows if name.startswith("probability_") and rows[name].dtype == float
    ]
    table(rows, "Each row with its predictions", shares)


def _bring_names(session: Session) -> Draft:
    """Both the list and the file are kept. Whichever came last is answered."""
    choice = session.draft("names")
    drafts = {_PASTED: session.draft("pasted-names"), _FILE: session.draft("uploaded-names")}

    def bring(source: str, uploads: list[Upload]) -> None:
        drafts[source].replace(uploads)
        choice.set({"source": source})

    def paste(text: str) -> None:
        bring(_PASTED, [Upload("pasted text", text.encode())] if text.strip() else [])
        if text.strip():
            drafts[_PASTED].set({"lines": "\t" not in text})

    left, right = st.columns(2)
    text = pasted.read()[0].content.decode() if (pasted := drafts[_PASTED].files) else ""
    Kept("pasted_names", text, paste).show(
        left.text_area, "Paste a list", placeholder="One per line", height=110
    )
    with right:
        help = "CSV, TSV, text, xlsx, JSON or Parquet."
        upload_box(
            "Or upload a list or a table", "names", lambda files: bring(_FILE, files), help=help
        )
    filled = [source for source, draft in drafts.items() if draft.files]
    if len(filled) < 2:
        return drafts[next(iter(filled), _FILE)]
    return drafts[
        kept_in(choice, "source", _FILE).show(
            st.segmented_control, "Answer", filled, required=True, help="Both are kept."
        )
        or _FILE
    ]


def _ask(draft: Draft, files: Files) -> _Question | None:
    boxes, lines = (
        st.grid(5, min_column_width=150, vertical_alignment="bottom"),
        draft.get("lines", False),
    )
    try:
        if not (
            read := choose_layout(draft, boxes, lambda layout: _preview(files, layout, lines)[0])
        ):
            return None
        layout, first = read
        candidates = _preview(files, layout, lines)[1]
        column = candidates[0] if len(candidates) == 1 else None
        with boxes:
            if len(first.columns) > 1:
                column = choose_column(
                    draft,
                    layout,
                    "Column to classify",
                    first.columns,
                    column,
                    "The names or texts.",
                )
            surname = choose_surname(draft)
            help = "How many guesses to give each row."
            guesses = kept_in(draft, "guesses", 3).show(
                st.number_input, "Guesses", 1, 10, help=help
            )
    finally:
        help = "Commas and semicolons are part of the text, not column separators."
        kept_in(draft, "lines", False).show(boxes.toggle, "One text per line", help=help)
    if column is None:
        st.info(
            md(
                t"It is not clear which column of {first.name} to classify. Choose it, or take one text per line."
            )
        )
        table(first.cells.head(50), "The first rows of the file", most_visible=4)
        return None
    return _Question(layout, lines, column, surname, guesses)


@cached
def _preview(files: Files, layout: Layout, one_per_line: bool) -> tuple[Table, list[str]]:
    return preview_names(files.read(), **vars(layout), one_per_line=one_per_line)


@cached
def _answers(
    files: Files, run: Run, asked: _Question, *, report: Callable[[int], object] = lambda _: None
) -> pd.DataFrame:
    first, _ = _preview(files, asked.layout, asked.one_per_line)
    batches = read_names(
        files.read(),
        **vars(asked.layout),
        text_column=first.columns.index(asked.column) + 1,  # a name would imply a header
        surname=asked.surname,
        one_per_line=asked.one_per_line,
    )
    parts, done = [], 0
    for inputs, texts in batches:
        ROWS.check(done := done + len(texts), "The file")
        parts.append(beside(inputs, rank_many(run.model(), texts, asked.guesses)))
        report(done)
    return pd.concat(parts, ignore_index=True)
