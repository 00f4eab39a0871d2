"""Training several presets with one click."""

import streamlit as st

from nameclf.training.presets import PRESETS
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import kept_in
from nameclf.ui.components.markup import md
from nameclf.ui.components.training import start
from nameclf.ui.session import Session

_USUAL = ["linear", "mlp", "rnn"]


def queue_presets(session: Session) -> None:
    draft, data = session.draft("compare"), session.data

    def train() -> None:
        for model in draft.get("presets", _USUAL):
            start(session, data, model, 0, {})
            st.session_state.pop("watched", None)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        models = kept_in(draft, "presets", _USUAL).show(
            st.multiselect,
            md(t"Presets to train on {data.title:60}"),
            PRESETS,
            format_func=lambda name: PRESETS[name].title,
            help="Each with its usual settings.",
        )
        action(
            "Train them all",
            f"train-all-{data.id}",
            train,
            type="primary",
            icon=":material/play_arrow:",
            disabled=not models,
        )
