"""Class sizes, lengths, characters and scripts."""

import streamlit as st

from nameclf.charts import bars
from nameclf.charts.style import RIGHT, class_colours
from nameclf.ui.components.widgets import chart
from nameclf.workspace import results
from nameclf.workspace.datasets import StoredData

_MOST_CLASSES = 25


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
