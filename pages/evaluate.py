from functools import partial

import streamlit as st

from nameclf.ui import session as sessions
from nameclf.ui.components.filtering import filter_menu, filtered_rows
from nameclf.ui.components.markup import literal, md
from nameclf.ui.components.matrix import matrix
from nameclf.ui.components.notices import problems
from nameclf.ui.components.run_files import download_report
from nameclf.ui.components.try_ours import try_ours
from nameclf.ui.components.widgets import heading, lazy_tabs, next_step
from nameclf.ui.evaluate import scores
from nameclf.ui.evaluate.another_file import another_file
from nameclf.ui.evaluate.anyones import anyones_predictions
from nameclf.ui.evaluate.confidence import confidence
from nameclf.ui.evaluate.evenness import evenness_slider
from nameclf.ui.evaluate.model_file import model_file
from nameclf.ui.evaluate.more_rows import more_rows
from nameclf.ui.evaluate.tokens import tokens
from nameclf.workspace import results

session = sessions.current()
run = session.run
views = {"Anyone's predictions": partial(anyones_predictions, session)}
if run.has_model:
    views = {
        "Tokens": partial(tokens, run),
        "Another file": partial(another_file, session, run),
        **views,
        "Model file": partial(model_file, session, run),
    }

if run.data:
    split, p = results.splits(run)[0], None
    verb = "trained" if run.has_model else "scored"
    with heading("How good is it?", md(t"{run.name}, {verb} on {run.data.title}.")):
        filter_menu(run, split)
        if run.has_model:
            evenness_slider(session, run)
        else:
            try_ours(session, run)
            download_report(session, run)
    with st.container(), problems(), st.spinner("Scoring…"):
        if p := filtered_rows(run, split):
            scores.headline(
                run, p, f"{results.SPLIT_WORDS[split]} rows", "own", results.method(split)
            )
        for remark in results.remarks(run, split):
            st.warning(remark, icon=":material/warning:")
        if not run.has_model and run.result.notes:
            st.caption(literal(" ".join(run.result.notes)))
    if run.has_model:
        views = {"More rows?": partial(more_rows, session, run)} | views
    if p:
        views = {
            "Confusion matrix": partial(matrix, run, p, "matrix", split),
            "Classes": partial(scores.classes, p),
            "Confidence": partial(confidence, p),
        } | views
else:
    heading(
        "How good is it?",
        md(t"{run.name} came as a file, without its data. Upload a labelled file to score it."),
    )
    views = {"Another file": views["Another file"]} | views

lazy_tabs(views, "evaluate_tab" if run.data else "file_tab", in_address=True)
next_step("errors", "Where is it wrong, and why?")
