"""A preset and its settings, as widgets made from the settings' own rules."""

from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from nameclf.data import Upload
from nameclf.errors import SettingError
from nameclf.settings import FEATURES, KINDS, NETWORK, RULES, TRAINING, Settings, allowed
from nameclf.training.presets import PRESETS, RESHAPING, WORDWISE, acting, refuse_idle, resolve
from nameclf.ui.components.actions import action
from nameclf.ui.components.keeping import Kept, kept_in, upload_box
from nameclf.ui.components.markup import md
from nameclf.ui.components.widgets import lazy_tabs
from nameclf.ui.session import Session
from nameclf.ui.train.start_switch import offered, require_sentences, start_switch
from nameclf.workspace.runs import Pace

_UP_FRONT = {"epochs": 100, "learning_rate": 112}  # with their widths
_NOT_OFFERED = ("network", "vectors", "start", *_UP_FRONT)
_TEXTBOOK = "textbook"
_RECIPES = [name for name in PRESETS if name.startswith(_TEXTBOOK)]
_MENU = {name: PRESETS[name].title for name in PRESETS if name not in _RECIPES} | {
    _TEXTBOOK: "Textbook recipes"
}
_PACES: dict[Pace, str] = {"full": "Full speed", "slow": "Slow", "steps": "Step by step"}


def pace_of(session: Session) -> Pace:
    return pace if (pace := session.draft("train").get("pace")) in _PACES else "full"


