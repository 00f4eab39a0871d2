import streamlit as st

from nameclf.ui import examining, monitor, scoring
from nameclf.ui import session as sessions
from nameclf.ui.text import literal
from nameclf.ui.widgets import heading, lazy_tabs, next_step
from nameclf.workspace import results

session = sessions.current()
run = session.run
views = {
    "Curves": lambda: monitor.curves(run.classifier().history_, "evaluate"),
    "Tokens": lambda: examining.tokens(run),
    "Another file": lambda: examining.another_file(run),
    "Model file": lambda: examining.model_file(session, run),
}

if run.data:
    heading("How good is it?", f"{literal(run.name)}, trained on {literal(run.data.title)}.")
    split = results.splits(run)[0]
    scores = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        evenness = examining.evenness_slider(session, run)
    with scores, st.spinner("Scoring…"):
        p = results.evened(run, split, evenness)
        scoring.headline(p, f"{results.SPLIT_WORDS[split]} rows")
        for remark in results.remarks(run, split):
            st.warning(remark, icon=":material/warning:")
    views = {
        "Confusion matrix": lambda: scoring.matrix(run, p, "matrix"),
        "Classes": lambda: scoring.classes(p),
        "Confidence": lambda: scoring.confidence(p),
    } | views
else:
    heading(
        "How good is it?",
        f"{literal(run.name)} came as a file, without its data. Upload a labelled file to score it.",
    )
    views = {"Another file": views["Another file"]} | views

lazy_tabs(views, "evaluate_tab" if run.data else "file_tab")
next_step("errors", "Where is it wrong, and why?")
