"""Downloading the model, and opening a model file."""

import streamlit as st

from nameclf.data import limits
from nameclf.model import modelfile
from nameclf.ui.components.markup import file_stem
from nameclf.ui.components.run_files import download_model, download_report
from nameclf.ui.components.widgets import file_box
from nameclf.ui.session import Session
from nameclf.workspace.runs import Run


def model_file(session: Session, run: Run) -> None:
    with st.container(horizontal=True):
        download_model(run)
        if run.data:
            download_report(run)
    file = file_box(
        "Open a model file",
        help="A `.nameclf` file. It holds only numbers and text, and runs no code.",
        megabytes=limits.UPLOAD.most if session.workspace.limits else modelfile.LARGEST // 2**20,
    )
    if file and st.session_state.get("opened") != file.file_id:
        model = modelfile.loads(file.getvalue(), file.name)
        session.choose(
            run=session.workspace.add_model(model, file_stem(file.name.removesuffix(".nameclf"))).id
        )
        st.session_state["opened"] = file.file_id
        st.rerun()
