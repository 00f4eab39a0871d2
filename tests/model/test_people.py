"""The built-in model, as it is shipped."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import checks
from nameclf import Classifier, load_dataset
from nameclf.model.ranking import DOUBTFUL
from nameclf.workspace import results
from nameclf.workspace.store import Workspace
from tests.helpers import stored_run


@pytest.mark.parametrize(
    ("origins", "names"),
    [
        ("Korean", "Kim; KIM; 김; 박; 박지훈; Park Ji-hoon"),
        ("English", "Smith; John Smith; Smith, J."),
        ("Japanese", "Kurosawa; Nakamura; 佐藤; 鈴木花子; スズキ; Kevin Nakamura"),
        ("Vietnamese", "Huynh; Nguyễn; NGUYEN; Tran Thi Mai"),
        ("Persian", "Hosseini; حسینی"),
        ("Chinese", "Wang; 王; 欧阳明; Jessica Zhang"),
        ("Russian Bulgarian", "Ivanova; Иванова; Ольга Иванова"),
        ("Czech Slovak", "Nováková; Novakova"),
        ("Dutch", "van der Berg; Vandenberg"),
        ("Arabic", "Al-Sayed; al sayed"),
        ("Spanish", "García Márquez; GARCIA MARQUEZ"),
        ("Greek", "Παπαδόπουλος; Papadopoulou; Steve Papadopoulos"),
        ("Pakistani", "Khan"),
        ("Guinean Malian Senegalese", "Diallo"),
        ("Thai", "สมชาย ใจดี"),
        ("Tamil", "முருகன்"),
        ("Bengali", "রহমান"),
        ("Khmer", "សុខ"),
        ("Burmese", "အောင်"),
        ("Georgian", "ბერიძე"),
        ("Armenian", "Հակոբյան"),
        ("Hebrew", "כהן"),
    ],
)
def test_names_that_a_visitor_might_type(builtin, origins, names):
    answers = {name: builtin.rank(name)[0].label for name in names.split("; ")}
    assert set(answers.values()) <= set(origins.split()), answers


def test_the_reported_forms(builtin, shared):
    rows = pd.read_csv(shared / "inputs/reported/name-forms.csv")
    assert builtin.predict(rows["typed"]).tolist() == rows["origin"].tolist()


@pytest.mark.parametrize(
    "written",
    [
        "Prof. Dr. Marta Wiśniewska", "Marta Wiśniewska, RN", "Marta Wiśniewska PhD", "marta wiśniewska",
        "Marta Wiśniewska 🎉",
        "Marta Wiśniewska (née Meyer)", "Marta Wiśniewska née Meyer", "Marta Wiśniewska <mw@example.org>",
        "Marta K. Wiśniewska", 'Marta "Mimi" Wiśniewska', "  Marta\u00a0Wiśniewska ", "Marta Wiśniewska, CNM, FNP-BC",
    ],
)  # fmt: skip
def test_what_is_written_round_a_name_changes_nothing(builtin, written):
    plain, found = builtin.predict_proba(["Marta Wiśniewska", written])
    assert found == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Thomas, Martin", [("Thomas", True), ("Martin", False)]),
        ("Thomas MARTIN", [("Thomas", False), ("MARTIN", True)]),
        ("García López, ANA", [("García López", True), ("ANA", False)]),
        ("De Luca A", [("De Luca", True)]),
        ("Smith JA", [("Smith", True), ("JA", False)]),
        ("Anne-Marie Smith-Jones", [("Anne-Marie", False), ("Smith-Jones", True)]),
        ("Hiroshi", [("Hiroshi", False)]),
    ],
)
def test_how_a_name_is_read(builtin, name, parts):
    assert [(part.text, part.is_surname) for part in builtin.trained.parts(name)] == parts


@given(
    st.lists(
        st.text(max_size=30) | st.text("AaNnOoé .,-'()王た", max_size=30), min_size=1, max_size=6
    )
)
def test_any_text_gets_probabilities_that_do_not_depend_on_the_others(builtin, texts):
    together = builtin.predict_proba(texts)
    assert np.isfinite(together).all()
    assert together == pytest.approx(
        np.vstack([builtin.predict_proba([text]) for text in texts]), abs=1e-4
    )
    assert len(builtin.trained.surnames(texts)) == len(builtin.trained.seen(texts)) == len(texts)
    for text in texts:
        assert not builtin.rank(text) or builtin.trained.parts(text)


@pytest.mark.parametrize("order", [lambda rows: rows, checks.turned], ids=["as written", "turned"])
def test_held_out_people(builtin, shared, order):
    answers = checks.answered(builtin.trained, order(checks.people()))
    top1, top3 = checks.means(answers)
    assert top1 >= 72
    assert top3 >= 86
    assert answers["refused"].mean() <= 0.01
    assert answers["doubtful"].mean() <= 0.03
    assert answers["top1"][answers["confidence"] >= 0.9].mean() >= 0.9


def test_surnames_of_outside_lists(builtin, book):
    commonest = checks.answered(builtin.trained, checks.commonest_surnames())
    distinct = checks.surnames(book.rows[["text", "label"]].drop_duplicates())
    assert np.greater_equal(checks.means(commonest), (84, 95)).all()
    assert commonest.groupby("group")["top3"].mean().min() >= 0.65
    assert np.greater_equal(
        checks.means(checks.answered(builtin.trained, distinct)), (62, 82)
    ).all()


def test_four_in_five_texts_that_are_no_names_are_doubted(builtin, shared):
    shares = {
        title: checks.share_doubted(builtin.trained, texts)
        for title, texts in checks.not_names().items()
    }
    assert min(shares.values()) >= 0.8, shares


def test_notes_tell_doubt_from_refusal(builtin):
    table = builtin.rank_many(["Nakamura", "qwerty", "N/A", "", "12345", "ᏣᎳᎩ"])
    assert table["note"].tolist()[:3] == ["", DOUBTFUL, DOUBTFUL]
    assert table["note"][3:].str.startswith("no answer").all()
    assert table["prediction_1"].notna().tolist() == [True] * 3 + [False] * 3
    ranking = builtin.rank("qwerty")
    assert (ranking.doubtful, ranking.unsure, ranking.region) == (True, True, None)
    assert ranking[0].probability < 0.3


def test_the_region_comes_first_where_the_leaders_are_neighbours(builtin):
    ranking = builtin.rank("Hansen", 1)
    assert ranking.region.label == "Nordic"
    assert ranking.region.probability > ranking[0].probability + 0.1
    assert str(ranking).startswith("Nordic ")
    assert builtin.rank("Nakamura").region is None


def test_a_model_of_whole_names_survives_its_file(builtin):
    content, names = builtin.to_bytes(), ["Emily Liu", "qwerty", "Иванова"]
    assert (
        Classifier.from_bytes(content).predict_proba(names) == builtin.predict_proba(names)
    ).all()


def test_evenness_takes_away_the_lean_towards_large_origins(builtin):
    even = builtin.with_evenness(1)
    scottish = builtin.classes_.tolist().index("Scottish")
    assert (
        even.predict_proba(["Smith"])[0, scottish] > builtin.predict_proba(["Smith"])[0, scottish]
    )


def test_it_is_each_callers_own_and_writes_nothing(home):
    Classifier.builtin().fit(["a", "b"], ["x", "y"])
    assert Classifier.builtin().rank("Nakamura")[0].label == "Japanese"
    assert not home.exists()


def test_only_a_model_of_surnames_is_asked_about_the_surname(toy, book_mlp, shared):
    names = ["Dr. Anna Zubarov", "de la  Cruz"]
    from_a_file = Workspace.owners().add_model(book_mlp.trained, "book")
    for run in (stored_run(toy), from_a_file):
        assert results.as_asked(run, names) == ["Zubarov", "de la  Cruz"]
    people = checks.people().query("group in ('JPN', 'ITA')")[["text", "group"]]
    words = pd.DataFrame(
        {
            "text": checks.not_names()["Common words in newsgroup posts"][:300],
            "label": ["a", "b"] * 150,
        }
    )
    for rows in (people, words):
        assert (
            results.as_asked(
                stored_run(load_dataset(rows.set_axis(["name", "label"], axis=1))), names
            )
            == names
        )
