"""The inside of the model, for the text that was typed."""

import streamlit as st

from nameclf.analysis.inside import Inside, inside
from nameclf.charts.inside import network_picture, state_picture
from nameclf.charts.style import class_colours
from nameclf.model.blend import Model
from nameclf.ui.components import elements
from nameclf.ui.components.markup import md
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_HOW = {
    "mlp": "The text is cut into pieces. Each drives hidden units, or holds them back (dashed), "
    "and each unit that is on votes for classes.",
    "rnn": "What each unit kept of that reading then votes for classes.",
    "cnn": "Each hidden unit is a small pattern detector that slides along the text. Its best match votes for classes.",
    "embedding": "The text's pieces are averaged into one vector, which drives hidden units. Each votes for classes.",
    "linear": "It has no hidden units: each piece of the text votes for classes directly.",
    "bayes": "It has no hidden units: each piece votes by how often it was met in each class.",
}


def inside_the_model(run: Run, text: str) -> None:
    model = run.model()
    view, colours = inside(model, text), class_colours(model.classes)
    if model.reads_people:
        st.caption(
            md(
                t"Its network reads one word at a time. Here it reads **{view.read:60}** as a surname."
            )
        )
    elif len(model.members) > 1:
        st.caption(
            f"This is one of the ensemble's {len(model.members)} members, its {view.member.history.network}."
        )
    if view.states:
        elements.picture(state_picture(view, _beliefs(model, view), colours), "states")
        st.caption(
            "Each stripe is one number of the network's memory, as it changes with each step: blue is "
            "above zero, orange below. The belief is the model's answer had the text ended there."
        )
    favourites = results.favourites(run) if view.has_units else None
    elements.picture(
        network_picture(view, favourites.of if favourites else lambda _: [], colours), "network"
    )
    st.caption(
        f"{_HOW[view.member.network.settings.network]} A lead is how far a line puts the answer ahead "
        "of the runner-up. They add up to the logarithm of the odds between the two."
    )


def _beliefs(model: Model, view: Inside) -> list[tuple[str, float]]:
    read, gap = view.pieces[1:], " " * view.member.featurizer.alphabet.by_word
    texts = [gap.join(read[:end]) for end in range(1, len(read))] + [view.read]
    return [(model.labels[row.argmax()], float(row.max())) for row in model.probabilities(texts)]
