"""The one training loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.errors import TrainingError
from nameclf.features.encoded import Encoded
from nameclf.model.history import Ending, Epoch, History
from nameclf.networks import Network
from nameclf.networks.bayes import Bayes
from nameclf.networks.inference import infer
from nameclf.settings import Settings
from nameclf.training.calibration import blend_weights
from nameclf.training.examples import Rows, batches, sample
from nameclf.training.losses import LOSSES, cross_entropy
from nameclf.training.optimizer import Optimizer

_HOPELESS_LOSS = 1000  # blind guessing among a thousand classes scores 7
_TRAINING_ROWS_SCORED = 1000
_WARM_UP = 0.1
_FAST_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Split:
    encoded: Encoded
    labels: Tensor
    weights: Tensor  # of each row in the loss
    settings: Settings

    def take(self, rows: Rows) -> Split:
        index = torch.from_numpy(rows)
        return Split(
            self.encoded.take(rows), self.labels[index], self.weights[index], self.settings
        )

    def loss(self, scores: Tensor) -> Tensor:
        labels, weights = self.labels.to(scores.device), self.weights.to(scores.device)
        if margin := self.settings.margin:
            scores = scores.scatter_add(
                1, labels[:, None], scores.new_full((len(labels), 1), -margin)
            )
        return LOSSES[self.settings.loss](scores, labels) @ (weights / weights.sum())

    def measure(self, scores: Tensor) -> tuple[float, float]:
        """Cross-entropy and accuracy, whatever the run lowers, so that all runs can be compared."""
        loss = cross_entropy(scores, self.labels) @ (self.weights / self.weights.sum())
        return float(loss), float((scores.argmax(1) == self.labels).double().mean())


def run_loop(
    network: Network,
    train: Split,
    val: Split | None,
    history: History,
    should_stop: Callable[[], bool],
) -> tuple[Tensor, NDArray[np.int16]]:
    """Train, write `history`, and leave the network with the weights of the epoch to keep.

    Returns that epoch's validation scores, and every epoch's validation guesses.
    """
    settings, rng = network.settings, network.rng
    # Dropout handicaps the steps' own losses, so each epoch is scored on a sample without it.
    probe = train.take(sample(len(train.labels), _TRAINING_ROWS_SCORED, rng))
    chances: NDArray[np.float64] | None = None
    learn = _learner(network, train)
    if settings.balance == "sampling":  # the weights act through the draw instead of the loss
        chances = train.weights.double().numpy()
        train = replace(train, weights=torch.ones_like(train.weights))
    history.weights = sum(weight.numel() for weight in network.parameters())
    history.steps_per_epoch = math.ceil(len(train.labels) / settings.batch_size)
    history.planned_steps = settings.epochs * history.steps_per_epoch
    halved = settings.mixed_precision and _FAST_BFLOAT16
    best, guesses = _Best(network), []
    ending: Ending = "finished"

    for number in range(1, settings.epochs + 1):
        network.train()
        for rows in batches(train.encoded, chances, settings, rng):
            batch = train.take(rows)
            with torch.autocast("cpu", enabled=halved):
                scores = network(batch.encoded)
            loss = batch.loss(scores.float())
            if not (value := loss.item()) < _HOPELESS_LOSS:
                ending = "diverged"
                break
            learn(batch, loss, _pace(history) if settings.schedule == "decay" else 1)
            history.step_loss.append(round(value, 4))
            if should_stop():
                ending = "stopped"
                break
        if ending == "diverged":
            break

        network.eval()
        epoch, scores = _score_epoch(network, probe, val, len(history.step_loss))
        if not epoch.train_loss + (epoch.val_loss or 0) < _HOPELESS_LOSS:
            ending = "diverged"
            break
        history.epochs.append(epoch)
        guesses.append(scores.numpy().argmax(1).astype(np.int16))
        complete = number == settings.epochs and ending == "finished"
        if best.consider(epoch, complete, last=complete or ending == "stopped"):
            history.best_epoch, best.scores = number, scores
        elif 0 < settings.patience <= number - (history.best_epoch or 0) and ending == "finished":
            ending = "finished" if complete else "early"
        if ending != "finished":
            break

    history.ending = ending
    best.restore(history)
    network.eval()
    return best.scores, np.stack(guesses)


def _score_epoch(
    network: Network, probe: Split, val: Split | None, step: int
) -> tuple[Epoch, Tensor]:
    """As the model would stand if it ended here, calibration included; and its validation scores."""
    trained = infer(network, probe.encoded)
    if val is None:
        return Epoch(step, *probe.measure(trained)), torch.empty(0, network.classes)
    scores, scale = infer(network, val.encoded), 1.0
    if network.settings.calibrate and val.measure(scores)[0] < _HOPELESS_LOSS:
        (scale,) = blend_weights([scores], val.labels, val.weights)
    return Epoch(step, *probe.measure(scale * trained), *val.measure(scale * scores)), scores


def _learner(network: Network, train: Split) -> Callable[[Split, Tensor, float], None]:
    """What changes the weights, given a batch, its loss and the pace."""
    totals = torch.bincount(train.labels, train.weights, network.classes)
    shares = totals.clamp(min=float(train.weights.min())) / totals.sum()
    if network.settings.head_start:
        network.class_bias.data.copy_(shares.log())
    if isinstance(network, Bayes):
        return lambda batch, *_: network.count(
            batch.encoded, batch.labels, batch.weights / batch.weights.mean() / shares[batch.labels]
        )
    optimizer = Optimizer(network)
    return lambda batch, loss, pace: optimizer.step(loss, pace, len(batch.labels))


def _pace(history: History) -> float:
    done = (len(history.step_loss) + 0.5) / history.planned_steps
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


class _Best:
    """The weights to keep: those of the lowest validation loss.

    The last are kept instead without validation rows, or when a run without patience is complete.
    """

    def __init__(self, network: Network) -> None:
        self.network = network
        self.loss = math.inf
        self.scores = torch.empty(0)
        self.weights: list[Tensor] = []

    def consider(self, epoch: Epoch, complete: bool, last: bool) -> bool:
        if epoch.val_loss is None or (complete and not self.network.settings.patience):
            self.weights.clear()
            return True
        if epoch.val_loss >= self.loss:
            return False
        self.loss = epoch.val_loss
        if last:
            self.weights.clear()
        elif self.weights:
            for kept, weight in zip(self.weights, self.network.parameters(), strict=True):
                kept.copy_(weight.detach())
        else:
            self.weights = [weight.detach().clone() for weight in self.network.parameters()]
        return True

    def restore(self, history: History) -> None:
        lost = history.ending == "diverged" and not self.weights
        kept_loss = (
            history.epochs[history.best_epoch - 1].train_loss if history.best_epoch else math.inf
        )
        far_worse_than_guessing = 3 * math.log(self.network.classes) + 1
        if lost or kept_loss > far_worse_than_guessing:
            raise TrainingError(
                "Training diverged: the loss grew instead of falling. "
                f"Try a learning rate well below {self.network.settings.learning_rate:g}."
            )
        for weight, kept in zip(self.network.parameters(), self.weights, strict=False):
            weight.data.copy_(kept)
