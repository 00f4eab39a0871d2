"""One click from another model's predictions to ours on the same rows."""

from dataclasses import replace

import streamlit as st

from nameclf.analysis.predictions import Predictions
from nameclf.data import Dataset
from nameclf.data.label_map import LabelMap, apply_label_map, propose_label_map
from nameclf.errors import DataError
from nameclf.home import page_file
from nameclf.text.titles import unique_headers
from nameclf.ui.components.actions import action
from nameclf.ui.components.markup import md
from nameclf.ui.components.training import start
from nameclf.ui.session import Session
from nameclf.wording import counted, listed
from nameclf.workspace import answers, results
from nameclf.workspace.runs import Run


def try_ours(session: Session, run: Run) -> None:
    stored = results.data_of(run)

    def work() -> None:
        data = stored.load()
        can_learn = len(data.split("train").class_counts) > 1
        if can_learn and (data.folds is not None or len(data.split("val"))):
            ours = start(session, stored, "mlp", 0, {}, run.id)
        else:
            matches = propose_label_map(
                data.class_counts, session.builtin.model().labels, codes="countries"
            )
            if not any(matches.values()):
                raise DataError(
                    "There are too few training rows or classes, and their labels are not origins."
                )
            ours = keep_scored(session, session.builtin, data, matches)
            session.choose(run=ours.id)
        session.choices.picked |= {f"First run beside {each.id}": run.id for each in (ours, run)}
        session.choices.picked |= {f"Second run beside {each.id}": ours.id for each in (ours, run)}
        st.session_state["going"] = "compare", {"compare_tab": "Head to head"}

    action(
        "Try ours on these rows",
        f"ours-{run.id}",
        work,
        icon=":material/compare_arrows:",
        help=md(
            t"Trains our MLP on {stored.title:60}, and compares the two on rows that it held out. "
            t"With too few rows, it asks the built-in model."
        ),
    )


def go_where_asked() -> None:
    """A button's callback can't change the page itself."""
    if going := st.session_state.pop("going", None):
        st.switch_page(page_file(going[0]), query_params=going[1])


def keep_scored(session: Session, run: Run, data: Dataset, matches: LabelMap) -> Run:
    """A run of a model's answers on other rows, which are kept under the model's labels."""
    matched, notes = apply_label_map(data, matches), [f"These are the answers of {run.name}."]
    if changed := [
        f"{label} as {match}" for label, match in matches.items() if match and match != label
    ]:
        notes.append(f"Labels were matched: {listed(changed, 20)}.")
        (header,) = unique_headers(["label in the file"], matched.extras.columns)
        matched = replace(matched, extras=matched.extras.assign(**{header: data.rows["label"]}))
    if unknown := [label for label, match in matches.items() if not match]:
        rows = counted(len(data) - len(matched), "row")
        notes.append(
            f"The model does not know {listed(unknown, 20)}. Left out of the scores: {rows}."
        )
    p = Predictions.of(run.model(), matched)
    return answers.keep(session.workspace, matched, p, f"{run.name} on {data.name}", notes, run.id)
