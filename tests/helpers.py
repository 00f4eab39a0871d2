import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from nameclf import Classifier, load_dataset
from nameclf.analysis.predictions import Predictions
from nameclf.workspace.execution import execute
from nameclf.workspace.store import Workspace

ROOT = Path(__file__).parents[1]
ENDINGS = {"Russian": ("ov", "in"), "Italian": ("ini", "etti"), "Japanese": ("moto", "kawa")}


def made_up_names(per_class=150, seed=0, endings=ENDINGS):
    """Random stems, each with an ending of its class."""
    rng = random.Random(seed)

    def stem():
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(2)) + "r"

    rows = [
        (stem().title() + rng.choice(ends), label)
        for label, ends in endings.items()
        for _ in range(per_class)
    ]
    return pd.DataFrame(rows, columns=["surname", "nationality"])


def few_of_each(data, count, draw):
    """Texts and labels: so many distinct training rows of each class."""
    rows = data.split("train").rows.drop_duplicates(["text", "label"])
    rows = rows.sample(frac=1, random_state=draw).groupby("label").head(count)
    return rows["text"].tolist(), rows["label"].tolist()


def predictions(texts, labels, probabilities, classes, **extras):
    """Predictions with chosen probabilities, on rows that are all unseen."""
    frame = pd.DataFrame({"text": texts, "label": labels, "split": "test", **extras})
    data = load_dataset(frame, text_column="text", label_column="label", split_column="split")
    return Predictions(
        data, classes, np.array(probabilities, np.float32), np.zeros(len(data), bool)
    )


def classifier_of(run):
    return Classifier.load(run.folder / "model.nameclf")


def command(*arguments, **options):
    """The real command, in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "nameclf", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        **options,
    )


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def stored_run(data, model="mlp", **settings):
    workspace = Workspace.owners()
    made, claim = workspace.add_run(workspace.add_data(data), model, 0, settings)
    execute(made)
    claim.release()
    return made
