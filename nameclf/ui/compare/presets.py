"""Training several presets with one click."""

import streamlit as st

from nameclf.training.presets import PRESETS
from nameclf.ui.components.markup import literal, problems
from nameclf.ui.components.training import start
from nameclf.ui.session import Session


def queue_presets(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        models = st.multiselect(
            f"Presets to train on {literal(session.data.title, 60)}",
            PRESETS,
            ["linear", "mlp", "rnn"],
            format_func=lambda name: PRESETS[name].title,
            key="presets",
            help="Each with its usual settings.",
        )
        clicked = st.button(
            "Train them all", type="primary", icon=":material/play_arrow:", disabled=not models
        )
    if clicked:
        with problems():
            for model in models:
                start(session, session.data, model, 0, {})
            st.session_state.pop("watched")
            st.rerun()
