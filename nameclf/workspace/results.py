"""Analyses of stored runs and data. Neither ever changes, so each is worked out once and shared."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from nameclf.analysis.comparison import Comparison, compare
from nameclf.analysis.confusion import Confusion, confusion
from nameclf.analysis.filtering import Filter
from nameclf.analysis.growth import Growth
from nameclf.analysis.inside import Favourites, shown_member
from nameclf.analysis.kinds import error_kinds
from nameclf.analysis.landscape import landscape
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import Scores, score
from nameclf.analysis.spelling import SpellingIndex
from nameclf.analysis.tokens import TokenWeights
from nameclf.data.audit import Audit, audit
from nameclf.data.dataset import Dataset
from nameclf.data.split import FOLDS
from nameclf.errors import DataError, NameclfError, StorageError
from nameclf.features.featurizer import Featurizer
from nameclf.settings import Settings
from nameclf.text.spelling import normalize
from nameclf.training.folds import OutOfFold
from nameclf.training.presets import idle, resolve
from nameclf.workspace import answers, starts
from nameclf.workspace.builtin import people_model
from nameclf.workspace.cache import cached
from nameclf.workspace.datasets import StoredData
from nameclf.workspace.runs import GROWTH, OUT_OF_FOLD, SUSPECTS, Run

_ONE_MAP_AT_A_TIME = threading.Lock()
_FAVOURED = 10_000  # training rows, among which each unit's favourites are sought
SPLIT_WORDS = {
    "train": "training", "val": "validation", "test": "test", "folds": "cross-validated", "given": "scored",
}  # fmt: skip


def data_of(run: Run) -> StoredData:
    if run.data is None:
        raise DataError("This model came as a file, without its data.")
    return run.data


@cached
def splits(run: Run) -> list[str]:
    """Those with rows that it can be scored on, test first; failing those, train."""
    if not run.has_model:
        return ["given"]
    present = set(data_of(run).load().rows["split"].unique())
    present |= {"folds"} if (run.folder / OUT_OF_FOLD).exists() else set()
    return [split for split in ("test", "val", "folds") if split in present] or ["train"]


def rows_of(run: Run, split: str) -> Dataset:
    return data_of(run).load().split("train" if split == "folds" else split)


@cached
def predictions(run: Run, split: str) -> Predictions:
    if not run.has_model:
        return answers.read(run, data_of(run).load())
    if run.evenness is None:
        model, rows = run.model(), rows_of(run, split)
        if split == "folds":
            folded = OutOfFold.read(run.folder / OUT_OF_FOLD)
            return Predictions.cross_validated(model, rows, folded.probabilities)
        if model.start:
            starts.recall_encodings(data_of(run), model.start.encoder)
        return Predictions.of(model, rows)
    saved = Run(run.folder)
    return predictions(saved, split).shifted(
        saved.model().prior_shift(saved.model().evenness, run.evenness)
    )


@cached
def filtered(run: Run, split: str, chosen: Filter) -> tuple[Predictions, str]:
    """Those rows, and the conditions in words: blank if there are none."""
    p = predictions(run, split)
    parts = chosen.parts(p)
    return (p.where(np.logical_and.reduce(list(parts.values()))) if parts else p), " and ".join(
        parts
    )


def scores_of(run: Run) -> Scores | None:
    """On its test rows, or its folds. Those on record serve unless they were reckoned in another way."""
    stored = run.result.scores
    if stored is None or (stored.unanswered is not None and run.evenness is None):
        return stored
    with suppress(NameclfError, OSError):  # a damaged model's own pages say so
        stored = of(score, predictions(run, splits(run)[0]))
        if run.evenness is None:
            run.finish(run.result.but(scores=stored))
    return stored


def scores_on(run: Run, p: Predictions) -> Scores:
    """Those on record, if they are for these rows."""
    stored = scores_of(run) if p is predictions(run, splits(run)[0]) else None
    return stored or of(score, p)


def of[Result](analysis: Callable[[Predictions], Result], p: Predictions) -> Result:
    """`analysis(p)`, remembered for as long as `p` is."""
    remembered: dict[Any, Any] = vars(p).setdefault("analyses", {})
    if analysis not in remembered:
        remembered[analysis] = analysis(p)
    return remembered[analysis]


@cached
def class_order(run: Run) -> list[str]:
    """One order for all of a run's matrices, in which confused classes sit together."""
    run = Run(run.folder)  # so that they stay in place as the evenness changes
    return of(confusion, predictions(run, splits(run)[0])).clustered().labels


@cached
def _in_order(run: Run, whole: Confusion) -> Confusion:
    return whole.ordered(class_order(run)) if run.data else whole.clustered()


def matrix(run: Run, p: Predictions) -> Confusion:
    return _in_order(run, of(confusion, p))


@cached
def kinds(run: Run, split: str) -> pd.Series:
    return error_kinds(predictions(run, split), data_of(run).load())


@cached
def points(run: Run, split: str) -> pd.DataFrame:
    p = predictions(run, split)
    with _ONE_MAP_AT_A_TIME:  # each takes seconds, whatever the data's size
        return landscape(p, run.model().representation)


@cached
def comparison(first: Run, second: Run, firsts: str, seconds: str) -> Comparison | None:
    return compare(
        predictions(first, firsts),
        predictions(second, seconds),
        (data_of(first).load(), data_of(second).load()),
    )


