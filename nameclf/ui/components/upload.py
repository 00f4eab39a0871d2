"""How an upload is read: what was taken for the sheet, header, encoding and columns, to change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from nameclf.data import (
    ENCODINGS,
    SURNAME_POSITIONS,
    ChoiceNeeded,
    Dataset,
    Table,
    name_parts,
    propose_columns,
    read_table,
    to_dataset,
)
from nameclf.errors import DataError
from nameclf.ui.components import widgets
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import kept_in
from nameclf.ui.components.markup import md
from nameclf.wording import listed
from nameclf.workspace.cache import cached
from nameclf.workspace.drafts import Draft, Files

FORMATS = "CSV, TSV, xlsx, JSON, Parquet, fastText lines, or one `<Label>.txt` per class, loose or zipped."
_HEADER_LINES = 30


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. The rest is worked out."""

    sheet: str | None
    header: bool | int | None
    encoding: str | None


@dataclass(frozen=True)
class Reading:
    """One way to read one upload, and its result."""

    files: Files
    layout: Layout
    columns: tuple[tuple[str, Any], ...]

    def data(self) -> Dataset:
        with st.spinner("Reading…", show_time=True):
            return _dataset(self.files, self.layout, self.columns)


@cached
def table_of(files: Files, layout: Layout) -> Table:
    return read_table(files.read(), **vars(layout))


@cached
def _dataset(files: Files, layout: Layout, columns: tuple[tuple[str, Any], ...]) -> Dataset:
    table = table_of(files, layout)
    data = to_dataset(table, **dict(columns))
    return replace(data, name=f"{data.name}, {table.sheet}") if len(table.sheets) > 1 else data


def reading_title(draft: Draft, files: Files) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        verb = "is" if len(files.names) == 1 else "are"
        st.markdown(md(t"**How {listed(files.names, 3)} {verb} read**"), width="stretch")
        action(
            "Close",
            f"close-{files.id}",
            partial(draft.close, files),
            icon=":material/close:",
            type="tertiary",
        )


def choose_layout(
    draft: Draft, boxes: Any, read: Callable[[Layout], Table]
) -> tuple[Layout, Table] | None:
    """The boxes are drawn even if reading fails, since one of them may be the remedy."""
    sheet = draft.get("sheet")
    line = draft.get(f"header-{sheet}")
    layout, table = Layout(sheet, False if line == 0 else line, draft.get("encoding")), None
    try:
        with st.spinner("Reading…", show_time=True):
            table = read(layout)
    except ChoiceNeeded as needed:
        if needed.what != "sheet":
            raise
        draft.set({"sheets": needed.candidates})
        st.info("This workbook has several sheets with data. Choose one.")
    except DataError:
        with boxes:
            _layout_boxes(draft, None)
        raise
    with boxes:
        _layout_boxes(draft, table)
    return (layout, table) if table else None


def _layout_boxes(draft: Draft, table: Table | None) -> None:
    sheets, sheet = table.sheets if table else draft.get("sheets", []), draft.get("sheet")
    if len(sheets) > 1:
        if sheets != draft.get("sheets"):
            draft.set({"sheets": sheets})
        kept_in(draft, "sheet", table and table.sheet).show(
            st.selectbox, "Sheet", sheets, help="The sheet that holds the rows."
        )
    if table.can_choose_header if table else sheet or len(sheets) < 2:
        taken = table and (table.header_line or 0)
        kept_in(draft, f"header-{sheet}", taken).show(
            st.selectbox,
            "Header",
            range(max(_HEADER_LINES, taken or 0) + 1),
            format_func=lambda line: f"Line {line}" if line else "None",
            help="The line that names the columns. Lines above it are left out.",
        )
    if table.encoding if table else not sheets:
        found = table.encoding if table else None
        names = ({found: found} if found else {}) | ENCODINGS
        kept_in(draft, "encoding", found).show(
            st.selectbox,
            "Encoding",
            names,
            format_func=names.__getitem__,
            help="Change it if accented letters look wrong.",
        )


def choose_column(
    draft: Draft, layout: Layout, label: str, options: list[str], proposed: str | None, help: str
) -> str | None:
    return kept_in(draft, f"{label} {layout}", proposed).show(
        st.selectbox, label, options, format_func=lambda name: name or "(none)", help=help
    )


def choose_surname(draft: Draft) -> str | None:
    words = {"": "Use the whole cell"} | SURNAME_POSITIONS
    words["auto"] = f"Any form: {words['auto']}"
    help = "Where the surname stands in each cell. For any form, the built-in model finds it."
    return (
        kept_in(draft, "surname", "").show(
            st.selectbox, "Full names", words, format_func=words.__getitem__, help=help
        )
        or None
    )


def choose_reading(draft: Draft, files: Files, whole_names: bool = False) -> Reading | None:
    """For a labelled file. None while a choice is still open."""
    reading_title(draft, files)
    boxes = st.grid(4, min_column_width=150)
    if not (read := choose_layout(draft, boxes, partial(table_of, files))):
        return None
    layout, table = read
    choose, every = partial(choose_column, draft, layout), table.columns
    parts = name_parts(table) if whole_names else None
    with boxes:
        proposed = parts.main if parts else propose_columns(table).text
        text = choose("Text column", every, proposed, "The names or texts to classify.")
        proposal = propose_columns(table, text=text, taken=parts.columns if parts else ())
        label = choose("Label column", every, proposal.label, "The right answer for each row.")
        split = choose(
            "Split column",
            ["", *every],
            proposal.split or "",
            "Marks rows as train, validation or test.",
        )
        weight = choose("Weight column", ["", *every], "", "How much each row counts in training.")
        surname = choose_surname(draft)
    widgets.table(table.cells.head(50), "The first rows of the file", most_visible=4)
    if len(every) > 1 and not (text and label):
        what = "label" if text else "text"
        st.info(
            md(t"It is not clear which column of {table.name} holds the {what}. Choose it above.")
        )
        return None
    columns = {"text_column": text, "label_column": label, "split_column": split or False}
    columns |= {"weight_column": weight or None, "surname": surname}
    if parts and text == parts.main and not surname:
        st.caption(md(t"Each name is read from {listed(parts.columns)}."))
        columns |= {"text_column": None, "whole_names": True}
    return Reading(files, layout, tuple(columns.items()))
