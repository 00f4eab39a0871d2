"""A model's answer for one text, and the reasons for it."""

from collections.abc import Iterable, Mapping
from string.templatelib import Template

import numpy as np
import pyarrow as pa
import streamlit as st

from nameclf.analysis.explain import Explanation, as_it_is_read, explain, smallest_flip
from nameclf.charts.confidence import as_it_reads
from nameclf.charts.style import QUIET, class_colours, translucent
from nameclf.model.blend import Model
from nameclf.model.people import Part, PeopleModel
from nameclf.model.ranking import Ranking, rank, shared_region
from nameclf.text.tidying import tidied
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


def _badges(badges: Iterable[str]) -> Template:
    return t'<div class="badges">{[t"<span>{badge}</span>" for badge in badges]}</div>'


def _reading(model: PeopleModel, text: str) -> Template:
    """The parts of the name, and what each says alone. A bare surname needs no taking apart."""
    parts = model.parts(text)
    if parts[0].is_surname and parts[0].text == text.strip():
        return t""
    boxes = [
        t"<div><small>{'Surname' if part.is_surname else 'Given name'}</small>"
        t'<b dir="auto">{part.text}</b><span>{_said_by(part, model.labels)}</span></div>'
        for part in parts
    ]
    return t'<div class="parts" role="group" aria-label="How the name was read">{boxes}</div>'


def _said_by(part: Part, origins: list[str]) -> str:
    chances = part.probabilities
    if chances.max() < 0.3:
        return "Fits many origins"
    best = [number for number in np.argsort(-chances)[:2] if chances[number] >= 0.1]
    return ", ".join(
        f"{origins[number]}\N{NO-BREAK SPACE}{percent(chances[number])}" for number in best
    )


def _as_read(model: Model, text: str) -> str:
    """Without the titles and addresses that a model of whole names passes over."""
    return tidied(pa.array([text]))[0].as_py() if model.reads_people else text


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
    colours = class_colours(model.classes)
    bars = _bars(ranking.guesses[:GUESSES_SHOWN], colours)
    if ranking.doubtful:
        why = "It is spelled more like an ordinary word, a firm, an address or random keys."
        card(t"Probably not a name", t"<p>{why} If it is a name, these fit best:</p>", bars)
        return ranking
    where = "in the training data" if model.seen([text])[0] else "not in the training data"
    badges = [f"Surname {where}" if model.reads_people else where.capitalize()]
    if (met := model.met([text])) is not None:
        badges.append(f"{'Known' if met[0] else 'New'} to the built-in model")
    (label, share), lead = ranking[0], "Unsure: perhaps " if ranking.unsure else ""
    if region := shared_region(ranking.guesses):
        badges.insert(0, f"Likeliest: {label} {percent(share)}")
        (label, share), lead = region, ""
    card(
        t"{lead}{label} <small>{percent(share)}</small>",
        _badges(badges),
        *([_reading(model, text)] if isinstance(model, PeopleModel) else []),
        bars,
        _evidence(
            explain(model, _as_read(model, text)),
            "words" if model.is_prose or model.reads_words else "letters",
            colours,
        ),
    )
    return ranking


def closer_look(run: Run, text: str, key: str) -> None:
    model = run.model()
    text = _as_read(model, text)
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
            surname = model.surnames([text])[0] if isinstance(model, PeopleModel) else text
            nearest = results.spelling_index(run.data).nearest(surname)
            table(nearest, "The training rows that are spelled most alike", shares=["similarity"])
        else:
            st.write("This model came as a file, without its training rows.")
