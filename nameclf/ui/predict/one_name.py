"""One name, answered as it is typed."""

import streamlit as st

from nameclf.data.builtin.places import places_of
from nameclf.model.ranking import Ranking, rank
from nameclf.ui.components import address, answer, elements
from nameclf.ui.components.actions import fragment
from nameclf.ui.components.answer import GUESSES_SHOWN
from nameclf.ui.components.markup import literal, md
from nameclf.ui.predict.inside import inside_the_model
from nameclf.ui.session import Session
from nameclf.workspace import access, results
from nameclf.workspace.cache import cached
from nameclf.workspace.runs import Run

_SURNAMES = (
    "Nakamura",
    "O'Sullivan",
    "Kowalczyk",
    "Okonkwo",
    "García Márquez",
    "Lindqvist",
    "Иванова",
    "김",
)
_PEOPLE = (
    "Nakamura",
    "Siobhán O'Sullivan",
    "KOWALCZYK Ewa",
    "Dr. Ngozi Okonkwo",
    "Emily Liu",
    "Hansen",
    "Иванова",
    "김민준",
)


@cached
def _examples(run: Run) -> list[str]:
    """For origins, names from many; otherwise rows that the model was not trained on."""
    model = run.model()
    if model.reads_people:
        return list(_PEOPLE)
    if places_of(model.labels) and not model.is_prose:
        return [name for name in _SURNAMES if rank(model, name, 1)]
    if not run.data:
        return []
    rows = results.rows_of(run, results.splits(run)[0]).rows.drop_duplicates("label")
    return rows["text"].str[:2000].drop_duplicates().head(4).tolist()


@fragment
def one_text(session: Session, run: Run) -> None:
    model = run.model()
    noun = "text" if model.is_prose else "name"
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
        persist_state="session",
    )
    session.answered["name"] = text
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
    has_map = places_of(model.labels)
    left, right = st.columns(2, gap="large") if has_map else (st.container(), None)
    with left:
        address.tell({"model": run.id if text else ""})
        if text and access.ROOM.is_open and not session.is_owner:
            st.caption(md(t"Answered by {session.whose(run)}."))
        asked = results.as_asked(run, [text])[0] if text else ""
        ranking = answer.answer(run, asked) if text else Ranking(())
        if asked != text:
            st.caption(md(t"This model was trained on surnames, so it answers for **{asked:80}**."))
        if not text:
            answer.card(
                t'<span class="prompt">Try your own {noun}</span>',
                t"<p>Or pick an example. The model ranks {len(model.classes):,} classes as you type.</p>",
            )
    if right:
        with right:
            world_map(run, Ranking(()) if ranking.doubtful else ranking)
    if ranking and (inner := st.expander("Inside the model", key="inside", on_change="rerun")).open:
        with inner:
            inside_the_model(run, asked)
    if ranking and (more := st.expander("Look closer", key="closer", on_change="rerun")).open:
        with more:
            answer.closer_look(run, asked, "typed")


def world_map(run: Run, ranking: Ranking) -> None:
    guesses = [(str(label), share) for label, share in ranking.guesses[:GUESSES_SHOWN]]
    alt = "Map of the likeliest origins: " + (
        ", ".join(label for label, _ in guesses[:3]) or "none yet"
    )
    elements.atlas(guesses, run.model().labels, alt)
    st.caption("The likeliest classes' countries. A shared one takes the likelier's colour.")
