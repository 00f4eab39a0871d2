"""A model's answer for one text, and the reasons for it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape

import streamlit as st

from nameclf.analysis.explain import Explanation, as_it_is_read, smallest_flip
from nameclf.charts.atlas import atlas
from nameclf.charts.confidence import as_it_reads
from nameclf.charts.style import RIGHT, WRONG, class_colours, translucent
from nameclf.data.places import are_places, place_of
from nameclf.ranking import Ranking
from nameclf.ui.text import literal, percent
from nameclf.ui.widgets import chart, table
from nameclf.workspace import results
from nameclf.workspace.runs import Run

_SHOWN = 5
_EDITING_LETTERS = 60


def ranked_bars(guesses: Iterable[tuple[object, float]], colours: Mapping[str, str]) -> None:
    rows = "".join(
        f'<div role="listitem"><span class="label">{escape(str(label))}</span><span class="track">'
        f'<span class="fill" style="width:{share:.1%};background:{colours[str(label)]}"></span></span>'
        f'<span class="share">{escape(percent(share))}</span></div>'
        for label, share in guesses
    )
    st.html(f'<div class="bars" role="list" aria-label="Ranking">{rows}</div>')


def evidence(why: Explanation, by_word: bool) -> None:
    strongest = max(1.0, *map(abs, why.evidence))
    spans = "".join(
        f'<span class="{"against" if amount < -0.05 * strongest else "for"}" title="{amount:+.2f}" '
        f'style="background:{translucent(RIGHT if amount > 0 else WRONG, 0.6 * abs(amount) / strongest)}">'
        f"{escape(piece)}</span>"
        for piece, amount in zip(why.pieces, why.evidence, strict=True)
    )
    st.html(f'<div class="evidence {"words" if by_word else "letters"}" dir="auto">{spans}</div>')
    st.caption(
        f"Blue {'words' if by_word else 'letters'} speak for {literal(why.answer)}; "
        f"orange, dotted ones for the runner-up, {literal(why.rival)}."
    )


def answer(run: Run, text: str) -> Ranking:
    """The headline, the bars and the evidence. Returns the ranking of all classes."""
    classifier = run.classifier()
    model = classifier.trained
    ranking = classifier.rank(text, len(model.classes))
    if ranking.reason:
        st.html('<div class="answer" role="status">No answer</div>')
        st.write(f"{ranking.reason.capitalize()}.")
        return ranking
    label, share = ranking[0]
    lead = "Unsure: perhaps " if ranking.unsure else ""
    st.html(
        f'<div class="answer" role="status">{lead}{escape(str(label))} <small>{escape(percent(share))}</small></div>'
    )
    seen = model.familiarity.seen([text])[0]
    badges = [
        ":gray-badge[In the training data]" if seen else ":blue-badge[Not in the training data]"
    ]
    if region := _leading_region(ranking):
        badges.insert(0, f":green-badge[{region[0]} {percent(region[1])}]")
    st.markdown(" ".join(badges))
    ranked_bars(ranking.guesses[:_SHOWN], class_colours(model.classes))
    evidence(classifier.explain(text), model.is_prose or model.reads_words)
    return ranking


def _leading_region(ranking: Ranking) -> tuple[str, float] | None:
    """Near misses together, where that says more than the best guess alone."""
    if not are_places([str(label) for label, _ in ranking]):
        return None
    regions: Counter[str] = Counter()
    for label, share in ranking:
        if (place := place_of(str(label))) and place.region:
            regions[place.region] += share  # type: ignore[assignment]
    best = regions.most_common(1)
    return best[0] if best and best[0][1] > ranking[0].probability + 0.02 else None


def world_map(run: Run, ranking: Ranking) -> None:
    guesses = [(str(label), share) for label, share in ranking.guesses[:_SHOWN]]
    alt = "Map of the likeliest origins: " + (
        ", ".join(label for label, _ in guesses[:3]) or "none yet"
    )
    figure = atlas(guesses, class_colours(run.classifier().classes_))
    caption = "Countries of the likeliest classes. Stronger colour, likelier class."
    chart(figure, alt, "atlas", caption if ranking else "")


def closer_look(run: Run, text: str, key: str) -> None:
    model = run.classifier().trained
    left, right = st.columns(2, gap="medium")
    with left:
        pieces, probabilities = as_it_is_read(model, text)
        classes = [str(label) for label in model.classes]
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
            edits = literal(", then ".join(flip.edits))
            st.write(
                f"{literal(flip.text, 80)} is **{literal(flip.label)}** ({percent(flip.probability)}): {edits}."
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
