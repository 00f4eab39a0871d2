"""Widgets whose values live in the workspace, and so outlast a tab, a page, a reload and a restart.

A change is saved at the start of the next run, not by the widget's callback: Streamlit abandons a
callback when a hurried click follows, and never calls it again.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from nameclf.data import Upload, limits
from nameclf.ui.components.markup import distinct_titles
from nameclf.ui.components.notices import problems_later
from nameclf.workspace.drafts import Draft

type Save = Callable[[Any], object]
_UPLOAD: Any = object()


def _watched() -> dict[str, tuple[Any, Save]]:
    """By key, the value that each widget was last known to hold."""
    return st.session_state.setdefault("watched-widgets", {})


def has_changes() -> bool:
    """A fragment's run can take the place of the whole page's run that a change asked for."""
    state = st.session_state
    return any(
        bool(state[key]) if known is _UPLOAD else state[key] != known
        for key, (known, _) in _watched().items()
        if key in state
    )


def save_changes() -> None:
    watched = _watched()
    for key, (known, save) in list(watched.items()):
        if key not in st.session_state:
            watched.pop(key, None)
            continue
        value = st.session_state[key]
        with problems_later():
            if known is _UPLOAD:
                if value and watched.pop(key, None):
                    save(value)
            elif value != known:
                watched[key] = value, save
                save(value)


@dataclass(frozen=True)
class Kept:
    """A value for one widget to show, and where its changes go."""

    key: str
    value: Any
    save: Save
    usual: Any = None  # in place of a value that is not among the options

    def show(self, widget: Callable[..., Any], label: str, *given: Any, **more: Any) -> Any:
        """The value is the widget's default too, as that is what it reports if it appears late."""
        value = self.value
        if widget.__name__ in ("selectbox", "radio"):
            options = list(given[0])
            value = next((each for each in (value, self.usual) if each in options), None)
            more["index"] = None if value is None else options.index(value)
        else:
            more[
                "default" if widget.__name__ in ("multiselect", "segmented_control") else "value"
            ] = value
        if st.session_state.get(self.key, value) != value:
            st.session_state[self.key] = value
        _watched()[self.key] = value, self.save
        return widget(label, *given, key=self.key, **more)


def kept_in(draft: Draft, name: str, usual: Any) -> Kept:
    key = f"{draft.place}-{draft.files and draft.files.id}-{name}"
    return Kept(key, draft.get(name, usual), lambda value: draft.set({name: value}), usual)


def picker(
    label: str, titles: Mapping[str, str], chosen: str, key: str, save: Save, **more: Any
) -> None:
    """A choice among ids, which stays on its id when titles change or others come and go."""
    titles, rounds = distinct_titles(titles), st.session_state.setdefault("picker-rounds", {})
    # Chosen elsewhere, it is a new box: a request already on its way would put the old one back.
    if st.session_state.get(f"{key}-{rounds.setdefault(key, 0)}", chosen) != chosen:
        rounds[key] += 1
    key = f"{key}-{rounds[key]}"
    st.session_state[key] = chosen  # each time, since the browser knows it only by its title
    Kept(key, chosen, save).show(
        st.selectbox, label, titles, format_func=titles.__getitem__, **more
    )


def upload_box(
    label: str,
    place: str,
    save: Callable[[list[Upload]], object],
    megabytes: int = limits.UPLOAD.most,  # Streamlit's own limit is that of the largest upload
    **more: Any,
) -> None:
    """It hands each upload to `save` and empties, so that the next replaces it instead of joining it."""
    rounds = st.session_state.setdefault("upload-rounds", {})
    key = f"{place}-box-{rounds.setdefault(place, 0)}"

    def take(value: Any) -> None:
        rounds[place] += 1
        files = value if isinstance(value, list) else [value]
        _forget(files)
        save([Upload(file.name, file.getvalue()) for file in files])

    _watched()[key] = _UPLOAD, take
    st.file_uploader(label, key=key, max_upload_size=megabytes, **more)


def _forget(files: list[Any]) -> None:
    """Streamlit would hold them in memory for as long as the session, and has no command to stop it."""
    if (context := get_script_run_ctx()) and Runtime.exists():
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
