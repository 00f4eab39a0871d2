"""What a whole list is made of: its bars, its map, and its groups."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import Path
from string.templatelib import Template

import pandas as pd
import streamlit as st

from nameclf.analysis.mix import OTHERS, Mix, as_rows, mix_by, mix_of, regions_of
from nameclf.analysis.shares import LEVEL
from nameclf.charts.atlas import mix_colouring
from nameclf.charts.mix import interval_bars, stacks, visible
from nameclf.charts.style import class_colours
from nameclf.ui.components import elements
from nameclf.ui.components.keeping import kept_in
from nameclf.ui.components.markup import html
from nameclf.ui.components.widgets import download_table
from nameclf.wording import counted
from nameclf.workspace.cache import cached
from nameclf.workspace.drafts import Draft, Files
from nameclf.workspace.runs import Run

_ORIGINS, _REGIONS = "Origins", "Regions"
_WHOLE_LIST = "(whole list)"
_MOST_GROUPS = 24


@dataclass(frozen=True)
class Listed:
    """A list is known by its files and by how they were read."""

    files: Files
    reading: Hashable
    texts: pd.Series
    others: pd.DataFrame  # the columns to split by


def list_mix(draft: Draft, run: Run, names: Listed) -> None:
    st.html(Path(__file__).with_suffix(".css"))
    st.subheader("The mix", anchor=False)
    with st.spinner("Estimating the mix…"):
        mix = _mix(names.files, names.reading, run, texts=names.texts)
    if not mix.counted:
        st.caption(f"There is no row to estimate it from. {mix.left_out}")
        return
    st.caption(
        f"Estimated from {counted(mix.counted, 'row')} together. Each share has its {LEVEL:.0%} "
        f"interval, which allows for the model's mistakes. {mix.left_out}"
    )
    labels = run.model().labels
    regions = regions_of(labels)
    colours, region_colours = class_colours(labels), class_colours(set(regions.values()))
    by_region = False
    if regions:
        left, right = st.columns(2, gap="large")
        with left:
            _draw(interval_bars(mix.classes, colours, _ORIGINS, 8))
            _draw(interval_bars(mix.regions, region_colours, _REGIONS, 6))
        with right:
            if by_region := _choose_level(draft) == _REGIONS:
                _map(mix.regions, region_colours, regions)
            else:
                _map(mix.classes, colours, {label: label for label in labels})
    else:
        _draw(interval_bars(mix.classes, colours, "Classes", 15))
    groups = _split(draft, run, names, mix)
    if groups:
        _draw(stacks(groups, by_region, region_colours if by_region else colours))
    if len(groups) == _MOST_GROUPS and OTHERS in groups:
        st.caption(f"The {_MOST_GROUPS - 1} commonest values, and all others together.")


def _draw(bars: Template) -> None:
    st.html(html(t'<div class="mix">{bars}</div>'))


def _choose_level(draft: Draft) -> str:
    return kept_in(draft, "mix level", _ORIGINS).show(
        st.segmented_control,
        "Colour by",
        [_ORIGINS, _REGIONS],
        required=True,
        help="For the map, and for the groups of a split.",
    )


def _map(mix: pd.DataFrame, colours: Mapping[str, str], within: Mapping[str, str]) -> None:
    alt = f"Map of the list's mix: {', '.join(visible(mix).index[:3])}"
    elements.painted_atlas(mix_colouring(mix, colours, within), alt)
    st.caption("Where those spellings are typical. The stronger the colour, the larger the share.")


def _split(draft: Draft, run: Run, names: Listed, whole: Mix) -> dict[str, Mix]:
    """The choice of a column, and beside it the download, which has its groups too."""
    groups: dict[str, Mix] = {}
    row, column = st.container(horizontal=True, vertical_alignment="bottom"), ""
    if len(names.others.columns):
        column = kept_in(draft, "split by", "").show(
            row.selectbox,
            "Split by",
            ["", *names.others.columns],
            format_func=lambda name: name or "(none)",
            help="A mix for each value of this column.",
            width=260,
        )
    if column:
        with st.spinner("Estimating each group's mix…"):
            groups = _groups(names.files, names.reading, run, column, names=names)
    with row:
        size = (1 + len(groups)) * (len(whole.classes) + len(whole.regions))
        download_table("Download the mix", lambda: _as_file(whole, groups), size, "mix")
    return groups


def _as_file(whole: Mix, groups: Mapping[str, Mix]) -> pd.DataFrame:
    parts = [
        as_rows(table).assign(group=name, rows=mix.counted, level=level)
        for name, mix in [(_WHOLE_LIST, whole), *groups.items()]
        for level, table in (("class", mix.classes), ("region", mix.regions))
        if not table.empty
    ]
    return pd.concat(parts)[["group", "rows", "level", "label", "share", "low", "high"]]


@cached
def _mix(files: Files, reading: Hashable, run: Run, *, texts: pd.Series) -> Mix:
    return mix_of(run.model(), texts)


@cached
def _groups(
    files: Files, reading: Hashable, run: Run, column: str, *, names: Listed
) -> dict[str, Mix]:
    return mix_by(run.model(), names.texts, names.others[column], _MOST_GROUPS)
