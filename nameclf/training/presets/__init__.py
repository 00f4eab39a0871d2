"""Named sets of settings. Ours are the tables in `names` and `texts`; the rest are in `textbook`."""

from nameclf.training.presets.base import Preset, Shape
from nameclf.training.presets.effect import acting, idle, refuse_idle
from nameclf.training.presets.resolving import PRESETS, RESHAPING, WORDWISE, preset, resolve

__all__ = [
    "PRESETS",
    "RESHAPING",
    "WORDWISE",
    "Preset",
    "Shape",
    "acting",
    "idle",
    "preset",
    "refuse_idle",
    "resolve",
]
