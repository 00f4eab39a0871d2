"""What a workspace keeps for pretrained starts: each encoder once, and each data set's encodings."""

import io
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np

from nameclf.errors import StorageError
from nameclf.home import write_atomically, writing
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import MODEL, Run

if TYPE_CHECKING:
    from nameclf.model.blend import Model
    from nameclf.model.start import Encoder

_USES = "start-"  # and a digest: an empty file beside each model that needs the encoder


def save_model(run: Run, model: Model) -> None:
    from nameclf.model import modelfile

    if model.start:
        encoder, draft = model.start.encoder, run.folder / "start.part"
        shelved = modelfile.shelf_for(run.folder / MODEL) / encoder.digest
        with writing(shelved):
            (run.folder / f"{_USES}{encoder.digest}").touch()
            if not (shelved.exists() and shelved.read_bytes() == encoder.content):
                write_atomically(draft, encoder.content)  # where tidying leaves it alone
                shelved.parent.mkdir(exist_ok=True)
                draft.replace(shelved)
    write_atomically(run.folder / MODEL, modelfile.dumps(model, whole=False))


def bytes_needed(root: Path, model: Model) -> int:
    from nameclf.model import modelfile

    is_shelved = bool(model.start and (root / "starts" / model.start.encoder.digest).exists())
    return len(modelfile.dumps(model, whole=not is_shelved))


def drop_unused(root: Path) -> None:
    """Only while no run is under way. A deleted run that can be restored still counts."""
    for shelved in root.glob("starts/*"):
        if not any(root.glob(f"**/{_USES}{shelved.name}")):
            shelved.unlink(missing_ok=True)


def recall_encodings(stored: StoredData, encoder: Encoder) -> None:
    """Those of this version of the data or, failing that, of the nearest earlier one."""
    from nameclf.model.sentences import SentenceEncoder

    version: StoredData | None = stored
    while version and isinstance(encoder, SentenceEncoder):
        if known := _read(_encodings(version, encoder)):
            return encoder.remember(known)
        version = version.previous
    return None


def keep_encodings(stored: StoredData, encoder: Encoder) -> None:
    from nameclf.model.sentences import SentenceEncoder

    if isinstance(encoder, SentenceEncoder):
        known, path = encoder.remembered(stored.load().texts), _encodings(stored, encoder)
        if len(known) > len(_read(path)):
            content = io.BytesIO()
            np.savez(content, keys=np.array(list(known), np.uint64), rows=list(known.values()))
            with suppress(StorageError):  # they can be worked out again
                write_atomically(path, content.getvalue())


def _encodings(stored: StoredData, encoder: Encoder) -> Path:
    return stored.folder / f"encodings-{encoder.digest[:16]}.npz"


def _read(path: Path) -> dict[int, np.ndarray]:
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as kept:
        return dict(zip(kept["keys"].tolist(), kept["rows"], strict=True))
    return {}
