"""The app, opened at one page. AppTest renders nothing from app.py itself, which only defines it."""

import streamlit as st

import app

first = st.session_state["page"]
usual = app.PAGES
app.PAGES = {first: usual[first]} | usual  # the first page is the one that opens
try:
    app.main()
finally:
    app.PAGES = usual
