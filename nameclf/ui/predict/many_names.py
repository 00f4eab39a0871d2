"""A whole list or table, answered as a mix and row by row."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from nameclf.data import Table, Upload, name_parts, preview_names, read_names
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
from nameclf.ui.predict.list_mix import Listed, list_mix
from nameclf.ui.session import Session
from nameclf.wording import counted, listed
from nameclf.workspace import results
from nameclf.workspace.cache import cached
from nameclf.workspace.drafts import Draft, Files
from nameclf.workspace.runs import Run

_PASTED, _FILE = "The pasted list", "The file"


@dataclass(frozen=True)
class _Question:
    layout: Layout
    one_per_line: bool
    column: str
    parts: tuple[str, ...]  # the columns that make up a name, if there are several
    surname: str | None


@dataclass(frozen=True)
class _Answers:
    rows: pd.DataFrame
    texts: pd.Series  # as the model was asked
    shortened: int  # how many of them are the surnames of longer names
    others: list[str]  # the file's columns that are no part of a name


def many_texts(session: Session, run: Run) -> None:
    draft = _bring_names(session)
    if not (files := draft.files):
        st.caption(
            "You get the mix of the whole list, and every row back in its place, "
            "with its other columns, its best guesses and a note."
        )
        return
    reading_title(draft, files)
    if not (asked := _ask(draft, files, run.model().reads_people)):
        return
    question, guesses = asked
    if question.parts:
        st.caption(md(t"Each name is read from {listed(question.parts)}."))
    status = st.empty()
    answers = _answers(
        files, run, question, guesses, report=lambda done: status.caption(f"{done:,} rows so far…")
    )
    status.empty()
    if answers.shortened:
        st.caption(
            "This model was trained on surnames, so it answers a whole name by its surname "
            f"({counted(answers.shortened, 'row')} here)."
        )
    list_mix(draft, run, Listed(files, question, answers.texts, answers.rows[answers.others]))
    _row_by_row(answers.rows, lambda: _answers(files, run, question, guesses).rows)


def _row_by_row(rows: pd.DataFrame, fetch: Callable[[], pd.DataFrame]) -> None:
    st.subheader("Row by row", anchor=False)
    refused = rows["prediction_1"].isna().sum()
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(
            "Download the answers",
            fetch,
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


def _ask(draft: Draft, files: Files, whole_names: bool) -> tuple[_Question, int] | None:
    """What to read, and how many guesses to give."""
    boxes, lines = (
        st.grid(5, min_column_width=150, vertical_alignment="bottom"),
        draft.get("lines", False),
    )

    def preview(layout: Layout) -> tuple[Table, list[str]]:
        return _preview(files, layout, lines, whole_names)

    try:
        if not (read := choose_layout(draft, boxes, lambda layout: preview(layout)[0])):
            return None
        layout, first = read
        candidates = preview(layout)[1]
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
    parts = name_parts(first) if whole_names and not surname else None
    joined = tuple(parts.columns) if parts and column == parts.main else ()
    return _Question(layout, lines, column, joined, surname), guesses


@cached
def _preview(
    files: Files, layout: Layout, one_per_line: bool, whole_names: bool
) -> tuple[Table, list[str]]:
    return preview_names(
        files.read(), **vars(layout), one_per_line=one_per_line, whole_names=whole_names
    )


@cached
def _answers(
    files: Files,
    run: Run,
    asked: _Question,
    guesses: int,
    *,
    report: Callable[[int], object] = lambda _: None,
) -> _Answers:
    model = run.model()
    columns = _preview(files, asked.layout, asked.one_per_line, model.reads_people)[0].columns
    position = columns.index(asked.column) + 1  # a name would imply a header
    batches = read_names(
        files.read(),
        **vars(asked.layout),
        text_column=None if asked.parts else position,
        surname=asked.surname,
        one_per_line=asked.one_per_line,
        whole_names=bool(asked.parts),
    )
    parts, names, done, shortened = [], [], 0, 0
    for inputs, written in batches:
        ROWS.check(done := done + len(written), "The file")
        texts = written if asked.surname else results.as_asked(run, written)
        shortened += sum(map(str.__ne__, texts, written, strict=True))
        parts.append(beside(inputs, rank_many(model, texts, guesses)))
        names.append(pd.Series(texts, dtype="str"))
        report(done)
    rows = pd.concat(parts, ignore_index=True)
    taken = asked.parts or (asked.column,)
    others = [shown for shown, name in zip(rows, columns, strict=False) if name not in taken]
    return _Answers(rows, pd.concat(names, ignore_index=True), shortened, others)
