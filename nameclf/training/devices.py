"""Where a network trains, and what to say when that place runs out of memory."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from nameclf.errors import TrainingError
from nameclf.settings import Settings

_OUT_OF_MEMORY = (
    "out of memory",
    "not enough memory",
    "allocate memory",
    "bad_alloc",
    "alloc_failed",
)


def choose_device(settings: Settings) -> tuple[str, list[str]]:
    """The device, and a note if a GPU was passed over."""
    if settings.device == "cpu" or not torch.cuda.is_available():
        return "cpu", []
    try:  # torch also sees a GPU that is too old, full, or behind the wrong driver
        reader = torch.nn.LSTM(2, 2, device="meta").to_empty(device="cuda")
        states, _ = reader(torch.ones(2, 2, device="cuda"))
        (states @ states).sum().item()
    except (RuntimeError, AssertionError, OSError) as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        return "cpu", [f"It trained on the CPU, since the GPU could not be used: {cause}."]
    return "cuda", []


@contextmanager
def needing_memory(remedy: str) -> Iterator[None]:
    """`remedy` names the settings that the enclosed work's memory grows with."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Only the GPU's allocator has an exception of its own.
        said = str(error).lower()
        on_gpu = "cuda" in said or "_status_alloc_failed" in said
        if isinstance(error, RuntimeError) and not (
            isinstance(error, torch.OutOfMemoryError)
            or any(words in said for words in _OUT_OF_MEMORY)
        ):
            raise
        if on_gpu:
            raise TrainingError(
                f"The GPU ran out of memory. Lower {remedy}, or set device to cpu."
            ) from error
        raise TrainingError(f"There was not enough memory. Lower {remedy}.") from error
