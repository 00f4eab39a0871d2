"""Our own elements, for what must answer at once. Each has a script of its name in browser/."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from nameclf.analysis.confusion import Confusion
from nameclf.charts.atlas import blank_map, colouring
from nameclf.charts.matrix import confusion_matrix
from nameclf.wording import counted, percent, shortened
from nameclf.workspace.cache import cached

BROWSER = Path(__file__).with_name("browser")
MOST_ROWS = 200
_LONGEST_CELL = 240
_ROW_HEIGHT = 36


@cache
def _text(file: str) -> str:
    return (BROWSER / file).read_text("utf-8")


def _mount(
    name: str,
    html: str,
    key: str,
    data: Mapping[str, Any],
    helpers: tuple[str, ...] = (),
    **callbacks: Any,
) -> Any:
    script = "".join(_text(f"{each}.js") for each in (*helpers, name))
    component = st.components.v2.component(name, html=html, js=script, isolate_styles=False)
    return component(key=key, data=data, **callbacks)


def stage(key: str, data: Mapping[str, Any], act: Callable[[], None]) -> None:
    helpers = "plotting", "stage_curves", "stage_matrix", "stage_names"
    html = f"<style>{_text('stage.css')}</style>{_text('stage.html')}"
    _mount("stage", html, key, data, helpers, on_act_change=act)


def steady_chart(figure: go.Figure, alt: str, key: str) -> None:
    """A Plotly chart that changes in place. Streamlit's own is built anew, and flickers."""
    data = json.loads(figure.update_layout(template="none").to_json()) | {"alt": alt}
    _mount(
        "chart",
        f'<div role="img" style="height:{figure.layout.height}px"></div>',
        key,
        data,
        ("plotting",),
    )


def picture(svg: str, key: str) -> None:
    _mount("picture", '<div class="picture"></div>', key, {"svg": svg})


def atlas(ranking: Iterable[tuple[str, float]], classes: list[str], alt: str) -> None:
    painted_atlas(colouring(ranking, classes), alt)


def painted_atlas(painting: dict[str, Any], alt: str) -> None:
    _mount("atlas", blank_map(), "atlas", painting | {"alt": alt})


def poller(url: str) -> None:
    """Reruns the fragment that it is in whenever `url`, relative to the page, answers true."""
    _mount("poller", "<span></span>", "poller", {"url": url}, on_yes_change=lambda: None)


@cached
def _drawn(whole: Confusion, shown: tuple[str, ...], as_shares: bool) -> str:
    return confusion_matrix(whole, list(shown), as_shares)


def matrix(
    whole: Confusion, shown: list[str], as_shares: bool, key: str, chosen: str | None = None
) -> bool:
    """With `chosen`, cells can be clicked: that item of the session holds (true, predicted).

    Returns whether one just was.
    """

    def clicked() -> None:
        if chosen and (cell := st.session_state[key].cell):
            st.session_state[chosen] = tuple(shown[int(place)] for place in cell.split())

    pair = st.session_state.get(chosen, ()) if chosen else ()
    marked = [shown.index(label) for label in pair if label in shown]
    data = {
        "svg": _drawn(whole, tuple(shown), as_shares),
        "marked": " ".join(map(str, marked)),
        "clickable": bool(chosen),
    }
    html = '<div class="matrix"></div><div class="tip"></div>'
    return bool(_mount("matrix", html, key, data, on_cell_change=clicked).cell)


def pick_row(
    rows: pd.DataFrame, alt: str, key: str, copies: pd.Series, visible: int = 10
) -> int | None:
    """Returns the index of a row that was just clicked. `copies` has an entry for each distinct row."""
    rows = rows.head(MOST_ROWS)
    data = {
        "columns": rows.columns.tolist(),
        "cells": [list(map(_cell, row)) for row in rows.to_numpy(object).tolist()],
        "index": rows.index.tolist(),
        "alt": alt,
        "height": _ROW_HEIGHT * (visible + 1.5),
    }
    picked = _mount("rows", '<div class="rows"></div>', key, data, on_row_change=lambda: None).row
    if said := _counts(len(rows), copies):
        st.caption(said)
    return picked if picked in data["index"] else None


def _counts(listed: int, copies: pd.Series) -> str:
    said = []
    if copies.sum() > len(copies):
        said.append(
            f"Identical rows are listed once, so these {copies.sum():,} rows make {counted(len(copies), 'line')}."
        )
    if listed < len(copies):
        said.append(f"The first {listed:,} of {len(copies):,} are shown.")
    return " ".join(said)


def _cell(value: object) -> str:
    """Every number in these lists is a probability; the file's own columns are text."""
    if isinstance(value, float):
        return "" if pd.isna(value) else percent(value)
    return shortened(str(value), _LONGEST_CELL)
