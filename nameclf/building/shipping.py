"""Write the counts, and the workspace that holds the built-in model."""

import gzip
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from nameclf.building.stamp import COUNTS, STAMP, sources
from nameclf.data.dataset import Dataset
from nameclf.home import BUILT_IN
from nameclf.model import modelfile
from nameclf.model.blend import Model
from nameclf.text.words import GIVEN, SURNAME
from nameclf.workspace import runs
from nameclf.workspace.builtin import NAME, builtin_run
from nameclf.workspace.execution import store
from nameclf.workspace.store import Workspace

_CREDIT = (
    "# Counts of single words in people's names, made by `make builtin` from name2nat "
    "(Kyubyong Park, Apache-2.0), whose names are from Wikipedia.\n"
)


def write_counts(counts: pd.DataFrame) -> None:
    counts = counts.assign(role=counts["role"].map({SURNAME: "surname", GIVEN: "given"}))
    table = counts.to_csv(sep="\t", index=False, lineterminator="\n")
    COUNTS.write_bytes(gzip.compress((_CREDIT + table).encode(), 9))


def ship(model: Model, data: Dataset, replay: np.ndarray, seconds: float) -> None:
    with TemporaryDirectory() as name:
        workspace = Workspace(Path(name))
        stored = workspace.add_data(data)
        run, claim = workspace.add_run(stored, model.card.model, model.card.seed, {}, NAME)
        # It is scored as it will be loaded, with its table in half precision.
        store(run, modelfile.loads(modelfile.dumps(model), NAME), data, seconds)
        claim.release()
        data_id = f"world-{stored.record.digest[:8]}"
        workspace.amend(run, data=data_id)
        np.save(run.folder / runs.REPLAY, replay)
        shutil.rmtree(BUILT_IN, ignore_errors=True)
        shutil.copytree(stored.folder, BUILT_IN / "data" / data_id)
        shutil.copytree(run.folder, builtin_run().folder, ignore=shutil.ignore_patterns("claim"))
    STAMP.write_text(json.dumps(sources(), indent=1) + "\n", "utf-8")
