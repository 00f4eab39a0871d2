"""The Data page's views of the current data set."""

from html import escape

import numpy as np
import streamlit as st

from nameclf.charts import bars
from nameclf.charts.style import RIGHT, class_colours
from nameclf.data.table import counted
from nameclf.features.encoded import NOTHING
from nameclf.networks.table import norms
from nameclf.training.presets import PRESETS, resolve
from nameclf.ui.session import Session
from nameclf.ui.text import literal
from nameclf.ui.widgets import chart, download_table, table
from nameclf.workspace import results
from nameclf.workspace.datasets import StoredData

_MOST_CLASSES = 25
_MOST_TOKENS = 120
_ICONS = {"problem": ":material/error:", "warning": ":material/warning:", "note": ":material/info:"}


def summary(stored: StoredData) -> None:
    with st.spinner("Auditing the rows…", show_time=True):
        data, classes = stored.load(), results.audit_of(stored).profile.classes
    st.header(literal(stored.title), anchor=False)
    with st.grid(6, min_column_width=100):
        st.metric("Rows", f"{len(data):,}", help="Rows with both a text and a label.")
        st.metric("Classes", f"{len(classes):,}", help="Distinct labels.")
        st.metric("Train", f"{classes['train'].sum():,}", help="The rows that a model learns from.")
        st.metric(
            "Validation", f"{classes['val'].sum():,}", help="For stopping early and calibrating."
        )
        st.metric("Test", f"{classes['test'].sum():,}", help="Kept aside for the final score.")
        st.metric("Skipped", f"{len(data.skipped):,}", help="Listed with their reasons under Rows.")
    st.caption(literal(" ".join(data.notes)))
    if serious := [
        found for found in results.audit_of(stored).findings if found.severity == "problem"
    ]:
        titles = "; ".join(found.title for found in serious)
        st.warning(f"{literal(titles)}. See the Audit tab.", icon=_ICONS["warning"])


def overview(stored: StoredData) -> None:
    profile, noun = results.audit_of(stored).profile, stored.load().noun
    left, right = st.columns([3, 2], gap="large")
    with left:
        classes = profile.classes
        if len(classes) > _MOST_CLASSES and not st.toggle(f"Show all {len(classes):,} classes"):
            classes = classes.head(_MOST_CLASSES)
        caption = f"Rows per class. The solid part counts each {noun} once."
        chart(
            bars.class_sizes(classes, class_colours(profile.classes["label"])),
            caption,
            "classes",
            caption,
        )
    with right:
        lengths, characters, scripts = (
            profile.lengths,
            profile.characters.head(24),
            profile.scripts.head(6),
        )
        views = {
            "Lengths": (
                f"How long the {noun}s are.",
                lambda: bars.columns(
                    lengths["length"].tolist(), lengths["rows"], "Characters", "Rows"
                ),
            ),
            "Characters": (
                "The commonest characters.",
                lambda: bars.columns(
                    characters["character"].tolist(), characters["count"], "", "Uses"
                ),
            ),
            "Scripts": (
                "The scripts that the letters belong to.",
                lambda: bars.bars(
                    scripts["script"].tolist(), {"letters": (scripts["letters"], RIGHT)}, "Letters"
                ),
            ),
        }
        view = st.segmented_control(
            "Spelling", views, default="Lengths", required=True, label_visibility="collapsed"
        )
        caption, figure = views[view]
        chart(figure(), caption, "spelling", caption)


def findings(session: Session, stored: StoredData) -> None:
    data, found = stored.load(), results.audit_of(stored).findings
    if not found:
        st.success("The audit found nothing wrong.", icon=":material/check_circle:")
        return
    st.caption("A fix makes a new version of the data, and leaves this one as it is.")
    for number, finding in enumerate(found):
        key = f"{stored.id}-{number}"
        with st.card(
            literal(finding.title), icon=_ICONS[finding.severity], border=True, height="content"
        ):
            st.write(literal(finding.detail))
            with st.container(horizontal=True, vertical_alignment="center"):
                for place, fix in enumerate(finding.fixes):
                    if st.button(literal(fix.label), key=f"{key}-{place}", icon=":material/build:"):
                        session.adopt(fix.apply(data), stored)
                        st.rerun()
                show = st.toggle(f"Show the {counted(len(finding.rows), 'row')}", key=f"{key}-rows")
            if show:
                table(data.table().loc[finding.rows], "The rows that this finding is about")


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
    download_table("Download this version", data.table, stored.title)
    if len(data.skipped):
        st.subheader("Skipped rows", anchor=False)
        table(data.skipped, "The rows that were skipped, with line and reason")
        download_table("Download the skipped rows", lambda: data.skipped, f"{stored.title} skipped")


def as_numbers(stored: StoredData) -> None:
    data = stored.load()
    left, right = st.columns(2)
    example = data.texts[len(data) // 2][:200]
    text = left.text_input(
        f"A {data.noun}",
        example,
        live=True,
        max_chars=2000,
        key=f"numbers-{stored.id}",
        help="Anything that you like.",
    )
    model = right.selectbox(
        "As read by",
        PRESETS,
        format_func=lambda name: PRESETS[name].title,
        help="Each preset reads in its own way.",
    )
    settings = resolve(model, stored.shape, {})[-1]
    with st.spinner("Building the vocabulary…"):
        featurizer = results.featurizer(stored, settings)
    st.markdown("**1. Normalised**")
    _chips([featurizer.alphabet.normal_form(text) or "(nothing)"])
    ids = featurizer.positions([text]).ids.T.ravel()
    st.markdown(
        f"**2. Tokens** that are among the {featurizer.size - 2:,} found in the training rows"
    )
    _chips([featurizer.tokens[number] for number in ids[ids != NOTHING][:_MOST_TOKENS]])
    if settings.marks:
        outline = " In brackets: the length, and the rhythm of vowels (V) and consonants (C)."
        st.caption("^ marks the beginning and \\$ the end." + outline * settings.outlined)
    encoded = featurizer.encode([text])
    if not settings.is_bag:
        st.markdown(
            "**3. Numbers**, in reading order. Each picks a row of the model's table of vectors."
        )
        _chips(
            [
                "+".join(map(str, slots[slots != NOTHING]))
                for slots in encoded.ids[:_MOST_TOKENS]
                if slots.any()
            ]
        )
        return
    vector = encoded.counts(featurizer.size)
    values = vector.data / (norms(encoded)[0] if settings.scale_rows else np.float32(1))
    st.markdown(
        f"**3. The vector**: {featurizer.size:,} numbers, all but {len(values):,} of them zero"
    )
    tokens = [featurizer.tokens[number] for number in vector.indices]
    caption = "Each pin is one token. Hover over it to see which."
    chart(
        bars.vector(vector.indices.tolist(), values.tolist(), tokens, featurizer.size),
        "The text's vector",
        "vector",
        caption,
    )


def _chips(tokens: list[str]) -> None:
    st.html(
        f'<div class="chips">{"".join(f"<span>{escape(token)}</span>" for token in tokens)}</div>'
    )
