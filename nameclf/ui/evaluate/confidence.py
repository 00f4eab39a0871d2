"""Whether the model's confidence can be trusted."""

import streamlit as st

from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import coverage, reliability
from nameclf.charts.confidence import coverage_curve, reliability_diagram
from nameclf.ui.components.widgets import chart
from nameclf.workspace import results


def confidence(p: Predictions) -> None:
    if not p.has_confidence:
        st.info("These predictions have no scores, so there is no confidence to judge.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Does 80% mean 80%?**")
        caption = (
            "On the dotted line, confidence matches accuracy. Below it, the model is too sure."
        )
        chart(
            reliability_diagram(reliability(p)),
            "Accuracy against confidence",
            "reliability",
            caption,
        )
    with right:
        st.markdown("**What if it only answers when sure?**")
        curve = results.of(coverage, p)
        threshold = st.slider(
            "Answer only at this confidence or more",
            0,
            99,
            50,
            format="%d%%",
            help="The rest would go to a person.",
        )
        _, answered, accuracy = curve.iloc[threshold]
        said = f"It answers {answered:.0%} of the rows" + (
            f", and {accuracy:.1%} of those rightly." if answered else "."
        )
        chart(
            coverage_curve(curve, threshold),
            "Accuracy against the share of rows answered",
            "coverage",
            said,
        )
