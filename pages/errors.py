from collections.abc import Callable
from functools import partial

import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components.classes import edit_classes
from nameclf.ui.components.markup import md
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.errors.cells import cells
from nameclf.ui.errors.doubted import doubted
from nameclf.ui.errors.kinds import kinds_of_error
from nameclf.ui.errors.label_check import label_check
from nameclf.ui.errors.landscape import landscape
from nameclf.ui.errors.retraining import edits_and_retraining
from nameclf.ui.errors.row_dialog import show_open_row
from nameclf.ui.errors.row_list import choose_rows
from nameclf.ui.errors.slices import weak_groups
from nameclf.workspace import results, versions

session = sessions.current()
run = session.run
top = heading("Where is it wrong, and why?")
if not run.data:
    st.info(md(t"{run.name} came as a file, without its data, so this shows the built-in model."))
    run = session.builtin

now = versions.current(session.workspace, results.data_of(run))
session.subjects |= {now, *run.subjects()}
edits_and_retraining(session, run, now)
view = choose_rows(session, run, top)


def labels() -> None:
    if view and not run.has_model:
        doubted(view)
    label_check(session, run, now)


if view:
    views: dict[str, Callable[[], None]] = {
        "Matrix": partial(cells, view),
        "Kinds of error": partial(kinds_of_error, view),
        "Weak slices": partial(weak_groups, view),
        "Map": partial(landscape, view),
        "Label check": labels,
        "Merge classes": partial(edit_classes, session, now),
    }
    lazy_tabs(views, "errors_tab", in_address=True)
with st.container(horizontal=True, vertical_alignment="center"):
    next_step("compare", "Would another model do better?")
    next_step("evaluate", "Bring another model's predictions", evaluate_tab="Anyone's predictions")
show_open_row(session, run)
