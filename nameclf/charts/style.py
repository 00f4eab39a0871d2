"""One look for every chart. The colours read on a light and on a dark background alike."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from nameclf.data.places import place_of

Trace = dict[str, Any]

RIGHT, WRONG, QUIET = "#1486a6", "#e07b14", "#8a949b"
# Okabe and Ito's colour-blind-safe hues, then Paul Tol's.
PALETTE = (
    "#1486a6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
    "#999933", "#aa4499", "#44aa99", "#cc6677", "#7b6fd0", "#b08d57",
)  # fmt: skip
PERCENT = {"tickformat": ".0%"}
_LONGEST_TICK = 26


def colour(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


def class_colours(labels: Iterable[Any]) -> dict[str, str]:
    """A class has one colour whatever order a chart shows it in. Those of a region all differ."""

    def place(label: str) -> tuple[str, str]:
        where = place_of(label)
        return (where and where.region) or "", label

    return {
        label: colour(number) for number, label in enumerate(sorted(map(str, labels), key=place))
    }


def translucent(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def literal(text: object, longest: int = 80) -> str:
    """Plotly reads tags in ticks, legends and hover text, and fills in %{...} in templates."""
    text = " ".join(str(text).split())
    shortened = text if len(text) <= longest else text[: longest - 1] + "…"
    return html.escape(shortened, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def named_axis(labels: Sequence[object], **more: Any) -> dict[str, Any]:
    """For values placed at 0, 1, 2...: labels that look like numbers, or alike when cut, stay apart."""
    ticks = [literal(label, _LONGEST_TICK) for label in labels]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": ticks,
        "showgrid": False,
        "zeroline": False,
    } | more


def downwards(labels: Sequence[object], **more: Any) -> dict[str, Any]:
    return named_axis(labels, range=[len(labels) - 0.5, -0.5], **more)


def title(text: str) -> dict[str, Any]:
    return {"title": {"text": text, "font": {"size": 13}}}


def figure(traces: Sequence[Trace], height: int, **layout: Any) -> go.Figure:
    for axis in ("xaxis", "yaxis"):
        layout[axis] = {"automargin": True, "fixedrange": True} | layout.get(axis, {})
    usual = {
        "height": height,
        "margin": {"l": 4, "r": 12, "t": 8, "b": 4},
        "showlegend": False,
        "dragmode": False,
        "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
    }
    # Validation would take longer than all else in a keystroke; the tests do it instead.
    return go.Figure({"data": list(traces), "layout": usual | layout}, _validate=False)