class SettingsForm:
    """Holds only what the user changed, so the rest follows the preset and the data."""

    def __init__(self, session: Session) -> None:
        self.session, self.shape, self.draft = session, session.data.shape, session.draft("train")
        row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="form")
        try:
            reshaping = {name: self.changes.get(name) for name in RESHAPING + WORDWISE}
            self.usual = resolve(self.model, self.shape, reshaping)
        except SettingError:  # `plans` reports it
            self.usual = resolve(self.model, self.shape, {})
        with row:
            self._menu()
            for name, width in _UP_FRONT.items():
                self._widget(name, width=width)
            self._pace()
            self.button = st.container(width="content")
            if (more := st.popover("More settings", key="more_settings", on_change="rerun")).open:
                with more, st.container(width=760):
                    st.caption(PRESETS[self.model].about)
                    self._the_rest()
            self._start()

    def say_what_changed(self) -> None:
        if self.changes:
            changed = ", ".join(RULES[name].title.lower() for name in self.changes)
            st.caption(f"Changed: {changed}", width="content")
            reset = partial(self.draft.set, {f"changes-{self.model}": {}})
            action(
                "Reset",
                f"reset-{self.model}",
                reset,
                type="tertiary",
                icon=":material/restart_alt:",
            )

    def _menu(self) -> None:
        def choose(entry: str) -> None:
            recipe = self.draft.get("recipe", _RECIPES[0])
            self.draft.set({"model": recipe if entry == _TEXTBOOK else entry})

        is_recipe, about = self.model in _RECIPES, PRESETS[self.model].about
        Kept("model-menu", _TEXTBOOK if is_recipe else self.model, choose).show(
            st.selectbox, "Model", _MENU, format_func=_MENU.__getitem__, width=175, help=about
        )
        if is_recipe:
            Kept(
                "recipe", self.model, lambda name: self.draft.set({"model": name, "recipe": name})
            ).show(
                st.selectbox,
                "Recipe",
                _RECIPES,
                format_func=lambda name: PRESETS[name].title,
                width=270,
                help="The tutorials' recipes, as taught.",
            )

    def _pace(self) -> None:
        def choose(pace: Pace) -> None:
            self.draft.set({"pace": pace})
            if run := self.session.pending:
                run.steer(is_slow=pace == "slow", until=0 if pace == "steps" else None)

        help = (
            "A quick run is replayed. Slow holds training back to about half a minute, so that a name "
            "typed meanwhile meets a half-trained model. Step by step begins paused."
        )
        Kept("pace", self.pace, choose).show(
            st.selectbox, "Pace", _PACES, format_func=_PACES.__getitem__, width=150, help=help
        )

    @property
    def pace(self) -> Pace:
        return pace_of(self.session)

    @property
    def model(self) -> str:
        return model if (model := self.draft.get("model")) in PRESETS else "mlp"

    @property
    def changes(self) -> dict[str, Any]:
        """Less a start that was chosen for another kind of data."""
        changes = dict(self.draft.get(f"changes-{self.model}", {}))
        if changes.get("start") not in {"scratch", offered(self.shape)} - {self._usual_start}:
            changes.pop("start", None)
        return changes

    @property
    def _usual_start(self) -> str:
        chosen = self.draft.get(f"changes-{self.model}", {})
        with suppress(SettingError):
            return resolve(self.model, self.shape, {n: chosen.get(n) for n in RESHAPING})[0].start
        return "scratch"

    @property
    def seed(self) -> int:
        return self.draft.get("seed", 0)

    def _change(self, model: str, name: str, value: Any) -> None:
        """None puts the preset's own value back."""
        changes = self.draft.get(f"changes-{model}", {}) | {name: value}
        self.draft.set({f"changes-{model}": {n: v for n, v in changes.items() if v is not None}})

    def _start(self) -> None:
        model, usual = self.model, self._usual_start
        start_switch(
            self.shape,
            f"setting-{model}-start",
            self.changes.get("start", usual),
            lambda start: self._change(model, "start", None if start == usual else start),
        )

    def plans(self, offer_download: bool = False) -> list[Settings]:
        plans = resolve(self.model, self.shape, self.changes)
        refuse_idle(self.changes, plans)
        if plans[0].start == "sentences":
            require_sentences(self.session, offer_download)
        return plans

    def _the_rest(self) -> None:
        try:
            able = acting(resolve(self.model, self.shape, self.changes)) | self.changes.keys()
        except SettingError:
            able = acting(self.usual) | self.changes.keys()

        def group(title: str) -> None:
            with st.grid(4, min_column_width=170, vertical_alignment="bottom"):
                for name, rule in sorted(RULES.items(), key=lambda item: KINDS[item[0]] is bool):
                    if rule.group == title and name in able and name not in _NOT_OFFERED:
                        self._widget(name)
                if title == TRAINING:
                    help = "The same seed, data and settings give the same model."
                    kept_in(self.draft, "seed", 0).show(
                        st.number_input, "Seed", 0, 2**32 - 1, help=help
                    )
            if title == FEATURES:
                self._vectors()

        lazy_tabs(
            {title: partial(group, title) for title in (NETWORK, TRAINING, FEATURES)},
            "settings_tab",
        )

    def _vectors(self) -> None:
        """Only an upload: nobody gets to name a path on the server."""
        model, rule = self.model, RULES["vectors"]

        def store(files: list[Upload]) -> None:
            path = self.session.workspace.add_vectors(files[0].name, files[0].content)
            self._change(model, "vectors", str(path))

        upload_box(rule.title, "vectors", store, help=rule.help)
        if path := self.changes.get("vectors"):
            st.caption(md(t"Using {PurePath(path).name.partition('-')[2]}. Reset takes it away."))

    def _widget(self, name: str, **layout: Any) -> None:
        rule, kind, key = RULES[name], KINDS[name], f"setting-{self.model}-{name}"
        # Where an ensemble's members differ, the box is empty, and a value typed in it sets all.
        values = {getattr(plan, name) for plan in self.usual}
        usual = values.pop() if len(values) == 1 else None
        if name in RESHAPING + WORDWISE:
            usual = getattr(resolve(self.model, self.shape, {})[0], name)

        def save(value: Any, model: str = self.model) -> None:
            self._change(model, name, None if value == usual else value)

        shown = self.changes.get(name, bool(usual) if kind is bool else usual)
        show = Kept(key, shown, save).show
        if kind is bool:
            show(st.toggle, rule.title, help=rule.help, **layout)
        elif kind is str:
            show(
                st.selectbox,
                rule.title,
                rule.choices,
                placeholder="varies",
                help=rule.help,
                **layout,
            )
        else:
            # No bounds: the browser would quietly keep the last good value, and train with that.
            show(
                st.number_input,
                rule.title,
                step=1 if kind is int else 0.001 if name == "learning_rate" else 0.05,
                format="%d" if kind is int else "%g",
                placeholder="varies",
                help=f"{rule.help} It is {allowed(name)}.",
                **layout,
            )
