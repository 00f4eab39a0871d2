import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components.markup import literal, problems
from nameclf.ui.components.training import start
from nameclf.ui.components.widgets import heading
from nameclf.ui.train import monitor
from nameclf.ui.train.settings_form import SettingsForm
from nameclf.workspace.jobs import QUEUE

session = sessions.current()
QUEUE.warm()

with problems():
    data = session.data
    heading(
        "Is it learning?",
        f"Train on {literal(data.title)}: {data.shape.rows:,} training rows in {data.shape.classes:,} classes.",
    )
    form = SettingsForm(session)
    clicked = form.row.button("Train", type="primary", icon=":material/play_arrow:", key="train")
    form.plans()
    if clicked:
        monitor.wait_a_moment(start(session, data, form.model, form.seed, form.changes))
        st.rerun()

monitor.watch(session)
