import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from nameclf import Classifier, NameclfError, load_dataset
from nameclf.model.ranking import beside
from tests.helpers import made_up_names


def test_clone_keeps_the_settings_and_forgets_the_training(toy):
    original = Classifier("rnn", seed=3, cell="gru", epochs=1).fit(toy)
    copy = clone(original)
    assert is_classifier(copy)
    assert repr(copy) == "Classifier('rnn', seed=3, cell='gru', epochs=1)"
    assert not hasattr(copy, "classes_")


def test_grid_search_over_a_pipeline_picks_the_better_setting(toy):
    pipeline = make_pipeline(FunctionTransformer(np.strings.strip), Classifier())
    search = GridSearchCV(
        pipeline, {"classifier__max_length": np.array([2, 20])}, cv=2, scoring="neg_log_loss"
    )
    search.fit(np.array(toy.texts), toy.labels)
    assert search.best_params_ == {"classifier__max_length": 20}
    assert search.predict(np.array(["Zubarov "])).tolist() == ["Russian"]


def test_it_survives_the_pickling_that_parallel_searches_do(toy_mlp):
    assert pickle.loads(pickle.dumps(toy_mlp)).rank("Zubarov") == toy_mlp.rank("Zubarov")


def test_labels_that_are_numbers_stay_numbers(toy):
    numbers = np.array(
        [{"Russian": 10, "Italian": 2, "Japanese": 1}[label] for label in toy.labels]
    )
    classifier = Classifier.from_bytes(Classifier().fit(toy.texts, numbers).to_bytes())
    assert classifier.classes_.tolist() == [1, 2, 10]
    assert classifier.score(toy.texts, numbers) > 0.95


@pytest.mark.parametrize(
    "wrap", [tuple, iter, np.array, pd.Series, lambda names: pd.DataFrame({"n": names})]
)
def test_any_single_column_will_do(wrap, toy_mlp):
    assert toy_mlp.predict(wrap(["Zubarov", "Tanimoto"])).tolist() == ["Russian", "Japanese"]


def test_no_names_give_no_rows(toy_mlp):
    assert (toy_mlp.predict([]).shape, toy_mlp.predict_proba([]).shape) == ((0,), (0, 3))
    assert toy_mlp.rank_many([]).shape == (0, 7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Weber", ["German"]), "list of names"),
        ((["Weber", "Koch"],), "list of labels"),
        ((["Weber", "Koch"], ["German"]), "2 names but 1 label\\."),
        ((["Weber", "Koch", "Sato"], [1.0, 2.5, 3.0]), "2.5 looks like a measurement"),
        ((["Weber", "Koch"], [1.0, np.inf]), "inf looks like a measurement"),
        ((["Weber", "Koch"], ["a", "b"], [1, 0]), "two classes with a weight"),
        ((["Weber", "Koch"], ["German", "German"]), "two classes"),
        ((["Weber", "Koch"], ["German", None]), "Row 2 has no label"),
        ((["Weber", "Koch"], ["German", 1]), "all text or all numbers"),
        ((["Weber", "Koch"], ["a", "b"], [1, -1]), "weight"),
        ((np.array([["a", "b"]]), ["a"]), "one column"),
        (([], []), "no training rows"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(NameclfError, match=message):
        Classifier().fit(*arguments)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "blank"),
        (" \t", "blank"),
        (None, "blank"),
        ("12345", "no letters"),
        ("-?!", "no letters"),
        ("Иванов", "did not meet these characters"),
        ("王", "did not meet these characters"),
        ("a12345", "did not meet these characters"),
    ],
)
def test_no_answer_comes_with_its_reason(text, reason, toy_mlp):
    ranking = toy_mlp.rank(text)
    assert list(ranking) == []
    assert reason in ranking.reason


def test_a_model_of_words_has_no_answer_without_a_known_word():
    classifier = Classifier().fit(load_dataset("sentences"))
    assert "did not meet these words" in classifier.rank("zebra gnu").reason
    assert classifier.rank("zebra cocina")[0].label == "Spanish"


