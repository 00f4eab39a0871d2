import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components import versions
from nameclf.ui.components.classes import edit_classes
from nameclf.ui.components.markup import literal
from nameclf.ui.components.training import start
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.errors.explorer import Explorer
from nameclf.ui.errors.label_check import label_check
from nameclf.ui.errors.replay import replay
from nameclf.ui.errors.retraining import what_retraining_changed
from nameclf.workspace import results

session = sessions.current()
run = session.run
heading("Where is it wrong, and why?")
if not run.data:
    st.info(
        f"{literal(run.name)} came as a file, without its data, so this shows the built-in model."
    )
    run = session.builtin

trained_on = results.data_of(run)
latest = session.latest_version(trained_on)


def retrain() -> None:
    request = run.request
    start(session, latest, request.model, request.seed, request.settings, parent=run.id)
    st.rerun()


versions.changes_made(session, latest, len(trained_on.record.changes), retrain)
if session.pending and session.pending.state == "failed" and session.pending.parent == run.id:
    st.error(
        f"{literal(session.pending.name)} has no model. {literal(session.pending.result.error)}"
    )
if parent := session.runs.get(run.parent or ""):
    what_retraining_changed(parent, run)

splits = results.splits(run)[::-1]
split = st.segmented_control(
    "Rows",
    splits,
    default=splits[0],
    required=True,
    format_func=lambda name: f"{results.SPLIT_WORDS[name].title()} rows",
    label_visibility="collapsed",
    key=f"split-{'-'.join(splits)}",
)
if split == "test":
    st.caption("Whatever you fix by looking at test rows makes the test score less honest.")
for remark in results.remarks(run, split):
    st.caption(remark)

with st.spinner("Looking into the mistakes…", show_time=True):
    results.kinds(run, split)
    results.class_order(run)
    results.spelling_index(trained_on)

explorer = Explorer(session, run, split)
lazy_tabs(
    {
        "Matrix": explorer.matrix,
        "Kinds of error": explorer.kinds,
        "Weak slices": explorer.slices,
        "Map": explorer.landscape,
        "Replay": lambda: replay(run),
        "Label check": lambda: label_check(session, run),
        "Merge classes": lambda: edit_classes(session, latest),
    },
    "errors_tab",
)
next_step("compare", "Would another model do better?")
