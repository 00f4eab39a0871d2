"""The validation matrix, epoch by epoch: dragged through, or played."""

import math
import time

import streamlit as st

from nameclf.ui.components import elements
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.keeping import Kept, save_changes
from nameclf.ui.components.matrix import matrix_options
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_FRAME = 0.3  # seconds
_LONGEST_PLAY = 8


def replay(run: Run) -> None:
    if not results.replay(run)[-1].counts.any():
        st.info("This run had no validation rows, so there is nothing to replay.")
        return
    playing = f"playing-{run.id}" in st.session_state
    fragment(_frame, every=_FRAME if playing else None)(run, playing)


def _frame(run: Run, playing: bool) -> None:
    epochs = results.replay(run)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels, as_shares = matrix_options(
            epochs[-1].ordered(results.class_order(run)), "replay", most=30
        )
        epoch = _epoch(run, len(epochs), playing) if len(epochs) > 1 else 1
    then = epochs[epoch - 1]
    member = (
        f" of the ensemble's first {run.model().histories[0].network}"
        if run.request.model == "ensemble"
        else " of its own network, without the start," * bool(run.model().start)
    )
    right = then.counts.trace() / then.counts.sum()
    st.caption(f"The validation matrix{member} after epoch {epoch}: {right:.1%} right.")
    elements.matrix(then, labels, as_shares, "replay")


def _epoch(run: Run, last: int, playing: bool) -> int:
    """Only a run of the whole page starts or stops the timer."""
    state, at, play = st.session_state, f"epoch-{run.id}", f"playing-{run.id}"
    save_changes()
    if playing and play in state:
        first, since = state[play]
        each = min(2 * _FRAME, _LONGEST_PLAY / last)
        state[at] = min(last, first + math.floor((time.monotonic() - since) / each))
        if state[at] == last:
            del state[play]
    epoch = state.setdefault(at, 1)

    def start() -> None:
        state[play] = state[at] % last or 1, time.monotonic()  # from the end, start again

    if playing:  # a slider that could be dragged would report each frame's old value as a drag
        st.progress(epoch / last, f"Epoch {epoch} of {last}")
        st.button(
            "Pause", icon=":material/pause:", key="play", on_click=lambda: state.pop(play, None)
        )
    else:
        Kept(f"slider-{run.id}", epoch, lambda value: state.update({at: value})).show(
            st.slider, "Epoch", 1, last, help="Drag it, and watch the diagonal sharpen."
        )
        st.button("Play", icon=":material/play_arrow:", key="play", on_click=start)
    if playing != (play in state):
        st.rerun()
    return epoch
