import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components.markup import literal
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.training import curves
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.evaluate import model_file, scores
from nameclf.ui.evaluate.another_file import another_file
from nameclf.ui.evaluate.confidence import confidence
from nameclf.ui.evaluate.evenness import evenness_slider
from nameclf.ui.evaluate.tokens import tokens
from nameclf.workspace import results

session = sessions.current()
run = session.run
views = {
    "Curves": lambda: curves(run.model().histories, "evaluate"),
    "Tokens": lambda: tokens(run),
    "Another file": lambda: another_file(run),
    "Model file": lambda: model_file.model_file(session, run),
}

if run.data:
    heading("How good is it?", f"{literal(run.name)}, trained on {literal(run.data.title)}.")
    split = results.splits(run)[0]
    above = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        evenness = evenness_slider(session, run)
    with above, st.spinner("Scoring…"):
        p = results.evened(run, split, evenness)
        scores.headline(p, f"{results.SPLIT_WORDS[split]} rows")
        for remark in results.remarks(run, split):
            st.warning(remark, icon=":material/warning:")
    views = {
        "Confusion matrix": lambda: matrix(run, p, "matrix"),
        "Classes": lambda: scores.classes(p),
        "Confidence": lambda: confidence(p),
    } | views
else:
    heading(
        "How good is it?",
        f"{literal(run.name)} came as a file, without its data. Upload a labelled file to score it.",
    )
    views = {"Another file": views["Another file"]} | views

lazy_tabs(views, "evaluate_tab" if run.data else "file_tab")
next_step("errors", "Where is it wrong, and why?")
