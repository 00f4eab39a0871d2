"""From an upload to a Dataset: a preview, and the choices that reading leaves to the user."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nameclf.data import (
    SURNAME_POSITIONS,
    ChoiceNeeded,
    Dataset,
    Table,
    Upload,
    propose_columns,
    read_table,
    to_dataset,
)
from nameclf.errors import DataError
from nameclf.ui.components.markup import literal
from nameclf.ui.components.widgets import file_box
from nameclf.ui.components.widgets import table as show_table
from nameclf.wording import listed

_HEADER = {"Work it out": None, "Is a header": True, "Is data": False}
FORMATS = "CSV, TSV, xlsx, JSON, Parquet, fastText lines, or one `<Label>.txt` per class, loose or zipped."


def remembered[Result](slot: str, request: Hashable, work: Callable[[], Result]) -> Result:
    """The last result for this slot in this browser tab, unless the request has changed."""
    if slot not in st.session_state or st.session_state[slot][0] != request:
        with st.spinner("Reading…", show_time=True):
            st.session_state[slot] = request, work()
    return st.session_state[slot][1]


def header_choice(key: str) -> bool | None:
    return _HEADER[
        st.selectbox(
            "First row",
            _HEADER,
            key=f"{key}-header",
            persist_state="session",
            help="Whether it names the columns.",
        )
    ]


def surname_choice(key: str) -> str | None:
    words = {"Use the whole cell": None} | {
        example: name for name, example in SURNAME_POSITIONS.items()
    }
    return words[
        st.selectbox(
            "Full names",
            words,
            key=f"{key}-surname",
            persist_state="session",
            help="Where the surname stands in each cell.",
        )
    ]


@dataclass(frozen=True)
class Brought:
    """What was last uploaded or pasted into one place on a page."""

    slot: str
    files: list[Upload]
    identity: str = field(default_factory=lambda: secrets.token_hex(6))

    def keep(self) -> None:
        st.session_state[self.slot] = self


def uploader(label: str, slot: str) -> Brought | None:
    """The box is emptied after each upload, so that the next replaces it instead of joining it."""
    last: Brought | None = st.session_state.get(slot)
    key = f"{slot}-box-{last and last.identity}"

    def take() -> None:
        if files := st.session_state[key]:
            Brought(slot, [Upload(file.name, file.getvalue()) for file in files]).keep()

    file_box(label, accept_multiple_files=True, key=key, on_change=take, help=FORMATS)
    return last if last and last.files else None


def choose_and_read(brought: Brought) -> Dataset | None:
    """None while a choice is still open."""
    slot, identity, files = brought.slot, brought.identity, brought.files
    key, source = f"{slot}-{identity}", files if len(files) > 1 else files[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**How {literal(listed([file.name for file in files], 3))} is read**", width="stretch"
        )
        st.button(
            "Close",
            icon=":material/close:",
            type="tertiary",
            key=f"{slot}-close",
            on_click=Brought(slot, []).keep,
        )
    # The boxes for these two are drawn from what reading finds, so their values are fetched first.
    sheet = st.session_state.get(f"{key}-sheet")
    header = _HEADER.get(st.session_state.get(f"{key}-header", ""))
    try:
        table = remembered(
            f"{slot}-table",
            (identity, sheet, header),
            lambda: read_table(source, sheet=sheet, header=header),
        )
    except ChoiceNeeded as needed:
        st.session_state[f"{key}-sheets"] = needed.candidates
        _sheet_choice(key, needed.candidates, None)
        st.info("This workbook has several sheets with data. Choose one.")
        return None
    except DataError:
        if sheet:  # leave the way open to another
            _sheet_choice(key, st.session_state[f"{key}-sheets"], sheet)
        raise
    with st.grid(4 if len(table.sheets) > 1 else 3, min_column_width=150):
        if len(table.sheets) > 1:
            _sheet_choice(
                key, st.session_state.setdefault(f"{key}-sheets", table.sheets), table.sheet
            )
        columns = _column_choices(table, f"{key}-{sheet}-{header}")
        header_choice(key)
        columns["surname"] = surname_choice(key)
    show_table(table.cells.head(50), "The first rows of the file", most_visible=4)
    if len(table.columns) > 1 and not (columns["text_column"] and columns["label_column"]):
        what = "label" if columns["text_column"] else "text"
        st.info(
            f"It is not clear which column of {literal(table.name)} holds the {what}. Choose it above."
        )
        return None
    request = (identity, sheet, header, *columns.values())
    return remembered(f"{slot}-data", request, lambda: to_dataset(table, **columns))


def _sheet_choice(key: str, sheets: list[str], chosen: str | None) -> None:
    index = sheets.index(chosen) if chosen in sheets else None
    st.selectbox(
        "Sheet",
        sheets,
        index,
        key=f"{key}-sheet",
        persist_state="session",
        help="The sheet that holds the rows.",
    )


def _column_choices(table: Table, key: str) -> dict[str, Any]:
    def choice(label: str, proposed: str | None, help: str, optional: bool = False) -> str | None:
        options = ["", *table.columns] if optional else table.columns
        index = options.index(proposed or "") if proposed or optional else None
        return st.selectbox(
            label,
            options,
            index,
            format_func=lambda name: name or "(none)",
            key=f"{key}-{label}-{proposed}",
            help=help,
            persist_state="session",
        )

    text = choice("Text column", propose_columns(table).text, "The names or texts to classify.")
    proposal = propose_columns(table, text=text)
    label = choice("Label column", proposal.label, "The right answer for each row.")
    split = choice(
        "Split column", proposal.split, "Marks rows as train, validation or test.", optional=True
    )
    weight = choice("Weight column", None, "How much each row counts in training.", optional=True)
    return {
        "text_column": text,
        "label_column": label,
        "split_column": split or False,
        "weight_column": weight or None,
    }
