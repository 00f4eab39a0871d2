"""The inside of a model as SVG: pieces, hidden units and classes, left to right."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

import numpy as np

from nameclf.analysis.inside import Floats, Inside
from nameclf.charts.style import QUIET, RIGHT, WRONG, tick, translucent
from nameclf.wording import percent, shortened

_WIDTH, _TOP, _ROW = 1000, 44, 40
_PIECES_AT, _UNITS_AT, _LEADS_AT, _CLASSES_AT = 215, 360, 690, 810
_UNITS, _PIECES, _LETTERS, _STATE = 6, 10, 24, 16
_LIKED = 38  # characters beside a unit


def _text(x: float, y: float, words: object, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {more}>{escape(str(words))}</text>'


def _heading(x: float, words: str, anchor: str = "start") -> str:
    return _text(x, 12, words, f'text-anchor="{anchor}" opacity=".65"')


def _link(start: tuple[float, float], end: tuple[float, float], share: float, hue: str) -> str:
    """`share` is of the strongest link. One that holds back is dashed."""
    (x, y), (to_x, to_y), middle = start, end, (start[0] + end[0]) / 2
    dash, hue = ('stroke-dasharray="3 4"', QUIET) if share < 0 else ("", hue)
    if abs(share) <= 0.08:
        return ""
    return (
        f'<path d="M{x} {y:.0f}C{middle} {y:.0f} {middle} {to_y:.0f} {to_x} {to_y:.0f}" fill="none" '
        f'stroke="{translucent(hue, 0.55)}" stroke-width="{0.5 + 5 * abs(share):.1f}" {dash}/>'
    )


def _scaled(values: Floats) -> Floats:
    return values / max(float(np.abs(values).max(initial=0)), 1e-9)


def _as_many_as_fit(texts: Sequence[str]) -> str:
    lines = (", ".join(texts[:count]) for count in range(len(texts), 1, -1))
    return next(
        (line for line in lines if len(line) <= _LIKED), shortened("".join(texts[:1]), _LIKED)
    )


def ledger(view: Inside) -> tuple[list[int], dict[str, float]]:
    """The units with a line of their own, and the other lines. As rounded, they add up to the total."""
    units = np.argsort(-np.abs(view.leads), kind="stable")[:_UNITS].tolist()
    rest, noun = len(view.leads) - len(units), "units" if view.has_units else "pieces"
    lines = {name: round(lead, 2) for name, lead in view.others.items()}
    told = sum(round(float(view.leads[unit]), 2) for unit in units) + sum(lines.values())
    return units, (
        {f"The other {rest:,} {noun}": round(view.total, 2) - told} if rest else {}
    ) | lines


def network_picture(
    view: Inside, favourites: Callable[[int], Sequence[str]], colours: Mapping[str, str]
) -> str:
    units, lines = ledger(view)
    rows = [_TOP + _ROW * place for place in range(len(units))]
    parts = [
        _heading(
            _UNITS_AT - 12,
            "Hidden units, and the training rows each likes best" if view.has_units else "Pieces",
        )
    ]
    parts += [_heading(_LEADS_AT + 8, "Lead", "end"), _heading(_CLASSES_AT, "Classes")]
    parts += _pieces(view, units, rows) if view.has_units and view.drives is not None else []
    ends = np.linspace(rows[0] + 10, max(rows[-1] - 10, rows[0] + 100), len(view.classes))
    pulls = _scaled(view.pulls[units] - view.pulls[units].mean(1, keepdims=True))
    for unit, y, own, lit in zip(units, rows, pulls, _scaled(view.activity[units]), strict=True):
        links = zip(ends, own, view.classes, strict=True)
        parts += [
            _link((_LEADS_AT + 16, y), (_CLASSES_AT - 8, end), max(0, pull), colours[label])
            for end, pull, label in links
        ]
        liked = _as_many_as_fit(favourites(unit)) if view.has_units else ""
        fill = translucent(RIGHT if lit >= 0 else WRONG, 0.15 + 0.6 * abs(lit))
        name = unit + 1 if view.has_units else ""
        parts += [
            f'<circle cx="{_UNITS_AT}" cy="{y}" r="15" fill="{fill}">'
            f"<title>Activity {view.activity[unit]:.2f}</title></circle>",
            _text(_UNITS_AT, y, name, 'text-anchor="middle" font-size="12" pointer-events="none"'),
            _text(_UNITS_AT + 24, y, liked if view.has_units else tick(view.pieces[unit], 30)),
            _text(_LEADS_AT + 8, y, f"{view.leads[unit]:+.2f}", 'class="lead" text-anchor="end"'),
        ]
    y = rows[-1] + 12
    for name, lead in lines.items():
        y += 24
        parts += [_text(_UNITS_AT - 12, y, name, 'opacity=".75"')]
        parts += [_text(_LEADS_AT + 8, y, f"{lead:+.2f}", 'class="lead" text-anchor="end"')]
    over = f"{tick(view.classes[0], 18)} over {tick(view.classes[1], 18)}"
    parts += [
        f'<path d="M{_UNITS_AT - 12} {y + 15}H{_LEADS_AT + 8}" stroke="{QUIET}"/>',
        _text(_UNITS_AT - 12, y + 32, over, 'font-weight="600"'),
        _text(
            _LEADS_AT + 8,
            y + 32,
            f"{view.total:+.2f}",
            'class="total" text-anchor="end" font-weight="600"',
        ),
        _text(
            _LEADS_AT + 18,
            y + 32,
            f"= odds of {np.exp(view.total):,.{1 if view.total < 3 else 0}f} to 1"
            if view.total < 14
            else "= odds of over a million to 1",
        ),
    ]
    for end, label, chance in zip(ends, view.classes, view.probabilities, strict=True):
        bar = f'x="{_CLASSES_AT}" y="{end + 4:.0f}" height="10" rx="5"'
        parts += [
            _text(
                _CLASSES_AT, end - 10, f"{tick(label, 18)} {percent(chance)}", 'font-weight="600"'
            ),
            f'<rect {bar} width="180" fill="{translucent(QUIET, 0.18)}"/>',
            f'<rect {bar} width="{max(3, 180 * chance):.0f}" fill="{colours[label]}"/>',
        ]
    left = 0 if view.has_units and view.drives is not None else _UNITS_AT - 20
    return _svg(parts, left, _WIDTH, y + 48, f"How the model reaches {over}")


def _pieces(view: Inside, units: list[int], rows: list[int]) -> list[str]:
    assert view.drives is not None
    drives = view.drives[:, units]
    chosen = np.argsort(-np.abs(drives).sum(1), kind="stable")[:_PIECES]
    places = [_TOP + 27 * place for place in range(len(chosen))]
    middle = _TOP + 13.5 * max(0, len(chosen) - 1)
    parts = [
        _heading(0, "Text"),
        _heading(_PIECES_AT, f"{len(chosen)} of its {len(view.pieces):,} pieces", "middle"),
    ]
    parts += [_text(0, middle, tick(view.read, 12), 'font-size="17" font-weight="600"')]
    for piece, y, own in zip(chosen, places, _scaled(drives[chosen]), strict=True):
        parts += [_link((108, middle), (_PIECES_AT - 62, y), 0.1, QUIET)]
        parts += [
            _link(
                (_PIECES_AT + 62, y),
                (_UNITS_AT - 16, row),
                drive if abs(drive) > 0.25 else 0,
                RIGHT,
            )
            for row, drive in zip(rows, own, strict=True)
        ]
        parts += [
            f'<rect x="{_PIECES_AT - 62}" y="{y - 11}" width="124" height="22" rx="6" '
            f'fill="{translucent(RIGHT, 0.16)}"/>',
            _text(
                _PIECES_AT,
                y,
                tick(view.pieces[piece], 15),
                'text-anchor="middle" font-family="Source Code Pro, monospace" font-size="13"',
            ),
        ]
    return parts


def state_picture(
    view: Inside, beliefs: Sequence[tuple[str, float]], colours: Mapping[str, str]
) -> str:
    """An RNN's most telling units at each step, and under each step the answer had the text ended there."""
    pieces, left, step = view.pieces[:_LETTERS], 150, 62
    width, y = len(view.leads) // len(view.states), 26
    parts = [
        _text(
            left + step * (place + 0.5),
            10,
            tick(piece, 8),
            f'text-anchor="middle" font-weight="600" font-size="{20 if len(piece) < 3 else 13}"',
        )
        for place, piece in enumerate(pieces)
    ]
    for number, (states, name) in enumerate(
        zip(view.states, ("Reading forwards →", "← Reading backwards"), strict=False)
    ):
        leads = view.leads[number * width :][: states.shape[1]]
        units = np.argsort(-np.abs(leads), kind="stable")[:_STATE]
        parts += [_text(0, y + 3 * len(units), name, 'opacity=".75"')]
        for row, unit in enumerate(units.tolist()):
            parts += [
                f'<rect x="{left + step * place + 1}" y="{y + 6 * row}" width="{step - 2}" height="5" '
                f'fill="{translucent(RIGHT if value > 0 else WRONG, 0.04 + 0.96 * min(1, abs(value)))}">'
                f"<title>Unit {number * width + unit + 1}: {value:+.2f}</title></rect>"
                for place, value in enumerate(states[: len(pieces), unit].tolist())
            ]
        y += 6 * len(units) + 10
    parts += [_text(0, y + 24, "Its belief so far", 'opacity=".75"')]
    for place, (label, chance) in enumerate(beliefs[: len(pieces) - 1], 1):
        x, height = left + step * place, max(2, 40 * chance)
        parts += [
            f'<rect x="{x + 14}" y="{y + 40 - height:.0f}" width="{step - 28}" height="{height:.0f}" '
            f'rx="3" fill="{colours[label]}"/>',
            _text(
                x + step / 2,
                y + 52,
                tick(label, 10),
                'class="belief" text-anchor="middle" font-size="12"',
            ),
            _text(x + step / 2, y + 67, percent(chance), 'text-anchor="middle" font-size="12"'),
        ]
    return _svg(
        parts,
        0,
        left + step * len(pieces),
        y + 78,
        "The network's state at each step, and its belief",
    )


def _svg(parts: Sequence[str], left: int, right: int, height: float, alt: str) -> str:
    width = right - left
    return (
        f'<svg role="img" aria-label="{escape(alt)}" viewBox="{left} 0 {width} {height:.0f}" font-size="14" '
        f'fill="currentColor" style="display:block;dominant-baseline:central;min-width:{0.8 * width:.0f}px;'
        f'max-width:{1.1 * width:.0f}px">{"".join(parts)}</svg>'
    )
