import streamlit as st

from nameclf.ui import monitor
from nameclf.ui import session as sessions
from nameclf.ui.settings_form import SettingsForm
from nameclf.ui.text import literal, problems
from nameclf.ui.widgets import heading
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
        monitor.wait_a_moment(monitor.start(session, data, form.model, form.seed, form.changes))
        st.rerun()

monitor.watch(session)
