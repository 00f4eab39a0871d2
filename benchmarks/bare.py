"""The yardstick for the app: a Streamlit page that holds one Plotly chart and does nothing."""

import os
from importlib import import_module

import plotly.graph_objects as go
import streamlit as st

for library in os.environ.get("BARE_IMPORTS", "").split():
    import_module(library)


def page(name: str) -> None:
    st.title(name)
    typed = st.text_input("Type a name", live="150ms")
    st.html(f'<div class="evidence">{typed}</div>')
    figure = go.Figure(go.Scatter(x=[0, 1, 2], y=[1, len(typed), 1], mode="markers"))
    points = st.plotly_chart(figure, key=name, on_select="rerun").selection.points
    st.subheader(f"Point {points[0]['x'] if points else ''}")


def first() -> None:
    page("First")


def second() -> None:
    page("Second")


st.navigation(
    [st.Page(first, title="First"), st.Page(second, title="Second")], position="top"
).run()
