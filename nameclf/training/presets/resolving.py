"""From a preset's name and the user's choices to each member's settings."""

import difflib
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from nameclf.errors import SettingError
from nameclf.settings import NEEDING_WIDTH, SEQUENCES, Settings, checked
from nameclf.training.presets.adaptive import ADAPTIVE, table_for
from nameclf.training.presets.base import Preset, Shape, Values
from nameclf.training.presets.textbook import TEXTBOOK

PRESETS: Mapping[str, Preset] = {**ADAPTIVE, **TEXTBOOK}
RESHAPING = ("unit", "max_rows")  # choosing these changes what a preset picks for the others
# Choosing one of these has a short text read as a long one is: by its words alone.
WORDWISE = ("unit", "vectors", "buckets", "stop_words", "max_length", "network")
_PLENTY = 110_000  # training rows, from which a start is not worth its slower answers


def preset(model: str) -> Preset:
    if not isinstance(model, str) or model not in PRESETS:
        close = difflib.get_close_matches(str(model).lower(), PRESETS, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The models are: {', '.join(PRESETS)}."
        raise SettingError(f"There is no model called {model!r}. {advice}")
    return PRESETS[model]


def resolve(model: str, shape: Shape, chosen: Mapping[str, Any]) -> list[Settings]:
    """Each member's settings: the preset's for data of this shape, overridden by those chosen."""
    chosen = {name: checked(name, value) for name, value in chosen.items() if value is not None}
    rows = min(shape.rows, chosen.get("max_rows") or shape.rows)
    by_word = chosen["unit"] == "words" if "unit" in chosen else shape.is_prose
    is_short = shape.is_short and not any(chosen.get(name) for name in WORDWISE)
    as_read = replace(shape, rows=max(1, rows), is_prose=by_word, is_short=is_short)
    members = preset(model).members(as_read)
    if shape.is_prose and not by_word:  # sentences read by the letter need far more positions
        members = [m | {"max_length": 8 * m.get("max_length", 0)} for m in members]
    # Balancing is meant to show in the answers, so it is not undone unless that is asked for.
    balanced: Values = (
        {"evenness": 1.0} if (members[0] | chosen).get("balance", "none") != "none" else {}
    )
    start = _start(model, chosen.pop("start", "auto"), shape, as_read)
    return [
        _overridden(values | balanced | {"start": start}, chosen, as_read) for values in members
    ]


def _start(model: str, asked: str, shape: Shape, as_read: Shape) -> str:
    if asked == "builtin" and shape.is_world:
        raise SettingError(
            "start can't be builtin on world: the built-in model has learned its test rows' labels."
        )
    if asked == "builtin" and shape.is_prose:
        raise SettingError("start can't be builtin on sentences: the built-in model reads names.")
    if asked != "auto":
        return asked
    suits = not (shape.is_prose or as_read.is_prose or shape.is_world)
    return "builtin" if model in ADAPTIVE and suits and as_read.rows < _PLENTY else "scratch"


def _overridden(own: Values, chosen: Values, shape: Shape) -> Settings:
    """Where a choice clashes with one of the preset's own values, that value gives way."""
    usual = asdict(Settings())
    values = usual | own | chosen
    yielding: Values = {}
    if values["ngram_min"] > values["ngram_max"]:
        yielding |= {"ngram_min": values["ngram_max"], "ngram_max": values["ngram_min"]}
    if not values["width"] and values["network"] in NEEDING_WIDTH:
        yielding["width"] = usual["width"]
    if values["pooling"] == "flatten" and not values["max_length"]:
        if "max_length" in chosen:
            yielding["pooling"] = "mean"
        elif values["network"] in SEQUENCES:
            yielding["max_length"] = table_for(shape).values("embedding", shape)["max_length"]
    return Settings(**values | yielding | chosen)
