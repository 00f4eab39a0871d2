"""How a name becomes numbers."""

import numpy as np
import streamlit as st

from nameclf.charts import bars
from nameclf.features.encoded import NOTHING, UNKNOWN
from nameclf.networks.table import norms
from nameclf.training.presets import PRESETS, resolve
from nameclf.ui.components.markup import html
from nameclf.ui.components.widgets import chart
from nameclf.workspace import results
from nameclf.workspace.datasets import StoredData

_MOST_TOKENS = 120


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
    if words := featurizer.words:
        ids = words.positions([text]).ids.T.ravel()
        _chips([f"“{words.tokens[number]}”" for number in ids[ids > UNKNOWN][:_MOST_TOKENS]])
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
    st.html(html(t'<div class="chips">{[t"<span>{token}</span>" for token in tokens]}</div>'))
