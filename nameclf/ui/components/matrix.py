"""The confusion matrix, and the controls for what it shows."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nameclf.analysis.confusion import Confusion
from nameclf.analysis.groups import Groups, by_confusion, by_region, grouped
from nameclf.analysis.predictions import Predictions
from nameclf.home import page_file
from nameclf.ui.components import elements
from nameclf.ui.components.markup import md
from nameclf.wording import listed
from nameclf.workspace import results
from nameclf.workspace.cache import cached
from nameclf.workspace.runs import Run

READABLE = 30  # classes at once
_IN_FOCUS = 20
_GROUPINGS = {"By region": by_region, "By what is confused": by_confusion}
_COLOURS = "A row is a true class: blue is right, orange is what it was taken for."


@cached
def _groups(whole: Confusion, basis: Confusion, view: str) -> Groups:
    if basis is whole:
        return _GROUPINGS[view](whole)
    present = set(whole.labels)
    left = {
        name: [c for c in some if c in present]
        for name, some in _groups(basis, basis, view).items()
    }
    return {name: some for name, some in left.items() if some}


@cached
def _of_groups(whole: Confusion, basis: Confusion, view: str) -> Confusion:
    groups = grouped(whole, _groups(whole, basis, view))
    return (
        groups.clustered()
        if basis is whole
        else groups.ordered(_of_groups(basis, basis, view).labels)
    )


class Explorer:
    """Draws its controls where it is made, and its matrix where it is told.

    `basis` is the matrix before any filter, so that the groups hold still.
    With `chosen`, cells can be clicked: that item of the session holds (true, predicted).
    """

    def __init__(
        self, whole: Confusion, basis: Confusion, key: str, chosen: str | None = None
    ) -> None:
        self.basis = basis
        self.whole, self.key, self.chosen, self.labels = whole, key, chosen, whole.labels
        self.as_shares = st.segmented_control(
            "Cells", ["% of the row", "Counts"], default="% of the row", required=True, key=f"{key}-cells",
            help="Percentages of each true class, or numbers of rows.",
        ) == "% of the row"  # fmt: skip
        self.view, size = "", len(whole.labels)
        if size <= _IN_FOCUS + 4:
            return
        views: dict[str, Callable[[], list[str]]] = {
            name: list for name in _GROUPINGS if _groups(whole, basis, name)
        }
        views[every := f"All {size} classes"] = lambda: whole.labels
        views[f"The {_IN_FOCUS} largest"] = partial(whole.largest, _IN_FOCUS)
        views |= {
            f"Around {label}": partial(whole.around, label, _IN_FOCUS)
            for label in sorted(whole.labels)
        }
        self.view = st.selectbox(
            "Classes",
            views,
            0 if size > READABLE else list(views).index(every),
            key=f"{key}-view",
            width=230,
            help="Group them, or zoom in on a class and those confused with it.",
        )
        self.labels = views[self.view]()

    def open_around(self, cell: tuple[str, str]) -> None:
        if self.view in _GROUPINGS:
            home = {
                label: name
                for name, some in _groups(self.whole, self.basis, self.view).items()
                for label in some
            }
            st.session_state[self._opened] = home[cell[0]], home[cell[1]]

    @property
    def _opened(self) -> str:
        return f"{self.key}-opened"

    def draw(self, place: DeltaGenerator, hint: str = "") -> bool:
        """Returns whether a cell of two classes was just clicked."""
        with place:
            if self.view in _GROUPINGS and not self._open_group():
                whole = _of_groups(self.whole, self.basis, self.view)
                elements.matrix(
                    whole, whole.labels, self.as_shares, f"{self.key}-groups", self._opened
                )
                st.caption(
                    f"{len(self.whole.labels):,} classes in groups. Blue is the right group, which may still "
                    "be the wrong class. Click a cell to open its groups."
                )
                return False
            clicked = elements.matrix(
                self.whole, self.labels, self.as_shares, f"{self.key}-matrix", self.chosen
            )
            st.caption(f"{_COLOURS} {hint}")
        return clicked

    def _open_group(self) -> bool:
        groups, opened = (
            _groups(self.whole, self.basis, self.view),
            st.session_state.get(self._opened, ()),
        )
        if not opened or not set(opened) <= groups.keys():
            return False
        self.labels = [label for name in dict.fromkeys(opened) for label in groups[name]]
        cell = st.session_state.get(self.chosen or "")
        if self.chosen and not (cell and set(cell) <= set(self.labels)):
            pairs = self.whole.pairs
            inside = pairs[
                pairs["true"].isin(groups[opened[0]]) & pairs["predicted"].isin(groups[opened[1]])
            ]
            st.session_state[self.chosen] = (
                tuple(inside.iloc[0, :2]) if len(inside) else (self.labels[0],) * 2
            )
        st.button(
            md(t"All groups (this is {listed(list(dict.fromkeys(opened)))})"),
            f"{self.key}-back",
            on_click=partial(st.session_state.pop, self._opened, None),
            type="tertiary",
            icon=":material/arrow_back:",
        )
        return True


def cell_state(run: Run, split: str) -> str:
    """The item of the session that holds the cell which is open on Errors."""
    return f"cell-{run.id}-{split}"


def matrix(run: Run, p: Predictions, key: str, split: str | None = None) -> None:
    """Given the run's own `split` that these rows are, a cell leads to Errors."""
    place = st.container()
    with st.container(horizontal=True):
        basis = results.matrix(run, results.predictions(run, split) if split else p)
        explorer = Explorer(results.matrix(run, p), basis, key, split and cell_state(run, split))
    if explorer.draw(place, "Click a cell to see its rows." * bool(split)):
        st.session_state["opened-split"], st.session_state["opened-cell"] = split, True
        st.switch_page(page_file("errors"))
