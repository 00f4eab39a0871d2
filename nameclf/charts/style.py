"""One look for every chart. The colours read on a light and on a dark background alike."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from nameclf.data.builtin.places import place_of

Trace = dict[str, Any]

RIGHT, WRONG, QUIET = "#1486a6", "#e07b14", "#8a949b"
# Okabe and Ito's colour-blind-safe hues, then Paul Tol's.
PALETTE = (
    "#1486a6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
    "#999933", "#aa4499", "#44aa99", "#cc6677", "#7b6fd0", "#b08d57",
)  # fmt: skip
_SHADES = ((0, 0), (255, 0.3), (0, 0.15))  # a grey to mix in, and how much
PERCENT = {"tickformat": ".0%"}
_LONGEST_TICK = 26


def colour(number: int) -> str:
    """Past the palette's end, its hues come again lighter, then darker."""
    turn, place = divmod(number, len(PALETTE))
    grey, amount = _SHADES[turn % len(_SHADES)]
    channels = bytes.fromhex(PALETTE[place][1:])
    return "#" + bytes(round(value + amount * (grey - value)) for value in channels).hex()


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


def tick(text: object, longest: int = _LONGEST_TICK) -> str:
    """On one line. A long text loses its middle, since labels that start alike end differently."""
    text = " ".join(str(text).split())
    end = longest * 2 // 5
    return text if len(text) <= longest else text[: longest - end - 1] + "…" + text[-end:]


def text_width(text: str, font: int = 12) -> int:
    """In pixels, erring wide."""
    return round(font * sum(1 if c >= "\u2e80" else 0.7 if c.isupper() else 0.54 for c in text))


def plotly_text(text: object, longest: int = 80) -> str:
    """Plotly reads tags in ticks, legends and hover text, and fills in %{...} in templates."""
    escaped = html.escape(tick(text, longest), quote=False)
    return escaped.replace("%{", "&#37;{").replace("$", "&#36;")


def named_axis(labels: Sequence[object], **more: Any) -> dict[str, Any]:
    """For values placed at 0, 1, 2...: labels that look like numbers, or alike when cut, stay apart."""
    ticks = [plotly_text(label, _LONGEST_TICK) for label in labels]
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": ticks,
        "showgrid": False,
        "zeroline": False,
    } | more


def downwards(labels: Sequence[object]) -> dict[str, Any]:
    return named_axis(labels, range=[len(labels) - 0.5, -0.5])


def title(text: str) -> dict[str, Any]:
    return {"title": {"text": text, "font": {"size": 13}, "standoff": 12}}


def figure(traces: Sequence[Trace], height: int, **layout: Any) -> go.Figure:
    for axis in ("xaxis", "yaxis"):
        layout[axis] = {"automargin": True, "fixedrange": True} | layout.get(axis, {})
    # Margins that are large enough at once spare the browser a second drawing.
    names = map(html.unescape, layout["yaxis"].get("ticktext", ()))
    left = 10 + max(map(text_width, names), default=62 if "title" in layout["yaxis"] else 40)
    top, bottom = 40 if layout.get("showlegend") else 8, 62 if "title" in layout["xaxis"] else 30
    usual = {
        "height": height,
        "margin": {"l": left, "r": 12, "t": top, "b": bottom},
        "showlegend": False,
        "dragmode": False,
        "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
    }
    return go.Figure(list(traces), usual | layout)
