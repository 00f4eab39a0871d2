"""Which settings can act on a model, and why the others can't."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nameclf.errors import SettingError
from nameclf.settings import RULES, Settings
from nameclf.wording import listed


@dataclass(frozen=True)
class _Obstacle:
    applies: Callable[[Settings], object]
    settings: tuple[str, ...]  # that it leaves with nothing to do
    reason: str


# Besides these, each setting's rule names the networks that it is for.
_OBSTACLES = (
    _Obstacle(
        lambda plan: plan.buckets,
        ("min_count", "min_documents", "max_share", "max_features"),
        "it trims the vocabulary, and with buckets there is none",
    ),
    _Obstacle(
        lambda plan: not plan.can_outline,
        ("outline", "word_weight"),
        "it needs unit set to characters, without buckets or vectors",
    ),
    _Obstacle(
        lambda plan: plan.ngram_max == 1 and plan.max_share < 1 and not plan.buckets,
        ("marks",),
        "with ngram_max at 1 the mark is a token of every row, which max_share leaves out",
    ),
    _Obstacle(lambda plan: plan.unit != "words", ("stop_words",), "it needs unit set to words"),
    _Obstacle(lambda plan: not plan.vectors, ("freeze_vectors",), "no vectors were given"),
    _Obstacle(lambda plan: plan.vectors, ("embedding_width",), "the vectors bring their own width"),
    _Obstacle(lambda plan: plan.optimizer != "sgd", ("momentum",), "it needs optimizer set to sgd"),
    _Obstacle(
        lambda plan: plan.optimizer != "sparse",
        ("table_boost",),
        "it needs optimizer set to sparse",
    ),
    _Obstacle(
        lambda plan: not plan.table_learns,
        ("table_boost",),
        "frozen vectors and one-hot tokens take no steps",
    ),
    _Obstacle(
        lambda plan: plan.balance == "sampling",
        ("shuffle",),
        "with balance set to sampling, rows are always drawn at random",
    ),
    _Obstacle(
        lambda plan: plan.network == "linear" and not plan.vectors,
        ("mixed_precision",),
        "without vectors, the linear network only adds",
    ),
)


def acting(plans: Sequence[Settings]) -> set[str]:
    """The settings that can act on at least one of a model's members."""
    return {name for name in RULES if any(_why_idle(name, plan) is None for plan in plans)}


def idle(chosen: Mapping[str, Any], plans: Sequence[Settings]) -> list[str]:
    """The choices that ask for something and can't get it. To leave a thing off asks for nothing."""
    able, usual = acting(plans), Settings()
    return [n for n, value in chosen.items() if n not in able and (value or getattr(usual, n))]


def refuse_idle(chosen: Mapping[str, Any], plans: Sequence[Settings]) -> None:
    for name in idle(chosen, plans):
        raise SettingError(f"{name} would do nothing here: {_why_idle(name, plans[0])}.")


def _why_idle(name: str, plan: Settings) -> str | None:
    if (networks := RULES[name].networks) and plan.network not in networks:
        return f'it is for the network{"s" * (len(networks) > 1)} {listed(networks)}, not "{plan.network}"'
    found = (each.reason for each in _OBSTACLES if name in each.settings and each.applies(plan))
    return next(found, None)
