"""What a run has done so far, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

Ending = Literal["running", "finished", "early", "stopped", "diverged"]


@dataclass
class Epoch:
    step: int  # steps taken when it ended
    train_loss: float
    train_accuracy: float
    val_loss: float | None = None
    val_accuracy: float | None = None
    started_accuracy: float | None = None  # on the validation rows, blended with the start


@dataclass
class History:
    """One network's training."""

    network: str
    weights: int = 0
    planned_steps: int = 1
    steps_per_epoch: int = 1
    step_loss: list[float] = field(default_factory=list)
    epochs: list[Epoch] = field(default_factory=list)
    best_epoch: int | None = None  # counted from 1: the one whose weights are kept
    ending: Ending = "running"
    folds: int | None = None  # if its validation scores are those of its siblings in so many folds
    earlier_epochs: float = 0  # that its first weights had had, if it continues another run

    @property
    def fraction(self) -> float:
        return len(self.step_loss) / self.planned_steps if self.ending == "running" else 1.0

    @property
    def epochs_kept(self) -> float:
        """How much training the kept weights have had, in this run and those that it continues."""
        steps = self.epochs[self.best_epoch - 1].step if self.best_epoch else 0
        return self.earlier_epochs + steps / self.steps_per_epoch

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        return replace(cls(**values), epochs=[Epoch(**epoch) for epoch in values["epochs"]])

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "step_loss": self.step_loss.copy(),
            "epochs": [vars(epoch) for epoch in self.epochs],
        }


@dataclass(frozen=True)
class Progress:
    fraction: float  # of the planned work, from 0 to 1
    histories: list[History]  # one per member of the model
    stage: str = ""  # what it is doing, if not training


# Called after every step. A true result stops the run, which keeps its best model so far.
Observer = Callable[[Progress], bool | None]
