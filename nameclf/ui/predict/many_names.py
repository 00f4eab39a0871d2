"""A whole list or table, answered row by row."""

from typing import Any

import pandas as pd
import streamlit as st

from nameclf.data import ChoiceNeeded, Source, Upload, read_names
from nameclf.data.limits import ROWS
from nameclf.model.ranking import beside, rank_many
from nameclf.ui.components.markup import literal
from nameclf.ui.components.upload import header_choice, remembered, surname_choice
from nameclf.ui.components.widgets import download_table, file_box, table
from nameclf.workspace.runs import Run


def many_texts(run: Run) -> None:
    left, right = st.columns(2)
    pasted = left.text_area(
        "Paste a list", placeholder="One per line", height=110, key="pasted_names"
    )
    with right:
        file = file_box(
            "Or upload a list or a table", help="CSV, TSV, text, xlsx, JSON or Parquet."
        )
    if not file and not pasted.strip():
        st.caption(
            "Every row comes back in its place, with its other columns, its best guesses and a note."
        )
        return
    source = Upload(file.name, file.getvalue()) if file else Upload("pasted text", pasted.encode())
    identity = file.file_id if file else pasted
    with st.container(horizontal=True, vertical_alignment="bottom"):
        top = st.number_input(
            "Guesses", 1, 10, 3, width=130, help="How many guesses to give each row."
        )
        options: dict[str, Any] = {
            "header": header_choice("names"),
            "surname": surname_choice("names"),
        }
        options["one_per_line"] = st.toggle(
            "One text per line",
            value=not file and "\t" not in pasted,
            help="Commas and semicolons are part of the text, not column separators.",
        )
    source_key = abs(hash(identity))
    for what, option in (("sheet", "sheet"), ("text", "text_column")):
        try:
            first, _ = next(read_names(source, **options))
        except ChoiceNeeded as needed:
            if needed.what == what:
                label = "Sheet" if what == "sheet" else "Column to classify"
                options[option] = st.selectbox(
                    label, needed.candidates, None, key=f"{option}-{source_key}"
                )
                if options[option] is None:
                    st.info(literal(needed))
                    return
        else:
            if what == "text" and len(first.columns) > 1:
                options[option] = st.selectbox(
                    "Column to classify",
                    first.columns,
                    None,
                    placeholder="Found automatically",
                    key=f"column-{source_key}",
                )
    request = (run, identity, top, *options.items())
    rows = remembered("answered", request, lambda: _answer_all(run, source, top, options))
    refused = rows["prediction_1"].isna().sum()
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table("Download the answers", lambda: rows, "predictions", type="primary")
        st.write(
            f"{len(rows):,} rows" + (f", of which {refused:,} got no answer." if refused else ".")
        )
    table(
        rows,
        "Each row with its predictions",
        shares=[c for c in rows if c.startswith("probability_") and rows[c].dtype == float],
    )


def _answer_all(run: Run, source: Source, top: int, options: dict[str, Any]) -> pd.DataFrame:
    parts, done, status = [], 0, st.empty()
    for inputs, texts in read_names(source, **options):
        done += len(texts)
        ROWS.check(done, "The file")
        parts.append(beside(inputs, rank_many(run.model(), texts, top)))
        status.caption(f"{done:,} rows so far…")
    status.empty()
    return pd.concat(parts, ignore_index=True)
