"""The Errors page's views. Each ends in a list of rows, and a click on a row opens it."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from nameclf.analysis.causes import causes
from nameclf.analysis.kinds import KINDS
from nameclf.analysis.predictions import Mask, Predictions
from nameclf.analysis.slices import weak_slices
from nameclf.charts import bars
from nameclf.charts.landscape import landscape_chart
from nameclf.charts.style import QUIET, WRONG, class_colours, tick
from nameclf.ui.components import elements
from nameclf.ui.components.markup import literal, problems
from nameclf.ui.components.matrix import matrix_options
from nameclf.ui.components.widgets import chart, lazy_tabs, turn
from nameclf.ui.errors.row_dialog import open_row
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_MOST_PAIRS = 30


@dataclass(frozen=True)
class Explorer:
    session: Session
    run: Run
    split: str

    @property
    def p(self) -> Predictions:
        return results.predictions(self.run, self.split)

    @st.fragment
    def matrix(self) -> None:
        whole = results.matrix(self.run, self.p)
        pairs = whole.pairs.head(_MOST_PAIRS)
        sizes = {
            (true, predicted): rows for true, predicted, rows, _ in pairs.itertuples(index=False)
        }
        state = f"cell-{self.run.id}-{self.split}"
        cell = st.session_state.setdefault(
            state, next(iter(sizes), (whole.labels[0], whole.labels[0]))
        )

        def listed() -> None:
            if pair := st.session_state["pair"]:
                st.session_state[state] = pair

        with st.container(horizontal=True):
            labels, as_shares = matrix_options(whole, "errors", most=30)
            st.session_state["pair"] = cell if cell in sizes else None
            st.selectbox(
                "The most confused pairs",
                sizes,
                None,
                format_func=lambda pair: (
                    f"{tick(pair[0])} called {tick(pair[1])} ({sizes[pair]:,})"
                ),
                key="pair",
                on_change=listed,
                width=380,
                help="The same as clicking the cell.",
            )
        left, right = (
            st.columns([4, 3], gap="medium")
            if len(labels) <= 30
            else (st.container(), st.container())
        )
        with left:
            elements.matrix(whole, labels, as_shares, "errors-matrix", state)
            st.caption("Click a cell. A row is a true class; orange is what it was taken for.")
        with right, st.container(key="cell"), problems():
            self._cell(*cell)

    def _cell(self, true: str, predicted: str) -> None:
        p, inside = self.p, self.p.cell(true, predicted)
        of_class = int((p.truth == p.classes.index(true)).sum())
        title = (
            f"{true}, classified correctly"
            if true == predicted
            else f"Why is {true} called {predicted}?"
        )
        st.subheader(literal(title, 120), anchor=False)
        st.caption(
            f"{inside.sum():,} of the {counted(of_class, 'row')} of {literal(true)}. Click one to open it."
        )
        if true == predicted:
            self._list(inside, "cell")
            return
        stored = results.data_of(self.run)
        found = results.telltales(self.run, self.split, true, predicted)
        kinds = results.kinds(self.run, self.split)[inside]
        said = causes(true, predicted, kinds, found, results.training_sizes(stored))
        st.markdown("\n".join(f"- {literal(cause)}" for cause in said))

        def telltales() -> None:
            caption = "Parts that are commoner here than in the rows classified correctly."
            if not p.cell(true, true).any():
                caption = (
                    "No row of this class came out right, so these are just the commonest parts."
                )
            doubt = "" if found["sure"].any() else " With so few rows, these may be chance."
            chart(bars.telltales(found), caption, "telltales", caption + doubt)

        lazy_tabs(
            {"The rows": lambda: self._list(inside, "cell", 8), "What sets them apart": telltales},
            "cell_tab",
        )

    def kinds(self) -> None:
        kinds = results.kinds(self.run, self.split)
        counts = kinds.value_counts().reindex(list(KINDS), fill_value=0)
        caption = "Each mistake is counted under the first kind that fits it."
        chart(
            bars.bars(list(KINDS), {"mistakes": (counts, WRONG)}, "Mistakes"),
            "Mistakes by kind",
            "kinds",
            caption,
        )
        kind = st.pills(
            "List",
            KINDS,
            default=counts.idxmax(),
            required=True,
            help="The kind of mistake to list.",
        )
        st.caption(KINDS[kind])
        self._list((kinds == kind).to_numpy(), "kinds")

    def slices(self) -> None:
        slices = {found.title: found for found in results.of(weak_slices, self.p)}
        if not slices:
            st.success(
                "No ending, beginning, length, script or column value is weaker than chance would explain."
            )
            return
        series = {
            "in the slice": ([found.error_rate for found in slices.values()], WRONG),
            "elsewhere": ([found.error_rate_elsewhere for found in slices.values()], QUIET),
        }
        caption = "Groups with more mistakes than chance would explain, the surest first."
        chart(bars.bars(list(slices), series, "Error rate", ".0%"), caption, "slices", caption)
        title = st.selectbox(
            "List the mistakes of",
            slices,
            format_func=lambda title: (
                f"{title}: {slices[title].errors:,} of {slices[title].names:,} wrong"
            ),
            help="Repeated rows are counted once.",
        )
        self._list(slices[title].rows & ~self.p.correct, "slices")

    def landscape(self) -> None:
        laid_out = st.session_state.setdefault("points", {})
        if (self.run, self.split) not in laid_out:
            with turn(), st.spinner("Laying the rows out…", show_time=True):
                laid_out[self.run, self.split] = results.points(self.run, self.split)
        points = laid_out[self.run, self.split]
        figure = landscape_chart(points, self.p, class_colours(self.run.model().labels))
        caption = (
            f"{len(points):,} rows as the model sees them, coloured by true class. Crosses are "
            "mistakes. Hover to read one; draw round some to list them."
        )
        alt, key = (
            "A map of the rows, with mistakes marked",
            f"landscape-{self.run.id}-{self.split}",
        )
        if selected := chart(figure, alt, key, caption, on_select="rerun").selection.points:
            inside = np.zeros(len(self.p), bool)
            inside[points["position"].to_numpy()[[point["point_index"] for point in selected]]] = (
                True
            )
            self._list(inside, "landscape")

    def _list(self, keep: Mask, key: str, most_visible: int = 10) -> None:
        """Identical rows are listed once."""
        if not keep.any():
            st.info("There are no such rows.")
            return
        copies = self.p.data.distinct(self.p.data.rows.index[keep])
        listed = self.p.data.rows.index.isin(copies.index)
        # The ranking begins with the prediction and its confidence.
        rows = self.p.table(listed, elements.MOST_ROWS).drop(columns=["predicted", "confidence"])
        rows["ranking"] = rows["ranking"].str.replace(r" ([<>]?\d+%)", "\u00a0\\1", regex=True)
        more = {}
        if copies.max() > 1:
            more["copies"] = copies[rows.index]
        latest = self.session.latest_version(results.data_of(self.run)).load()
        if latest is not results.data_of(self.run).load():
            now = latest.rows["label"].reindex(rows.index)
            if (now != rows["label"]).any():
                more["edited"] = ("now " + now).fillna("dropped").where(now != rows["label"], "")
        if key == "cell":
            rows = rows.drop(columns="label")
        for name, column in more.items():
            rows.insert(1, name, column, allow_duplicates=True)
        alt = "The rows, with their answers"
        row = elements.pick_row(rows, alt, f"rows-{key}", len(copies), most_visible)
        if row is not None:
            open_row(self.session, self.run, row)
