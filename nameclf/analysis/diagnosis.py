"""What a run's curves show, in a sentence."""

from collections.abc import Sequence

import numpy as np

from nameclf.model.history import History

_BARELY = 0.05  # of the loss of knowing only how common each class is
_CLEARLY = 0.02  # of the lowest validation loss
_WIDE_GAP = 0.15  # of accuracy


def diagnosis(history: History, class_shares: Sequence[float]) -> str:
    """`class_shares` are those that the loss weighs the classes by."""
    epochs, shares = history.epochs, np.array(class_shares)
    if history.ending == "diverged" or len(epochs) < 2:
        return ""
    if min(epoch.train_loss for epoch in epochs) > (1 - _BARELY) * -(shares @ np.log(shares)):
        return "It is stuck: even on its training rows, the loss has hardly fallen."
    losses, last = [e.val_loss for e in epochs if e.val_loss is not None], epochs[-1]
    if not losses or last.val_accuracy is None:
        return ""
    gap, lowest = last.train_accuracy - last.val_accuracy, min(losses)
    noise = _CLEARLY * lowest + 0.005
    apart = f"{last.train_accuracy:.0%} right on its training rows, and {last.val_accuracy:.0%} on others"
    if losses[-1] > lowest + noise and gap > 0:
        return f"It is overfitting: the validation loss has turned upwards. It is {apart}."
    if min(losses[: -max(1, len(losses) // 4)]) > losses[-1] + noise:
        return "It was still improving at the end, so training more should help."
    if gap > _WIDE_GAP:
        return f"It is overfitting: it has levelled off at {apart}. More rows would help more than more epochs."
    return "It has levelled off, so training more would add little."
