"""Small pieces that every page uses."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nameclf.data import limits, to_csv, to_xlsx
from nameclf.home import page_file
from nameclf.ui.components.markup import file_stem
from nameclf.ui.components.notices import problems

_MOST_ROWS = 2000  # sent to the browser; a download has them all
_LONGEST_CELL = 400


def chart(figure: go.Figure, alt: str, key: str, caption: str = "", **selection: Any) -> Any:
    state = st.plotly_chart(figure, key=key, alt=alt, config={"displayModeBar": False}, **selection)
    if caption:
        st.caption(caption)
    return state


def table(
    rows: pd.DataFrame,
    alt: str,
    shares: Sequence[str] = (),
    titles: Mapping[str, str] | None = None,
    most_visible: int = 10,
) -> None:
    """Cells are shown literally."""
    shown = rows.head(_MOST_ROWS)
    if "text" in shown:
        shown = shown.assign(text=shown["text"].str[:_LONGEST_CELL])
    config: dict[str, Any] = dict(titles or {})
    for name in shares:
        config[name] = st.column_config.NumberColumn(config.get(name), format="%.1f%%")
        shown = shown.assign(**{name: 100 * shown[name].astype(float)})
    height = 38 + 35 * max(1, min(len(shown), most_visible))
    st.dataframe(
        shown, hide_index=True, column_config=config, height=height, alt=alt, placeholder=""
    )
    if len(rows) > len(shown):
        st.caption(f"The first {len(shown):,} of {len(rows):,} rows.")


def download(
    label: str, content: Callable[[], bytes | str], name: str, ending: str, **more: Any
) -> None:
    """The content is made only if the button is pressed."""
    st.download_button(
        label,
        content,
        file_stem(name) + ending,
        on_click="ignore",
        icon=":material/download:",
        **more,
    )


def download_table(
    label: str, rows: Callable[[], pd.DataFrame], size: int, name: str, **more: Any
) -> None:
    """As CSV, and beside that as a workbook. `size` is the number of rows."""
    fits = size <= limits.XLSX_ROWS.most
    with st.container(horizontal=True, gap="xxsmall", width="content"):
        # Without the mark, Excel takes the file for a legacy encoding.
        download(
            label, lambda: codecs.BOM_UTF8 + to_csv(rows()), name, ".csv", help="As CSV.", **more
        )
        help = (
            "For Excel, with every cell exactly as it is."
            if fits
            else "Excel can't hold this many rows."
        )
        download(
            "xlsx",
            lambda: to_xlsx(rows()),
            name,
            ".xlsx",
            help=help,
            disabled=not fits,
            key=f"xlsx-{label}-{more.get('key')}",
        )


def lazy_tabs(views: Mapping[str, Callable[[], None]], key: str, in_address: bool = False) -> None:
    """Only the open tab is worked out. One that is in the address stays open after a reload."""
    tabs = st.tabs(
        list(views), key=key, on_change="rerun", bind="query-params" if in_address else None
    )
    for tab, view in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab, problems():
                view()


def heading(question: str, line: str = "") -> DeltaGenerator:
    """Returns its row, in which a small control has room."""
    row = st.container(horizontal=True, vertical_alignment="center", key="heading")
    row.title(question, anchor=False, width="content")
    if line:
        row.caption(line)
    return row


def next_step(page: str, label: str, **address: str) -> None:
    st.page_link(
        page_file(page),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=address,
    )
