import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.predict.many_names import many_texts
from nameclf.ui.predict.one_name import one_text

session = sessions.current()
run = session.answering
is_prose = run.model().is_prose
noun = "text" if is_prose else "name"

heading(
    "Which label fits this text?" if is_prose else "Where is this name from?",
    "The model reads spelling: it tells where a spelling is typical, not who a person is, "
    "and is not for decisions about individuals.",
)
lazy_tabs(
    {
        f"One {noun}": lambda: one_text(session, run),
        f"Many {noun}s": lambda: many_texts(session, run),
    },
    "predict_tab",
    in_address=True,
)

with st.container(horizontal=True):
    next_step("evaluate", "How good is this model?")
    next_step("data", "Train one on your own data")
