"""The learning curve finds the classes that more rows would help."""

import random

import pandas as pd
import pytest

from nameclf import Classifier, NameclfError, load_dataset
from nameclf.analysis.growth import HELPS, LEVEL
from tests.helpers import made_up_names


def endings(count, seed):
    rng = random.Random(seed)
    return ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=4)) for _ in range(count)]


@pytest.mark.parametrize(("per_class", "varied"), [(100, 40), (700, 250)])
def test_classes_of_many_patterns_gain_and_one_of_a_single_pattern_does_not(per_class, varied):
    kinds = {"plain": ["owski"], "rich": endings(varied, 1), "richer": endings(varied, 2)}
    data = load_dataset(made_up_names(per_class, endings=kinds))
    growth = Classifier("linear", start="scratch").learning_curve(data)
    outlook = growth.classes.set_index("label")["outlook"].to_dict()
    assert outlook == {"plain": LEVEL, "rich": HELPS, "richer": HELPS}
    assert growth.verdict.startswith("More rows would help")
    assert growth.curve["rows"].pct_change()[1:].tolist() == pytest.approx([1] * 3, abs=0.1)


def test_test_rows_play_no_part_and_an_easy_task_has_levelled_off():
    frame = made_up_names(60).assign(split="train")
    spoilt = made_up_names(20, seed=1).assign(nationality="Russian", split="test")
    growth = Classifier("linear").learning_curve(load_dataset(pd.concat([frame, spoilt])))
    assert len(growth.trials) == 4 * len(frame)
    assert growth.verdict.startswith("More rows of this kind would add little")


def test_too_few_rows_are_refused():
    with pytest.raises(NameclfError, match="too few rows"):
        Classifier().learning_curve(load_dataset(made_up_names(2)))
