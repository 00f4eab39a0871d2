"""Keep a run within a budget, before its memory is spent.

A preset gives up rows, vocabulary and batch size, as far as its own values call for. What the user
chose is never changed, and is refused if it still does not fit.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nameclf.data.limits import MEGABYTE
from nameclf.errors import SettingError
from nameclf.settings import Settings
from nameclf.training.budget import Budget
from nameclf.training.demand import TO_START, Demand, Need
from nameclf.training.examples import Examples
from nameclf.training.presets import acting

Plans = Sequence[Settings]

_FEWEST = {"max_rows": 100, "max_features": 100, "batch_size": 8}
_ROWS_KEPT = 0.85  # at each try
_REDUCED = {
    "max_rows": "it trained on a sample of {:,} rows",
    "max_features": "its vocabulary was cut to the {:,} most frequent tokens",
    "batch_size": "its batches were cut to {:,} rows",
}
_OF_READING = ("ngram_max", "max_length", "max_rows")
_OF_WEIGHTS = ("width", "embedding_width", "kernel", "max_features", "buckets")
_OF_A_BATCH = ("batch_size", "width", "embedding_width", "kernel", "max_length")


@dataclass(frozen=True)
class Sized:
    plans: Plans
    train: Examples
    in_turn: bool = False  # the members fit only one after another
    notes: Sequence[str] = ()


def within(
    budget: Budget,
    plans: Plans,
    own: Plans,
    chosen: Collection[str],
    demand: Demand,
    rng: np.random.Generator,
) -> Sized:
    """`own` are the preset's plans without the user's choices, whose names are `chosen`."""
    room = budget.megabytes * MEGABYTE - TO_START - demand.of_start(plans[0])
    reduced: dict[str, int] = {}

    while "max_rows" not in chosen and min(map(demand.reading_all, (plans, own))) > room:
        if (rows := int(_ROWS_KEPT * len(demand.train))) < _FEWEST["max_rows"]:
            break
        demand, reduced["max_rows"] = demand.on(demand.train.at_most(rows, rng)), rows
    if (reading := demand.reading_all(plans)) > room:
        raise _too_much_memory(
            "Building the vocabulary", reading - room, budget, _OF_READING, plans
        )

    at_most = [demand.need(plan, demand.most_features(plan)) for plan in plans]
    if _weights(at_most) <= budget.weights and _together(at_most) <= room:
        return Sized(_lowered(plans, reduced), demand.train, notes=_notes(reduced, budget))

    def needs(some: Plans) -> list[Need]:
        """With the run's own vocabularies, since those of `own` have not been built."""
        features = [demand.features(plan) for plan in _lowered(plans, reduced)]
        return list(map(demand.need, _lowered(some, reduced), features, strict=True))

    def few_weights(some: list[Need]) -> bool:
        """A quarter of the room is left for the batch, which is the next to shrink."""
        leaner = [replace(need, batch=min(need.batch, room // 4)) for need in some]
        return _weights(some) <= budget.weights and _in_turn(leaner) <= room

    def reduce(name: str, enough: Callable[[list[Need]], bool]) -> None:
        def fails(value: int) -> bool:
            reduced[name] = value
            return not (enough(needs(plans)) or enough(needs(own)))

        values = range(_FEWEST[name], max(getattr(plan, name) for plan in plans) + 1)
        if name not in chosen and values and fails(values[-1]) and not fails(values[0]):
            reduced[name] = values[bisect_left(values, True, key=fails) - 1]
        else:
            reduced.pop(name, None)

    reduce("max_features", few_weights)
    reduce("batch_size", lambda some: _in_turn(some) <= room)
    final = needs(plans)
    _check(final, room, budget, plans)
    in_turn = _together(final) > room
    return Sized(_lowered(plans, reduced), demand.train, in_turn, _notes(reduced, budget))


def _lowered(plans: Plans, ceilings: dict[str, int]) -> Plans:
    return [
        replace(plan, **{n: min(most, getattr(plan, n) or most) for n, most in ceilings.items()})  # type: ignore[arg-type]
        for plan in plans
    ]


def _weights(needs: Sequence[Need]) -> int:
    return sum(need.weights for need in needs)


def _in_turn(needs: Sequence[Need]) -> int:
    """The peak in bytes when each member starts after the one before it has ended."""
    peak = earlier = 0
    for need in needs:
        peak = max(peak, earlier + need.reading, earlier + need.kept + need.model + need.batch)
        earlier += need.kept
    return peak


def _together(needs: Sequence[Need]) -> int:
    return sum(_in_turn([need]) for need in needs)


def _check(needs: Sequence[Need], room: int, budget: Budget, plans: Plans) -> None:
    if (weights := _weights(needs)) > budget.weights:
        flat = ("max_length",) if any(plan.pooling == "flatten" for plan in plans) else ()
        raise SettingError(
            f"This model would have {weights:,} weights, and the limit is {budget.weights:,}. "
            + _lower(_OF_WEIGHTS + flat, plans)
        )
    if (peak := _in_turn(needs)) > room:
        by_batch = max(need.batch for need in needs) > peak / 4
        remedies = _OF_A_BATCH if by_batch else _OF_WEIGHTS + _OF_READING
        raise _too_much_memory("Training", peak - room, budget, remedies, plans)


def _too_much_memory(
    work: str, excess: int, budget: Budget, remedies: Sequence[str], plans: Plans
) -> SettingError:
    return SettingError(
        f"{work} could take {budget.megabytes - (-excess // MEGABYTE):,} MB of memory, "
        f"and the limit is {budget.megabytes:,} MB. " + _lower(remedies, plans)
    )


def _lower(remedies: Sequence[str], plans: Plans) -> str:
    able = acting(plans) - (set() if plans[0].buckets else {"buckets"})
    *others, last = [name for name in remedies if name in able]
    return f"Lower {', '.join(others)}{' or ' if others else ''}{last}."


def _notes(reduced: dict[str, int], budget: Budget) -> list[str]:
    limits = f"{budget.weights:,} weights and {budget.megabytes:,} MB of memory"
    return [f"To stay within {limits}, {_REDUCED[n].format(v)}." for n, v in reduced.items()]
