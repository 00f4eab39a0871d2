"""The ready model: a run on the world set, trained on first use and cached."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from nameclf.errors import NameclfError
from nameclf.home import ASSETS, folder, writing
from nameclf.workspace.runs import Run
from nameclf.workspace.store import Workspace

NAME = "built-in"
MODEL = "mlp"
# Chosen on the world set's validation rows. It is trained once, so it can afford to be thorough.
SETTINGS = {
    "balance": "sampling", "ngram_min": 1, "ngram_max": 4, "min_count": 1, "width": 160, "epochs": 12,
    "patience": 0, "dropout": 0.3, "token_dropout": 0.4, "table_boost": 120, "batch_size": 960,
    "device": "cpu",
}  # fmt: skip

_KEPT_UNUSED = 90 * 86400  # seconds
_PACKAGE = Path(__file__).parents[1]
_MAKERS = ("data/builtin/world", "text", "features", "networks", "training")


@cache
def _fingerprint() -> str:
    """Changes with the lists, the settings, or the code that turns them into a model."""
    files = [ASSETS / "origins.csv", *sorted((ASSETS / "surnames").glob("*.txt")), Path(__file__)]
    files += [_PACKAGE / name for name in ("settings.py", "data/split.py")]
    files += [path for name in _MAKERS for path in sorted((_PACKAGE / name).rglob("*.py"))]
    digest = hashlib.sha256(f"{version('faker')} {version('mimesis')}".encode())
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def builtin_run(watch: Callable[[float], object] = lambda _: None) -> Run:
    """`watch` is told the fraction done, if it has to be trained."""
    cache_folder = folder("ready")
    workspace = Workspace(cache_folder / _fingerprint())
    if run := _intact(workspace):
        with suppress(OSError):
            os.utime(workspace.root)
        return run
    with writing(cache_folder):
        lock = FileLock(cache_folder / "lock")
        lock.acquire()
    try:
        # Another process may have trained it while this one waited.
        return _intact(workspace) or _train(workspace, watch)
    finally:
        lock.release()


def _intact(workspace: Workspace) -> Run | None:
    for run in workspace.runs():
        with suppress(NameclfError):
            if run.state == "done" and run.data and run.data.load() and run.model():
                return run
    return None


def _train(workspace: Workspace, watch: Callable[[float], object]) -> Run:
    from nameclf.data.builtin.world import world

    watch(0)
    for cached in workspace.root.parent.glob("*/"):  # other installed versions keep theirs here
        if cached == workspace.root or time.time() - cached.stat().st_mtime > _KEPT_UNUSED:
            shutil.rmtree(cached, ignore_errors=True)
    data = world()
    stored = workspace.add_data(data)
    watch(0.15)

    from nameclf.workspace.execution import execute

    run, claim = workspace.add_run(stored, MODEL, 0, SETTINGS, name=NAME)
    try:
        execute(run, data, lambda fraction: watch(0.25 + 0.75 * fraction))
    finally:
        claim.release()
    if run.model().histories[0].ending == "stopped":  # by Ctrl-C: half a model must not be cached
        run.delete()
        raise KeyboardInterrupt
    return Run(run.folder)
