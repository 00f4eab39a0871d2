"""The one training loop."""

import math
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nameclf.errors import TrainingError
from nameclf.model.history import Ending, Epoch, History
from nameclf.networks import Network
from nameclf.training.examples import Examples
from nameclf.training.glimpse import Glimpse, Scored
from nameclf.training.learner import HOPELESS_LOSS, Learner
from nameclf.training.losses import cross_entropy


def run_loop(
    learner: Learner, glimpse: Glimpse, history: History, should_stop: Callable[[], bool]
) -> tuple[Tensor, dict[int, Tensor], NDArray[np.int16]]:
    """Train, write `history`, and leave the network with the weights of the epoch to keep.

    Returns that epoch's validation scores, those to report for each fold, and every epoch's validation guesses.
    """
    network, settings = learner.network, learner.network.settings
    history.weights = sum(weight.numel() for weight in network.parameters())
    history.steps_per_epoch, history.planned_steps = learner.steps_per_epoch, learner.planned_steps
    best, by_fold, guesses = _Best(network), _BestWithout(glimpse.val), []
    ending: Ending = "finished"

    for number in range(1, settings.epochs + 1):
        for _ in range(learner.steps_per_epoch):
            if not (loss := learner.step()) < HOPELESS_LOSS:
                ending = "diverged"
                break
            history.step_loss.append(round(loss, 4))
            if should_stop():
                ending = "stopped"
                break
        if ending == "diverged":
            break

        epoch, scores = glimpse.scored().epoch, glimpse.scored().scores
        if not epoch.train_loss + (epoch.val_loss or 0) < HOPELESS_LOSS:
            ending = "diverged"
            break
        history.epochs.append(epoch)
        guesses.append(scores.numpy().argmax(1).astype(np.int16))
        complete = number == settings.epochs and ending == "finished"
        by_fold.consider(glimpse.scored(), is_final=complete and not settings.patience)
        if best.consider(epoch, complete, last=complete or ending == "stopped"):
            history.best_epoch, best.scores = number, scores
        elif 0 < settings.patience <= number - (history.best_epoch or 0) and ending == "finished":
            ending = "finished" if complete else "early"
        if ending != "finished":
            break

    history.ending = ending
    best.restore(history)
    network.eval()
    return best.scores, by_fold.scores, np.stack(guesses)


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


class _BestWithout:
    """Per fold, the validation scores of the epoch that the other folds would choose.

    The epoch that all choose is partly the luckiest, which flatters a small set by some points.
    """

    def __init__(self, val: Examples) -> None:
        folds = [] if val.folds is None else np.unique(val.folds).tolist()
        self.labels = torch.from_numpy(val.labels)
        self.others = {fold: val.weights * (val.folds != fold) for fold in folds}
        self.losses = dict.fromkeys(folds, math.inf)
        self.scores: dict[int, Tensor] = {}

    def consider(self, scored: Scored, is_final: bool) -> None:
        if not self.others:
            return
        losses = cross_entropy(scored.scale * scored.scores, self.labels).numpy()
        for fold, weights in self.others.items():
            if (loss := float(losses @ weights)) < self.losses[fold] or is_final:
                self.losses[fold], self.scores[fold] = loss, scored.scores
