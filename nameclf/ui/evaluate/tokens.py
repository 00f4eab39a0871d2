"""What each token means to the model."""

import pandas as pd
import streamlit as st

from nameclf.charts import bars
from nameclf.charts.style import class_colours
from nameclf.ui.components.widgets import chart
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_MOST_CLASSES = 12


def tokens(run: Run) -> None:
    weights, strongest = results.token_weights(run), results.strongest_tokens(run)
    colours = class_colours(weights.classes)
    if start := run.model().start:
        st.caption(
            f"These are what its own network learned. It also draws on {start.encoder.title}."
        )
    left, right = st.columns(2, gap="large")
    with left:
        label = st.selectbox(
            "The strongest tokens of",
            weights.classes,
            help="Those that pull hardest towards this class.",
        )
        own = strongest[strongest["label"] == label]
        figure = bars.bars(
            own["token"].tolist(),
            {label: (own["weight"], colours[label])},
            "Pull towards the class",
            ".2f",
        )
        caption = "A token's pull is what it adds, on its own, to a class's score."
        chart(figure, f"The strongest tokens of {label}", "strongest", caption)
    with right:
        help = "A word, or a run of letters. ^ marks a name's beginning and \\$ its end."
        typed = st.text_input(
            "Any token", own["token"].iloc[0], live=True, max_chars=200, help=help
        )
        if (feature := weights.find(typed)) is None:
            st.info("The model has no such token.")
            return
        pulls = weights.of(feature).sort_values("after", ascending=False)
        if len(pulls) > _MOST_CLASSES:
            pulls = pd.concat([pulls.head(_MOST_CLASSES - 4), pulls.tail(4)])
        caption = (
            "Its pull on the classes that it favours and opposes most, before and after training."
        )
        chart(bars.token_weights(pulls, colours), caption, "token", caption)
