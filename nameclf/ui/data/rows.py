"""The rows, to search and download, and those that were skipped."""

import streamlit as st

from nameclf.ui.components.widgets import download_table, table
from nameclf.workspace.datasets import StoredData


def rows(stored: StoredData) -> None:
    data = stored.load()
    wanted = st.text_input(
        "Find", placeholder="Part of a text or a label", live=True, help="Case is ignored."
    )
    shown = data.table()
    if wanted:
        text, label = (
            shown[c].str.contains(wanted, case=False, regex=False) for c in ("text", "label")
        )
        shown = shown[text | label]
    table(shown, "The rows of the data set")
    download_table("Download this version", lambda: stored.load().table(), len(data), stored.title)
    if len(data.skipped):
        st.subheader("Skipped rows", anchor=False)
        table(data.skipped, "The rows that were skipped, with line and reason")
        download_table(
            "Download the skipped rows",
            lambda: stored.load().skipped,
            len(data.skipped),
            f"{stored.title} skipped",
        )