@cached
def answers_by_surname(run: Run) -> bool:
    """Whether it was trained on surnames alone, and so should be asked about a whole name's."""
    model = run.model()
    if model.reads_people or model.is_prose:
        return False
    if run.data is None:  # a model file keeps only its names' fingerprints
        return bool(people_model().counts_as_surnames(model.familiarity.names).mean() > 0.4)
    return holds_surnames(run.data)


@cached
def holds_surnames(stored: StoredData) -> bool:
    if stored.shape.is_prose:
        return False
    texts = stored.load().texts
    return bool(people_model().are_surnames(texts[:: 1 + len(texts) // 1000]).mean() > 0.75)


def as_asked(run: Run, texts: Sequence[str]) -> list[str]:
    """A surname that is alone stays as it was typed."""
    if not answers_by_surname(run):
        return list(texts)
    surnames = people_model().surnames(texts)
    pairs = zip(texts, surnames, normalize(texts), normalize(surnames), strict=True)
    return [text if whole == part else surname for text, surname, whole, part in pairs]


@cached
def token_weights(run: Run) -> TokenWeights:
    return TokenWeights(run.model())


@cached
def strongest_tokens(run: Run) -> pd.DataFrame:
    return token_weights(run).strongest()


@cached
def suspects(check: Run) -> pd.DataFrame:
    try:
        return pd.read_parquet(check.folder / SUSPECTS)
    except (OSError, ValueError) as error:
        raise StorageError(
            "The list from this check is damaged. Check the labels again."
        ) from error


@cached
def growth(check: Run) -> Growth:
    try:
        return Growth(pd.read_parquet(check.folder / GROWTH))
    except (OSError, ValueError) as error:
        raise StorageError("This learning curve is damaged. Draw it again.") from error


@cached
def favourites(run: Run) -> Favourites | None:
    if run.data is None:
        return None
    texts = list(dict.fromkeys(run.data.load().split("train").texts))
    most = _FAVOURED // (10 if run.model().is_prose else 1)
    return Favourites(shown_member(run.model()), texts[:: 1 + len(texts) // most])


@cached
def spelling_index(stored: StoredData) -> SpellingIndex:
    return SpellingIndex(stored.load())


@cached
def telltales(run: Run, split: str, chosen: Filter, true: str, predicted: str) -> pd.DataFrame:
    p, _ = filtered(run, split, chosen)
    if run.has_model:
        return spelling_index(data_of(run)).telltales(p, true, predicted)
    own = p.data.where(p.data.rows["label"] == true)  # its training rows are not here
    return SpellingIndex(replace(own, rows=own.rows.assign(split="train"))).telltales(
        p, true, predicted
    )


@cached
def training_sizes(stored: StoredData) -> dict[str, int]:
    return stored.load().split("train").class_counts


@cached
def audit_of(stored: StoredData) -> Audit:
    return audit(stored.load())


@cached
def featurizer(stored: StoredData, settings: Settings) -> Featurizer:
    data = stored.load()
    return Featurizer.learn(settings, data.split("train").texts or data.texts)[0]


def settings_again(run: Run, data: StoredData) -> dict[str, Any]:
    """For a model like the run's on that data, so that only the rows differ."""
    asked = run.request
    settings = asked.settings | ({} if run.evenness is None else {"evenness": run.evenness})
    plans = resolve(asked.model, data.shape, settings)
    if plans[0].start != "scratch" and run.model().members[0].network.settings.start == "scratch":
        settings["start"] = "scratch"
    return {name: value for name, value in settings.items() if name not in idle(settings, plans)}


def method(split: str) -> str:
    """How the answers on that split came about, where that needs saying."""
    return (split == "folds") * (
        f"Each row was answered by one of {FOLDS} models, which trained on the other rows and never "
        "saw its text. The model that is kept trained on all rows, so it should do a little better."
    )


def remarks(run: Run, split: str) -> list[str]:
    """What a reader should know before trusting a score on that split."""
    if split == "given":
        return []
    said = []
    if split != "train" and run.model().reads_people:
        said.append(
            "These rows are rare surnames that the model has never counted, without given names. "
            "It does better on common surnames and on whole names."
        )
    if split == "train":
        said.append(
            "No rows were held out, so these scores are on training rows and flatter the model."
        )
    if split == "val" and "test" not in splits(run):
        said.append(
            "There are no test rows. The validation rows also guided stopping and calibration."
        )
    is_final = split == splits(run)[0] and split in ("test", "folds")
    if is_final and (edited := len(data_of(run).record.edited_test_rows)):
        said.append(
            f"{'Test' if split == 'test' else 'Scored'} rows were edited ({edited:,} relabelled or dropped), "
            "so these scores can't be compared with those on the original data, and may flatter the model."
        )
    return said


def shared_rows(first: Run, second: Run, prefer: str) -> tuple[Comparison, str] | None:
    """On the preferred split if both runs have it. No answer is from a model that saw the row."""
    pairs = [
        pair
        for pair in product(splits(first), splits(second))
        if "train" not in pair and (pair[0] == pair[1] or {"folds", "given"} & set(pair))
    ]
    if not (first.has_model and second.has_model):  # on the rows of which they share the most
        found = filter(None, (comparison(first, second, *pair) for pair in pairs))
        return next(((each, "given") for each in sorted(found, key=lambda c: -len(c.rows))), None)
    unblind = ("val", "folds") if prefer == "val" else (prefer,)
    for pair in sorted(pairs, key=lambda pair: (pair[0] != pair[1], not set(pair) <= set(unblind))):
        if compared := comparison(first, second, *pair):
            return compared, max(pair)  # a split's own name, where only one side has folds
    return None
