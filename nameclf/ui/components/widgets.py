"""Small pieces that every page uses."""

import codecs
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nameclf.data import limits, to_csv
from nameclf.home import page_file
from nameclf.ui.components.markup import file_stem, problems

_MOST_ROWS = 2000  # sent to the browser; a download has them all
_LONGEST_CELL = 400
_TURN = threading.Lock()


def chart(figure: go.Figure, alt: str, key: str, caption: str = "", **selection: Any) -> Any:
    state = st.plotly_chart(figure, key=key, alt=alt, config={"displayModeBar": False}, **selection)
    if caption:
        st.caption(caption)
    return state


def throttled(show: Callable[[float], object]) -> Callable[[float], None]:
    """Passes on only changes of a whole percent."""
    last = -1

    def report(fraction: float) -> None:
        nonlocal last
        if (percent := int(100 * fraction)) != last:
            last = percent
            show(percent / 100)

    return report


@contextmanager
def turn() -> Iterator[None]:
    """Long analyses run in the server, so a room's take turns."""
    status = st.empty()
    while not _TURN.acquire(timeout=0.3):
        status.caption("Waiting for someone else's analysis to finish…")  # lets a click break in
    try:
        status.empty()
        yield
    finally:
        _TURN.release()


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


def file_box(label: str, megabytes: int = limits.UPLOAD.most, **more: Any) -> Any:
    """Streamlit's own limit is that of the largest upload, so every box states its own."""
    return st.file_uploader(label, max_upload_size=megabytes, **more)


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


def download_table(label: str, rows: Callable[[], pd.DataFrame], name: str, **more: Any) -> None:
    # Without the mark, Excel takes the file for a legacy encoding.
    download(label, lambda: codecs.BOM_UTF8 + to_csv(rows()), name, ".csv", mime="text/csv", **more)


def lazy_tabs(views: Mapping[str, Callable[[], None]], key: str) -> None:
    """Only the open tab is worked out."""
    for tab, view in zip(
        st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab, problems():
                view()


def heading(question: str, line: str = "") -> None:
    st.title(question, anchor=False)
    if line:
        st.caption(line)


def next_step(page: str, label: str) -> None:
    st.page_link(
        page_file(page), label=label, icon=":material/arrow_forward:", icon_position="right"
    )
