"""A model's answer for one text, and the reasons for it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from string.templatelib import Template

import streamlit as st

from nameclf.analysis.explain import Explanation, as_it_is_read, explain, smallest_flip
from nameclf.charts.confidence import as_it_reads
from nameclf.charts.style import QUIET, class_colours, translucent
from nameclf.data.builtin.places import places_of
from nameclf.model.ranking import Ranking, rank
from nameclf.ui.components.markup import html, md
from nameclf.ui.components.widgets import chart, table
from nameclf.wording import percent
from nameclf.workspace import results
from nameclf.workspace.runs import Run

GUESSES_SHOWN = 5
_EDITING_LETTERS = 60


def _bars(guesses: Iterable[tuple[object, float]], colours: Mapping[str, str]) -> Template:
    rows = [
        t'<div role="listitem"><span class="label">{label}</span><span class="track">'
        t'<span class="fill" style="width:{share:.1%};background:{colours[str(label)]}"></span></span>'
        t'<span class="share">{percent(share)}</span></div>'
        for label, share in guesses
    ]
    return t'<div class="bars" role="list" aria-label="Ranking">{rows}</div>'


def _evidence(why: Explanation, units: str, colours: Mapping[str, str]) -> Template:
    own, rival = colours[str(why.answer)], colours[str(why.rival)]
    strongest = max(1.0, *map(abs, why.evidence))
    spans = [
        t'<span class="{"against" if amount < -0.05 * strongest else "for"}" title="{amount:+.2f}" '
        t'style="background:{translucent(own if amount > 0 else QUIET, 0.6 * abs(amount) / strongest)}">'
        t"{piece}</span>"
        for piece, amount in zip(why.pieces, why.evidence, strict=True)
    ]
    key = t"Coloured {units} speak for {why.answer}; dotted ones for the runner-up, {why.rival}."
    return t'<div class="evidence {units}" dir="auto" style="--rival:{rival}">{spans}</div><p class="key">{key}</p>'


def _badges(ranking: Ranking, seen: bool) -> Template:
    badges = ["In the training data" if seen else "Not in the training data"]
    if region := _leading_region(ranking):
        badges.insert(0, f"{region[0]} {percent(region[1])}")
    return t'<div class="badges">{[t"<span>{badge}</span>" for badge in badges]}</div>'


def card(headline: Template, *parts: Template) -> None:
    """It is one element, since each costs the browser time at every keystroke."""
    st.html(
        html(
            t'<div class="card"><div class="answer" role="status">{headline}</div>{list(parts)}</div>'
        )
    )


def answer(run: Run, text: str) -> Ranking:
    """The headline, the bars and the evidence. Returns the ranking of all classes."""
    model = run.model()
    ranking = rank(model, text, len(model.classes))
    if ranking.reason:
        card(t"No answer", t"<p>{ranking.reason.capitalize()}.</p>")
        return ranking
    label, share = ranking[0]
    lead = "Unsure: perhaps " if ranking.unsure else ""
    colours = class_colours(model.classes)
    card(
        t"{lead}{label} <small>{percent(share)}</small>",
        _badges(ranking, model.familiarity.seen([text])[0]),
        _bars(ranking.guesses[:GUESSES_SHOWN], colours),
        _evidence(
            explain(model, text),
            "words" if model.is_prose or model.reads_words else "letters",
            colours,
        ),
    )
    return ranking


def _leading_region(ranking: Ranking) -> tuple[str, float] | None:
    """Near misses together, where that says more than the best guess alone."""
    places = places_of([str(label) for label, _ in ranking])
    regions: Counter[str] = Counter()
    for label, share in ranking:
        if (place := places.get(str(label))) and place.region:
            regions[place.region] += share  # type: ignore[assignment]
    best = regions.most_common(1)
    return best[0] if best and best[0][1] > ranking[0].probability + 0.02 else None


def closer_look(run: Run, text: str, key: str) -> None:
    model = run.model()
    left, right = st.columns(2, gap="medium")
    with left:
        pieces, probabilities = as_it_is_read(model, text)
        classes = model.labels
        st.markdown("**The ranking as it reads**")
        caption = "The answer that the model would give if the text ended there."
        chart(
            as_it_reads(pieces, probabilities, classes, class_colours(classes)),
            caption,
            f"{key}-reading",
            caption,
        )
        st.markdown("**The smallest change that flips the answer**")
        letters = "".join(c for c in model.familiarity.characters if c.isalpha())
        near = sorted(letters, key=lambda c: abs(ord(c) - ord(text.strip().lower()[-1])))
        if flip := smallest_flip(model, text, "".join(near[:_EDITING_LETTERS])):
            edits = ", then ".join(flip.edits)
            st.write(
                md(t"{flip.text:80} is **{flip.label}** ({percent(flip.probability)}): {edits}.")
            )
        else:
            st.write("None was found within three edits.")
    with right:
        st.markdown("**The nearest training rows**")
        if run.data:
            nearest = results.spelling_index(run.data).nearest(text)
            table(nearest, "The training rows that are spelled most alike", shares=["similarity"])
        else:
            st.write("This model came as a file, without its training rows.")