def test_a_flat_distribution_is_unsure():
    frame = made_up_names(300, endings={"A": ("ov",), "B": ("ov",), "C": ("moto",)})
    classifier = Classifier().fit(load_dataset(frame))
    names = made_up_names(50, seed=1, endings={"A": ("ov",), "C": ("moto",)})["surname"]
    notes = classifier.rank_many(names)["note"]
    assert (notes[:50] == "unsure").mean() > 0.5
    assert set(notes[50:]) == {""}
    assert [classifier.rank(name).unsure for name in names] == (notes == "unsure").tolist()


@given(
    st.lists(
        st.one_of(st.text(max_size=10), st.sampled_from(["Zubarov", "", "Rossini"])), max_size=10
    )
)
def test_many_answers_are_the_single_answers_in_order(toy_mlp, texts):
    table = toy_mlp.rank_many(texts, k=5)
    assert len(table) == len(texts)
    for text, row in zip(texts, table.itertuples(), strict=True):
        if ranking := toy_mlp.rank(text):
            assert row.prediction_1 == ranking[0].label
            assert row.probability_1 == pytest.approx(ranking[0].probability, abs=1e-5)
        else:
            assert (pd.isna(row.prediction_1), row.note) == (True, str(ranking))


def test_answers_stay_in_order_across_chunks(toy_mlp):
    table = toy_mlp.rank_many(["Zubarov", "", "Tanimoto"] * 40_000, k=1)
    assert table["prediction_1"].cat.codes.tolist() == [2, -1, 1] * 40_000


def test_an_input_column_is_not_overwritten_by_an_answer(toy_mlp):
    inputs = pd.DataFrame({"name": ["Zubarov"], "note": ["mine"], "input_note": ["also mine"]})
    row = beside(inputs, toy_mlp.rank_many(inputs["name"], 1)).iloc[0]
    assert (row["input_input_note"], row["input_note"], row["note"]) == ("mine", "also mine", "")


@pytest.mark.parametrize("column", ["name", ["name"]], ids=["Series", "DataFrame"])
def test_answers_join_back_to_a_filtered_frame(column, toy_mlp):
    frame = pd.DataFrame({"name": ["Rossini", "Zubarov", "Bellini", "Tanimoto"]}).iloc[[3, 1]]
    answers = toy_mlp.rank_many(frame[column], 1)
    assert frame.join(answers)["prediction_1"].to_dict() == {3: "Japanese", 1: "Russian"}
    for each in (answers, toy_mlp.rank_many(frame["name"].tolist(), 1)):
        assert beside(frame, each)[["name", "prediction_1"]].to_numpy().tolist() == [
            ["Tanimoto", "Japanese"],
            ["Zubarov", "Russian"],
        ]


def test_clone_keeps_the_evenness():
    data = load_dataset(made_up_names().iloc[:330])
    usual = Classifier("linear").fit(data)
    even = usual.with_evenness(1)
    again = clone(even).fit(data).predict_proba(data.texts)
    assert np.array_equal(again, even.predict_proba(data.texts))
    assert np.median(again[:, 1] / usual.predict_proba(data.texts)[:, 1]) > 3  # the small class


def test_a_class_without_weight_keeps_its_column_and_gets_a_note(toy):
    weights = np.array(toy.labels) != "Japanese"
    classifier = Classifier(start="scratch").fit(toy.texts, toy.labels, weights)
    assert classifier.classes_.tolist() == ["Italian", "Japanese", "Russian"]
    assert classifier.trained.notes == [
        'The model learned nothing about "Japanese", whose rows all weigh zero.'
    ]
    assert classifier.predict(["Rossini", "Zubarov"]).tolist() == ["Italian", "Russian"]
    assert "Japanese" not in classifier.predict(toy.texts)


def test_whole_numbers_are_classes_even_as_floats():
    assert Classifier().fit(["Weber", "Sato"], [2.0, 1.0]).classes_.tolist() == [1, 2]
