"""Downloading the model, and opening a model file."""

import streamlit as st

from nameclf.data import Upload, limits
from nameclf.model import modelfile
from nameclf.ui.components.keeping import upload_box
from nameclf.ui.components.markup import file_stem
from nameclf.ui.components.run_files import download_model, download_report
from nameclf.ui.session import Session
from nameclf.workspace.runs import Run


def model_file(session: Session, run: Run) -> None:
    def add(files: list[Upload]) -> None:
        model = modelfile.loads(files[0].content, files[0].name)
        name = file_stem(files[0].name.removesuffix(".nameclf"))
        session.choose(run=session.workspace.add_model(model, name).id)

    with st.container(horizontal=True):
        download_model(session, run)
        if run.data:
            download_report(session, run)
    upload_box(
        "Open a model file",
        "model",
        add,
        limits.UPLOAD.most if session.workspace.limits else modelfile.LARGEST // limits.MEGABYTE,
        help="A `.nameclf` file. It holds only numbers and text, and runs no code.",
    )
