"""The slider for how often to expect each class."""

import streamlit as st

from nameclf.ui.session import Session
from nameclf.workspace.runs import Run


def evenness_slider(session: Session, run: Run) -> float:
    model = run.model()
    saved = model.evenness
    ends = {0.0: "as frequent as in the data", 1.0: "all classes equal"}
    evenness = st.select_slider(
        "How often to expect each class",
        sorted({step / 20 for step in range(21)} | {saved}),
        saved,
        format_func=lambda value: ends.get(value, f"{value:.0%} towards all equal"),
        key=f"evenness-{run.id}",
        width=420,
        help="Towards equal, small classes are found more often and large ones less. No retraining is needed.",
    )
    if evenness != saved and st.button("Save as a new model", icon=":material/save:"):
        name = f"{run.name}, {evenness:.0%} even"
        session.choose(run=session.workspace.add_model(model.with_evenness(evenness), name, run).id)
        st.rerun()
    return evenness
