"""Another model's predictions: read as people save them, scored as scikit-learn scores them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import nameclf
from nameclf import NameclfError
from nameclf.analysis.comparison import compare
from nameclf.analysis.confusion import Confusion
from nameclf.analysis.filtering import Filter
from nameclf.analysis.findings import doubted_labels, findings
from nameclf.analysis.groups import by_confusion, by_region, grouped
from nameclf.analysis.kinds import kinds_for
from nameclf.analysis.predictions import Predictions
from nameclf.analysis.scores import score
from nameclf.analysis.slices import weak_slices
from nameclf.charts.report import report
from nameclf.data import Upload, read_table
from nameclf.data.answer_columns import propose
from nameclf.data.answers import read_answers
from nameclf.data.builtin.places import origins
from nameclf.workspace import results
from nameclf.workspace.store import Workspace
from tests.cli.conftest import run  # noqa: F401
from tests.helpers import made_up_names, stored_run


def read(content):
    content = content if isinstance(content, str) else content.to_csv(index=False)
    table = read_table(Upload("p.csv", content.encode()))
    return Predictions.given(read_answers(table, propose(table)))


@given(
    st.integers(5, 80),
    st.integers(4, 7),
    st.sampled_from(["per class", "wrapped", "percent", "ranked", "score", "label"]),
    st.integers(0, 999),
)
def test_scores_equal_scikit_learns(rows, size, shape, seed):
    rng, classes = np.random.default_rng(seed), np.array([f"kind {c}" for c in "abcdefg"[:size]])
    truth = classes[
        np.append(range(size - 1), rng.integers(size - 1, size=rows))
    ]  # the last is never true
    chances = rng.dirichlet(np.ones(size), len(truth))
    order = np.argsort(-chances, axis=1)
    guesses, best = classes[order], np.take_along_axis(chances, order, 1)
    truth[0] = guesses[0, 0]
    answers = {
        "per class": dict(zip(classes, chances.T, strict=True)),
        "wrapped": {f"P({c})": each for c, each in zip(classes, chances.T, strict=True)},
        "percent": {
            c: [f"{100 * v:.6f}%" for v in each] for c, each in zip(classes, chances.T, strict=True)
        },
        "ranked": {
            f"{n}_{k + 1}": v[:, k]
            for k in range(3)
            for n, v in (("prediction", guesses), ("probability", best))
        },
        "score": {"Predicted label": np.char.upper(guesses[:, 0]), "confidence": 100 * best[:, 0]},
        "label": {"y_pred": np.char.add("__label__", np.char.replace(guesses[:, 0], " ", "_"))},
    }[shape]
    scores = score(
        read(
            pd.DataFrame(
                {"text": [f"row {n}" for n in range(len(truth))], "label": truth, **answers}
            )
        )
    )
    over = {"labels": np.unique(truth), "average": "macro", "zero_division": 0}
    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(truth, guesses[:, 0]))
    assert scores.macro_f1.value == pytest.approx(metrics.f1_score(truth, guesses[:, 0], **over))
    assert scores.balanced_accuracy.value == pytest.approx(
        metrics.recall_score(truth, guesses[:, 0], **over)
    )
    assert (scores.top3 is None, scores.ece is None) == (
        shape in ("score", "label"),
        shape == "label",
    )
    assert scores.unseen_accuracy is scores.unseen_rows is None
    if scores.top3:
        assert scores.top3.value == pytest.approx(
            metrics.top_k_accuracy_score(truth, chances, k=3, labels=classes)
        )
    if scores.ece:
        gaps = (
            pd.Series((guesses[:, 0] == truth) - best[:, 0])
            .groupby((15 * best[:, 0]).astype(int))
            .sum()
        )
        assert scores.ece.value == pytest.approx(gaps.abs().sum() / len(truth), abs=1e-5)


@pytest.mark.parametrize(
    ("file", "lacking"),
    [("per-class.tsv", []), ("with-score.csv", ["top3"]), ("labels-only.csv", ["top3", "ece"])],
)
def test_the_command_scores_and_keeps_them_once(file, lacking, shared, run):  # noqa: F811
    path = shared / f"inputs/reported/predictions-{file}"
    test = json.loads(run("evaluate", path, "--predictions", "--json"))["test"]
    assert (test["rows"], test["accuracy"]) == (6, pytest.approx(4 / 6))
    assert [name for name in ("top3", "ece", "unseen_accuracy") if test[name] is None] == [
        *lacking,
        "unseen_accuracy",
    ]
    assert "66.7%" in run("evaluate", path, "--predictions")
    (kept,) = Workspace.owners().runs()
    p = results.predictions(kept, "given")
    assert ("Near miss" in kinds_for(p), "Confident mistake" in kinds_for(p)) == (
        not lacking,
        "ece" not in lacking,
    )
    assert ("%" in "".join(p.table()["ranking"])) == ("ece" not in lacking)
    assert ("Confidence against" in report("theirs", [], None, p).partition("<body>")[2]) == (
        "ece" not in lacking
    )


def test_our_own_predict_output_scores_as_evaluate_does(toy_mlp, tmp_path, run):  # noqa: F811
    pd.concat(
        [made_up_names(30, seed=3), pd.DataFrame({"surname": ["12345"], "nationality": "Russian"})]
    ).to_csv(tmp_path / "a.csv", index=False)
    toy_mlp.save(model := tmp_path / "m.nameclf")
    run(
        "predict",
        "--input",
        tmp_path / "a.csv",
        "--model-file",
        model,
        "--out",
        tmp_path / "b.xlsx",
    )
    theirs = json.loads(run("evaluate", tmp_path / "b.xlsx", "--predictions", "--json"))["test"]
    ours = json.loads(run("evaluate", tmp_path / "a.csv", "--model-file", model, "--json"))["test"]
    for name in ("rows", "unanswered", "accuracy", "top3", "macro_f1", "ece"):
        assert theirs[name] == pytest.approx(ours[name], abs=1e-3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "text,label,a,b,c\nx,a,.5,.2,.3\ny,b,.5,.2,.1\nz,c,0,0,1",
            "line 3 add up to 0.8.*missing",
        ),
        ("text,label,a,b\nx,a,2.5,-1\ny,b,.1,3", "not probabilities: line 2 has -1.*logits"),
        ("text,label,a,b\nx,a,2.5,1\ny,b,.1,3", "add up to 3.5, not 1.*logits"),
        (
            "text,label,pred,score\nx,a,a,3.2\ny,b,b,7.5",
            "not probabilities: line 2 has a score of 3.2",
        ),
        ("text,label,pred,score\nx,a,a,\ny,b,b,.5", "Line 2 has a prediction but no score"),
        ("text,label,pred\nx,cat,0\ny,dog,1", "No prediction is one of the true labels"),
        ("text,label,p_0,p_1,p_2\nx,1,.8,.1,.1\ny,2,.1,.8,.1\nz,3,.1,.1,.8", "from 1 to 3.*0 to 2"),
        ("text,label,pred\nx,1,0\ny,2,1\nz,3,2", "from 1 to 3.*0 to 2"),
        ("text,gold,label\nx,a,a\ny,b,b", "Choose the prediction column"),
        ("text,label,svm,score\nx,0,1,.9\ny,1,1,.4", "Choose the prediction column"),
        ("text,label,svm,pred_correct\nx,0,1,0\ny,1,1,1", "Choose the prediction column"),
        ("text,label,score\nx,NEGATIVE,.9\ny,POSITIVE,.6", "look like the confidence"),
        ("text,label,prob\nx,cat,.9\ny,dog,.2", "nothing says which class"),
        ("text,label\nx,a\ny,b", "Choose the prediction column"),
        ("text,label,pred_svm,pred_llm\nx,a,a,b\ny,b,b,b", "Choose the prediction column"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(NameclfError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("content", "confidence"),
    [
        ("Name;Actual;Predicted;Confidence\nx;a;A;0,9\ny;b;b;0,6\nz;c;a;0,7", [0.9, 0.6, 0.7]),
        ("text,y_true,y_pred,score\nx,1,1.0,0.9\ny,0,0.0,0.4\nz,1,0.0,0.3", [0.9, 0.6, 0.7]),
        ("id,text,gold,prob_0,prob_1\n7,x,1,.1,.9\n8,y,0,.6,.4\n9,z,1,.7,.3", [0.9, 0.6, 0.7]),
        (
            "text,label,pred,a,b,age\nx,a,a,90,10,30\ny,b,b,55,45,4\nz,b,a,70,30,50",
            [0.9, 0.45, 0.7],
        ),
        ("text,label,prob\nx,1,0.9\ny,0,0.4\nz,1,0.3", [0.9, 0.6, 0.7]),
        ("text,label,y_pred\nx,True,1\ny,False,0\nz,True,0.3", [1, 1, 0.7]),
        ("text,label,P(spam)\nx,spam,0.9\ny,ham,0.4\nz,spam,0.3", [0.9, 0.6, 0.7]),
        ("text,label,pred,prob\nx,0,0,0.1\ny,0,0,0.4\nz,1,0,0.3", [0.9, 0.6, 0.7]),
        ("text,label,predict,p0,p1\nx,1,1,.6,.4\ny,0,0,.8,.2\nz,0,1,.6,.4", [0.4, 0.8, 0.4]),
        (
            "text,label,is_a,is_b,p_a,p_b\nx,a,1,0,.9,.1\ny,b,0,1,.4,.6\nz,b,0,1,.7,.3",
            [0.9, 0.6, 0.7],
        ),
        ("text,label,pred,true_positive\nx,1,LABEL_1,1\ny,0,LABEL_0,0\nz,1,LABEL_0,0", None),
        ("text,true_intent,pred_intent,type\nx,a,**a**,u\ny,b,['b'],u\nz,b,a.,v", None),
        ("text,truth,svm,split\nw,a,b,train\nx,a,a,test\ny,b,b,test\nz,b,a,test\nv,b,,test", None),
    ],
)
def test_as_people_save_them(content, confidence):
    p = read(content)
    assert p.correct.tolist() == [True, True, False]
    assert (p.confidence.tolist() if p.has_confidence else None) == pytest.approx(confidence)


@pytest.fixture
def planted():
    """scikit-learn's answers on rows of which one source's are cut short, and 15 are mislabelled."""
    train, rows = (
        made_up_names(200, seed=1),
        made_up_names(200, seed=2).sample(frac=1, random_state=0),
    )
    rows = rows.reset_index(drop=True).assign(
        source=np.resize(["web", "post", "phone", "scan", "fax"], 600)
    )
    asked = rows["surname"].where(rows["source"] != "fax", rows["surname"].str[:3])
    wrong = np.flatnonzero(rows["source"] != "fax")[:15]
    rows.loc[wrong, "nationality"] = (
        rows["nationality"].map({"Russian": "Italian"}).fillna("Russian")
    )
    model = make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3)), LogisticRegression()
    )
    model.fit(train["surname"], train["nationality"])
    nameclf.add_predictions(
        rows["surname"], rows["nationality"], model.predict_proba(asked),
        classes=model.classes_, name="our SVM", columns=rows[["source"]],
    )  # fmt: skip
    return Workspace.owners().runs()[0], wrong


def test_a_planted_slice_and_planted_labels_are_found(planted):
    kept, wrong = planted
    p = results.predictions(kept, "given")
    slices, doubted = weak_slices(p), set(np.flatnonzero(doubted_labels(p)))
    assert (kept.name, slices[0].title) == ("our SVM", "source is “fax”")
    assert len(doubted & set(wrong)) >= 0.8 * max(len(doubted), len(wrong))
    told = findings(p, score(p), slices)
    assert "source is “fax”" in " ".join(each.claim for each in told[:2])
    body = report("theirs", [], None, p).partition("<body>")[2]
    assert body.index("Some labels may be wrong") < body.index("<h2>Scores")


def test_a_filter_keeps_the_rows_that_meet_all_of_it(planted):
    kept, _ = planted
    chosen = Filter("ÓV", ("Russian", "Italian"), (50, 100), "source", ("web", "fax"))
    p, said = results.filtered(kept, "given", chosen)
    every = results.predictions(kept, "given").table()
    expected = every[
        every["text"].str.lower().str.contains("ov")
        & (every["label"] != "Japanese")
        & (every["confidence"] >= 0.5)
    ].query("source in ('web', 'fax')")
    assert len(expected) > 10
    pd.testing.assert_frame_equal(p.table(), expected)
    assert said.count(" and ") == 3


@pytest.mark.parametrize(
    ("given", "more", "cause"),
    [
        ([[0.5, 0.5]] * 2, {}, "Name each column"),
        ([[0.5, 0.5]] * 3, {"classes": "ab"}, "as many"),
        ([[2, -1]] * 2, {"classes": "ab"}, "not probabilities"),
        ([[0.5, 0.5]] * 2, {"classes": [0, 1]}, "No column of probabilities is one of the true"),
        ([0.2, 0.9], {}, "nothing says which class"),
        (["a", "b"], {"ids": [1, 1]}, "occurs twice"),
    ],
)
def test_python_refuses_and_keeps_nothing(given, more, cause):
    with pytest.raises(NameclfError, match=cause):
        nameclf.add_predictions(["x", "y"], ["a", "b"], given, **more)
    assert Workspace.owners().runs() == Workspace.owners().datasets() == []


def test_python_takes_any_iterable_and_tells_of_unmatched_classes():
    scores = nameclf.add_predictions(
        ["x", "y"], ["a", "b"], iter("ac"), columns={"source": ["u", "v"]}
    )
    (kept,) = Workspace.owners().runs()
    assert scores.accuracy.value == 0.5
    assert 'No prediction is "b", and no true label is "c"' in kept.result.notes[0]


def test_rows_are_paired_by_id_or_else_by_text():
    first = read("id,text,label,pred\n1,Lee,a,a\n2,Lee,b,b\n3,Kim,b,a\n4,Wu,a,a")
    second = read("ID,text,label,pred\n2,Lee,b,a\n1,Lee,a,a\n3,KIM,b,b\n9,Ng,a,a")
    by_id = compare(first, second)
    assert (by_id.rows["first"].tolist(), len(by_id.fixed), len(by_id.broke)) == (
        ["b", "a", "a"],
        1,
        1,
    )
    assert by_id.matching.startswith('3 rows matched by the ID column "ID"')
    unrelated = read("id,text,label,pred\n1,Wu,a,b\n2,Kim,b,b\n3,Ng,a,a")
    assert compare(first, unrelated).matching.startswith("2 rows matched by text")
    assert len(compare(replace(first, id_column=""), replace(second, id_column="")).rows) == 3


def test_ours_meets_them_only_on_rows_that_it_held_out():
    rows = made_up_names(700)
    nameclf.add_predictions(rows["surname"], rows["nationality"], np.resize(["Russian"], len(rows)))
    (theirs,) = Workspace.owners().runs()
    ours = stored_run(theirs.data.load(), "linear")
    compared, _ = results.shared_rows(theirs, ours, "test")
    assert len(compared.rows) > 300
    assert not ours.model().seen(compared.rows["text"].tolist()).any()


@pytest.mark.parametrize("size", [31, 80, 173])
def test_groups_hold_every_class_once_and_keep_confused_ones_together(size):
    order = np.random.default_rng(0).permutation(size)
    family = order // 5
    counts = 3 * (family[:, None] == family) + 20 * np.eye(size, dtype=int)
    whole = Confusion([f"class {n}" for n in order], counts)
    groups = by_confusion(whole)
    assert sorted(label for some in groups.values() for label in some) == sorted(whole.labels)
    assert max(len(groups), *map(len, groups.values())) <= 20
    assert grouped(whole, groups).counts.trace() == counts.sum()
    assert by_region(whole) == {}


def test_origins_group_by_region():
    labels = [*origins(), "Martian"]
    groups = by_region(Confusion(labels, np.eye(len(labels), dtype=int)))
    assert ("Danish" in groups["Nordic"], groups["Elsewhere"]) == (True, ["Martian"])
