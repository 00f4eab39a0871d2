"""Runs that are only answers: another program's, or one of our models' on another file."""

import io
import json
from collections.abc import Sequence
from zipfile import BadZipFile

import numpy as np

from nameclf.analysis.comparison import rows_identity
from nameclf.analysis.predictions import PER_ROW, Predictions
from nameclf.analysis.scores import score
from nameclf.data.dataset import Dataset
from nameclf.errors import StorageError
from nameclf.home import write_atomically
from nameclf.workspace.runs import ANSWERS, PREDICTIONS, Result, Run
from nameclf.workspace.store import Workspace

_LONGEST_NAME = 60


def keep(
    workspace: Workspace,
    data: Dataset,
    p: Predictions,
    name: str,
    notes: Sequence[str] = (),
    parent: str | None = None,
) -> Run:
    """`p` is on some or all of `data`'s rows. The same answers under the same name are kept once."""
    about = {
        "classes": p.classes,
        "id_column": p.id_column,
        "reasons": list(p.unanswered.get("reason", [])),
    }
    arrays = {name: value for name in PER_ROW if (value := getattr(p, name)) is not None}
    arrays |= {
        "rows": p.data.rows.index.to_numpy(),
        "unanswered": p.unanswered.index.to_numpy(np.int64),
    }
    content = io.BytesIO()
    np.savez(content, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    result = Result(error=None, scores=score(p), test_rows=rows_identity(p.data), notes=list(notes))
    name = " ".join(name.split())[:_LONGEST_NAME]
    with workspace.lock():
        workspace.make_room(content.tell())
        stored = workspace.add_data(data)
        for run in workspace.runs():
            is_alike = (
                run.state == "done" and not run.has_model and (run.name, run.data) == (name, stored)
            )
            if is_alike and (run.folder / ANSWERS).read_bytes() == content.getvalue():
                return run
        run, claim = workspace.add_run(stored, PREDICTIONS, 0, {}, name, parent)
        try:
            write_atomically(run.folder / ANSWERS, content.getvalue())
            run.finish(result)
        except StorageError:
            run.delete()
            raise
        finally:
            claim.release()
    return Run(run.folder)


def read(run: Run, data: Dataset) -> Predictions:
    try:
        with np.load(run.folder / ANSWERS) as kept:
            arrays = dict(kept)
        about = json.loads(arrays["about"].tobytes())
        rows = data.rows.index.to_series().isin(arrays["rows"])
        unanswered = data.rows.loc[arrays["unanswered"], ["text", "label"]]
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise StorageError("This run's predictions are damaged. Load them again.") from error
    return Predictions(
        data if rows.all() else data.where(rows),
        about["classes"],
        unanswered=unanswered.assign(reason=about["reasons"]),
        is_outside=True,
        id_column=about["id_column"],
        **{name: arrays.get(name) for name in PER_ROW},
    )
