"""The Predict page's two tabs: one name as it is typed, and a whole list."""

from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from nameclf.data import ChoiceNeeded, Source, Upload, read_names
from nameclf.data.limits import ROWS
from nameclf.data.places import are_places
from nameclf.ranking import Ranking, beside
from nameclf.ui import answers
from nameclf.ui.reading import header_choice, remembered, surname_choice
from nameclf.ui.text import literal, problems
from nameclf.ui.widgets import download_table, file_box, table
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_NAMES = (
    "Nakamura",
    "O'Sullivan",
    "Kowalczyk",
    "Okonkwo",
    "García Márquez",
    "Lindqvist",
    "Иванова",
    "김",
)


@lru_cache(maxsize=32)
def _examples(run: Run) -> list[str]:
    """For origins, names from many; otherwise rows that the model was not trained on."""
    classifier = run.classifier()
    if (
        are_places([str(label) for label in classifier.classes_])
        and not classifier.trained.is_prose
    ):
        return [name for name in _NAMES if classifier.rank(name)]
    if not run.data:
        return []
    rows = run.data.load().split(results.splits(run)[0]).rows.drop_duplicates("label")
    return rows["text"].str[:2000].drop_duplicates().head(4).tolist()


@st.fragment
def one_text(run: Run) -> None:
    with problems():
        model = run.classifier().trained
        noun = "text" if model.is_prose else "surname"
        text = st.text_input(
            f"Type a {noun}",
            key="name",
            placeholder=f"Type a {noun}",
            label_visibility="collapsed",
            icon=":material/search:",
            autocomplete="off",
            max_chars=5000,
            live="150ms",
            bind="query-params",
        )
        if examples := _examples(run):
            st.pills(
                "Examples",
                examples,
                format_func=lambda example: literal(example, 36),
                key="example",
                on_change=lambda: st.session_state.update(
                    name=st.session_state["example"] or "", example=None
                ),
                label_visibility="collapsed",
            )
        has_map = are_places([str(label) for label in model.classes])
        left, right = st.columns(2, gap="large") if has_map else (st.container(), None)
        with left:
            ranking = answers.answer(run, text) if text else Ranking(())
            if not text:
                answers.card(
                    f'<span class="prompt">Try your own {noun}</span>',
                    f"<p>Or pick an example. The model ranks {len(model.classes):,} classes as you type.</p>",
                )
        if right:
            with right:
                answers.world_map(run, ranking)
        if ranking and (more := st.expander("Look closer", key="closer", on_change="rerun")).open:
            with more:
                answers.closer_look(run, text, "typed")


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
        parts.append(beside(inputs, run.classifier().rank_many(texts, top)))
        status.caption(f"{done:,} rows so far…")
    status.empty()
    return pd.concat(parts, ignore_index=True)
