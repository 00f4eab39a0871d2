import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components.markup import md
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.notices import problems
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.evaluate import scores
from nameclf.ui.evaluate.another_file import another_file
from nameclf.ui.evaluate.confidence import confidence
from nameclf.ui.evaluate.evenness import evenness_slider
from nameclf.ui.evaluate.model_file import model_file
from nameclf.ui.evaluate.more_rows import more_rows
from nameclf.ui.evaluate.tokens import tokens
from nameclf.workspace import results

session = sessions.current()
run = session.run
views = {
    "Tokens": lambda: tokens(run),
    "Another file": lambda: another_file(session, run),
    "Model file": lambda: model_file(session, run),
}

if run.data:
    with heading("How good is it?", md(t"{run.name}, trained on {run.data.title}.")):
        evenness_slider(session, run)
    split = results.splits(run)[0]
    with st.container(), problems(), st.spinner("Scoring…"):
        scores.headline(
            results.predictions(run, split),
            f"{results.SPLIT_WORDS[split]} rows",
            "own",
            results.method(split),
        )
        for remark in results.remarks(run, split):
            st.warning(remark, icon=":material/warning:")
    views = {
        "Confusion matrix": lambda: matrix(run, results.predictions(run, split), "matrix", split),
        "Classes": lambda: scores.classes(results.predictions(run, split)),
        "Confidence": lambda: confidence(results.predictions(run, split)),
        "More rows?": lambda: more_rows(session, run),
    } | views
else:
    heading(
        "How good is it?",
        md(t"{run.name} came as a file, without its data. Upload a labelled file to score it."),
    )
    views = {"Another file": views["Another file"]} | views

lazy_tabs(views, "evaluate_tab" if run.data else "file_tab", in_address=True)
next_step("errors", "Where is it wrong, and why?")
