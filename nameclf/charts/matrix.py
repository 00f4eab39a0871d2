"""The confusion matrix, as SVG: Plotly takes many times as long to draw a number in each cell."""

from html import escape

import numpy as np

from nameclf.analysis.confusion import Confusion
from nameclf.charts.style import QUIET, RIGHT, WRONG, text_width, tick, translucent

_MOST_WITH_NUMBERS = 60
_PHONE = 355  # pixels inside the page's margins
_TITLES = 22  # pixels for an axis title


def confusion_matrix(whole: Confusion, shown: list[str], as_shares: bool) -> str:
    """Right answers are blue and mistakes orange. A cell's `data-cell` is its row and column."""
    size = len(shown)
    side = 64 if size <= 5 else 40 if size <= 10 else 27 if size <= 30 else 19
    if size > _MOST_WITH_NUMBERS:
        side = 11
    font, angle = min(13, round(side * 0.3 + 6)), 45 if size <= 30 else 90
    names = [tick(label) for label in shown]
    longest, span = max(text_width(name, font) for name in names), size * side
    left = _TITLES + longest + 6
    top = _TITLES + round(longest * np.sin(np.radians(angle))) + 12
    overhang = max(
        text_width(name, font) * np.cos(np.radians(angle)) - (size - place - 0.5) * side
        for place, name in enumerate(names)
    )
    width = left + span + max(2, round(overhang) + 6)
    middles = [((place + 0.5) * side, escape(name)) for place, name in enumerate(names)]
    across = "".join(
        f'<text transform="translate({x} -8) rotate(-{angle})">{name}</text>' for x, name in middles
    )
    down = "".join(f'<text x="-6" y="{y}" text-anchor="end">{name}</text>' for y, name in middles)
    title = '<text text-anchor="middle" opacity=".7" font-size="13" transform="{}">{}</text>'.format
    across += title(f"translate({span / 2} {9 - top})", "Predicted")
    down += title(f"translate({9 - left} {span / 2}) rotate(-90)", "True")
    backing = f'<path d="M-2 {-top}H{-left - 2}V{span + 2}H-2z" fill="none"/>'
    lines = "".join(f"M0 {at}h{span}M{at} 0v{span}" for at in range(0, span + 1, side))
    # It may shrink to fit, and further if it then fits a phone. Past that its holder scrolls.
    least = min(0.66 * width, _PHONE) if 0.55 * width <= _PHONE else 0.66 * width
    return (
        f'<svg role="img" aria-label="{escape(_described(whole))}" '
        f'viewBox="{-left} {-top} {width} {top + span + 2}" font-size="{font}" fill="currentColor" '
        f'style="display:block;dominant-baseline:central;'
        f'min-width:{least:.0f}px;max-width:{1.15 * width:.0f}px">'
        f'<path d="{lines}" stroke="{translucent(QUIET, 0.15)}"/>{across}'
        f'{_cells(whole, shown, as_shares, side)}<g class="names">{backing}{down}</g></svg>'
    )


def _cells(whole: Confusion, shown: list[str], as_shares: bool, side: int) -> str:
    counts = whole.only(shown).counts
    places = [whole.labels.index(label) for label in shown]
    shares = whole.shares[np.ix_(places, places)]  # of the whole row, hidden columns included
    diagonal = np.eye(len(shown), dtype=bool)
    largest = np.where(diagonal, counts.max(), counts[~diagonal].max(initial=0))
    # The square root keeps small mistakes visible beside the diagonal.
    depths = np.sqrt(shares if as_shares else counts / np.maximum(largest, 1))
    boxes, numbers, font = [], [], min(15, side * 0.25 + 5)
    for row, column in np.argwhere((counts > 0) | diagonal).tolist():
        count, share = int(counts[row, column]), float(shares[row, column])
        fill = translucent(RIGHT if row == column else WRONG, 0.06 + 0.72 * depths[row, column])
        told = f"{tick(shown[row], 80)}, called {tick(shown[column], 80)}: {count:,} of its rows, {share:.1%}"
        boxes.append(
            f'<rect data-cell="{row} {column}" data-tip="{escape(told)}" x="{column * side + 0.5}" '
            f'y="{row * side + 0.5}" width="{side - 1}" height="{side - 1}" fill="{fill}"/>'
        )
        number = _percent(share) if as_shares else str(count)
        squeezed = f' textLength="{side - 3}" lengthAdjust="spacingAndGlyphs"'
        numbers.append(
            f'<text x="{(column + 0.5) * side}" y="{(row + 0.5) * side}"'
            f"{squeezed if text_width(number, round(font)) > side - 3 else ''}>{number}</text>"
        )
    return (
        f'{"".join(boxes)}<g text-anchor="middle" pointer-events="none" font-size="{font}">'
        f"{''.join(numbers) if len(shown) <= _MOST_WITH_NUMBERS else ''}</g>"
    )


def _described(whole: Confusion) -> str:
    pairs = whole.pairs.head(3).itertuples()
    mistakes = ", ".join(f"{tick(pair.true)} called {tick(pair.predicted)}" for pair in pairs)
    return f"Confusion matrix. Commonest mistakes: {mistakes or 'none'}"


def _percent(share: float) -> str:
    return "·" if 0 < share < 0.005 else ">99" if 0.995 <= share < 1 else f"{100 * share:.0f}"
