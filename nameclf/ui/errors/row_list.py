"""The list of rows in which each of the page's views ends. A click on a row opens it."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nameclf.analysis.filtering import Filter
from nameclf.analysis.predictions import Mask, Predictions
from nameclf.ui.components import address, elements
from nameclf.ui.components.filtering import filter_menu, filter_of, filtered_rows
from nameclf.ui.components.widgets import download_table
from nameclf.ui.errors.row_dialog import open_row
from nameclf.ui.session import Session
from nameclf.wording import counted
from nameclf.workspace import results, versions
from nameclf.workspace.runs import Run


@dataclass(frozen=True)
class View:
    """One run's answers on one split."""

    session: Session
    run: Run
    split: str
    filter: Filter

    @property
    def p(self) -> Predictions:
        return results.filtered(self.run, self.split, self.filter)[0]

    @property
    def kinds(self) -> pd.Series:
        return results.kinds(self.run, self.split).loc[self.p.data.rows.index]


def choose_rows(session: Session, run: Run, place: DeltaGenerator) -> View | None:
    """None if the filter leaves no row."""
    splits = results.splits(run)[::-1]
    key = f"split-{'-'.join(splits)}"
    if (opened := st.session_state.pop("opened-split", "".join(address.asked("rows")))) in splits:
        st.session_state[key] = opened
    split = (
        "given"
        if not run.has_model
        else place.segmented_control(
            "Rows",
            splits,
            default=splits[0],
            required=True,
            format_func=lambda name: f"{results.SPLIT_WORDS[name].capitalize()} rows",
            label_visibility="collapsed",
            key=key,
        )
    )
    view = View(session, run, split, filter_of(run))
    with place:
        filter_menu(run, split)
        address.tell({"rows": split if splits[1:] else ""})
    with st.spinner("Looking into the mistakes…", show_time=True):
        results.kinds(run, split)
        results.class_order(run)
        if run.has_model:
            results.spelling_index(results.data_of(run))
    said = ["Whatever you fix by looking at test rows makes the test score less honest."] * (
        split == "test"
    )
    said += ["Each row was answered by a model that never saw it."] * (split == "folds")
    said += results.remarks(run, split)
    if refused := len(view.p.unanswered):
        said.append(f"Not shown, since the model gives no answer: {counted(refused, 'row')}.")
    if said:
        place.caption(" ".join(said))
    return view if filtered_rows(run, split) else None


def list_rows(view: View, keep: Mask, key: str, most_visible: int = 10) -> None:
    """Identical rows are listed once."""
    if not keep.any():
        st.info("There are no such rows.")
        return
    copies = view.p.data.distinct(view.p.data.rows.index[keep])
    listed = view.p.data.rows.index.isin(copies.index)
    # The ranking begins with the prediction and its confidence.
    rows = view.p.table(listed, elements.MOST_ROWS).drop(
        columns=["predicted", *["confidence"] * view.p.has_confidence]
    )
    rows["ranking"] = rows["ranking"].str.replace(r" ([<>]?\d+%)", "\u00a0\\1", regex=True)
    more = {}
    if copies.max() > 1:
        more["copies"] = copies[rows.index]
    trained_on = results.data_of(view.run)
    if not (latest := versions.current(view.session.workspace, trained_on)).same_as(trained_on):
        now = latest.load().rows["label"].reindex(rows.index)
        if (now != rows["label"]).any():
            more["edited"] = ("now " + now).fillna("dropped").where(now != rows["label"], "")
    if key == "cell":
        rows = rows.drop(columns="label")
    for name, column in more.items():
        rows.insert(1, name, column, allow_duplicates=True)
    alt = "The rows, with their answers"
    row = elements.pick_row(rows, alt, f"rows-{key}-{view.run.id}", copies, most_visible)
    if row is not None:
        open_row(view.run, trained_on, row)
    download_table(
        "Download these rows",
        partial(view.p.table, keep),
        int(keep.sum()),
        f"{view.run.name} {key}",
        key=f"csv-{key}",
    )
