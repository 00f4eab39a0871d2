"""A list's mix as bars. They are HTML templates, so that they wrap on a phone."""

import math
from collections.abc import Mapping
from string.templatelib import Template

import pandas as pd

from nameclf.analysis.mix import Mix
from nameclf.wording import counted, percent

_SMALLEST = 0.01
_IN_A_STACK, _NAMED_UNDER_IT = 8, 4


def visible(mix: pd.DataFrame) -> pd.DataFrame:
    """The rows that are large enough to draw, and at least one, labelled with text."""
    return mix.head(max(1, (mix["share"] >= _SMALLEST).sum())).rename(index=str)


def span(low: float, high: float) -> str:
    """Rounded outwards."""
    return f"{math.floor(round(100 * low, 2))}\N{EN DASH}{math.ceil(round(100 * high, 2))}%"


def interval_bars(mix: pd.DataFrame, colours: Mapping[str, str], title: str, most: int) -> Template:
    shown = visible(mix).head(most)
    end = shown["high"].max()
    rows = [
        t'<div role="listitem" style="--colour:{colours[label]}"><span class="label">{label:60}</span>'
        t'<span class="track"><span class="fill" style="width:{share / end:.1%}"></span>'
        t'<span class="whisker" style="left:{low / end:.1%};width:{(high - low) / end:.1%}"></span></span>'
        t'<b>{percent(share)}</b><span class="span">{span(low, high)}</span></div>'
        for label, share, low, high in shown.itertuples()
    ]
    if (rest := 1 - shown["share"].sum()) >= _SMALLEST / 2:
        rows.append(
            t'<div role="listitem" class="rest"><span class="label">The rest</span><span></span>'
            t"<span>{percent(rest)}</span><span></span></div>"
        )
    return t'<p class="title">{title}</p><div class="shares" role="list" aria-label="{title}">{rows}</div>'


def stacks(groups: Mapping[str, Mix], by_region: bool, colours: Mapping[str, str]) -> Template:
    cards = [
        t'<div role="listitem"><p class="title">{name:60} <span class="span">{_size(mix)}</span></p>'
        t"{_stack(mix.regions if by_region else mix.classes, colours)}</div>"
        for name, mix in groups.items()
    ]
    return t'<div class="stacks" role="list" aria-label="The mix of each group">{cards}</div>'


def _size(mix: Mix) -> str:
    rows = counted(mix.rows, "row")
    return rows if mix.counted == mix.rows else f"{mix.counted:,} of {rows}"


def _stack(mix: pd.DataFrame, colours: Mapping[str, str]) -> Template:
    if mix.empty:
        return t'<p class="span">All of them were left out.</p>'
    shown = list(visible(mix).head(_IN_A_STACK).itertuples())
    pieces = [
        t'<span style="width:{share:.1%};background:{colours[label]}" '
        t'title="{label:60} {percent(share)} ({span(low, high)})"></span>'
        for label, share, low, high in shown
    ]
    names = [
        t'<span style="--colour:{colours[label]}">{label:60} <b>{percent(share)}</b> '
        t'<span class="span">{span(low, high)}</span></span>'
        for label, share, low, high in shown[:_NAMED_UNDER_IT]
    ]
    return t'<div class="stack">{pieces}</div><p class="legend">{names}</p>'
