"""How a table of presets is read: a line per setting, and a column per regime of size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nameclf.training.presets.base import Shape, Values

Lines = Values  # by setting: a tuple with a value per regime, or one value for all

_USUAL_ROWS = 8000
# These networks hold a weight per token and class, so with more classes they keep fewer tokens.
_MOST_VOTES = {"linear": 40_000_000, "bayes": 60_000_000}
_MOST_TOKENS = 1_000_000


@dataclass(frozen=True)
class Regime:
    name: str
    from_rows: int
    scaled: bool = True  # its batch_size and epochs are for 8,000 rows, and follow the real number


@dataclass(frozen=True)
class Part:
    """A member of the ensemble: a network's own lines, with changes."""

    network: str
    changes: Lines = field(default_factory=dict)
    only_in: tuple[str, ...] = ()  # these regimes, if not all
    only_full_names: bool = False


@dataclass(frozen=True)
class Table:
    regimes: Sequence[Regime]  # smallest first
    networks: Mapping[str, Lines]
    many_classes: int  # from this many, `with_many_classes` overrides `networks`
    with_many_classes: Mapping[str, Lines]
    parts: Sequence[Part]  # the slowest first, so that the cores finish together

    def regime(self, shape: Shape) -> Regime:
        return next(each for each in reversed(self.regimes) if shape.rows >= each.from_rows)

    def values(self, network: str, shape: Shape, changes: Lines | None = None) -> Values:
        lines: Lines = {"network": network, **self.networks[network]}
        if shape.classes >= self.many_classes:
            lines |= self.with_many_classes.get(network, {})
        regime = self.regime(shape)
        values = {
            name: line[self.regimes.index(regime)] if isinstance(line, tuple) else line
            for name, line in (lines | (changes or {})).items()
        }
        if regime.scaled:
            values |= _length(shape.rows, values["batch_size"], values["epochs"])
        if votes := _MOST_VOTES.get(values["network"]):
            values["max_features"] = min(_MOST_TOKENS, votes // shape.classes)
        return values

    def ensemble(self, shape: Shape) -> list[Values]:
        return [
            self.values(part.network, shape, part.changes)
            for part in self.parts
            if not part.only_in or self.regime(shape).name in part.only_in
            if shape.is_full_names or not part.only_full_names
        ]


def _length(rows: int, batch_size: int, epochs: int) -> Values:
    """More rows take larger batches and fewer passes. A single pass stays one."""
    scale = rows / _USUAL_ROWS
    batch_size = max(8, round(batch_size * min(8, scale**0.5) / 8) * 8)
    if epochs > 1:
        epochs = max(2, round(epochs * min(5, scale ** (-0.33 if scale > 1 else -0.4))))
    return {"batch_size": batch_size, "epochs": epochs}
