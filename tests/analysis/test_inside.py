"""The picture of a model's inside adds up to its answer, and its curves are read rightly."""

from xml.etree import ElementTree

import numpy as np
import pytest

from nameclf import Classifier
from nameclf.analysis.diagnosis import diagnosis
from nameclf.analysis.inside import Favourites, inside
from nameclf.charts.inside import network_picture, state_picture
from nameclf.charts.style import class_colours
from tests.training.test_fit import noisy

CASES = [
    *(
        (name, {})
        for name in ("mlp", "rnn", "linear", "cnn", "embedding", "ensemble", "textbook-rnn")
    ),
    ("mlp", {"start": "builtin"}),
    ("mlp", {"weighting": "tfidf", "word_weight": 1}),
    ("rnn", {"pooling": "flatten", "max_length": 6}),
    ("linear", {"network": "bayes"}),
]


def drawn(view, model):
    root = ElementTree.fromstring(
        network_picture(view, lambda _: ["<b>"], class_colours(model.classes))
    )
    assert root.find(".//b") is None
    return [
        [float(each.text) for each in root.findall(f"text[@class='{kind}']")]
        for kind in ("lead", "total")
    ]


@pytest.mark.parametrize(("preset", "settings"), CASES, ids=str)
def test_the_leads_add_up_to_the_answer(preset, settings):
    model = Classifier(preset, epochs=2, **settings).fit(noisy(per_class=60)).trained
    for text in ("Zubarov", "a", "<b>Mëkawa</b> & co"):
        view, (third, second, first) = inside(model, text), np.sort(model.probabilities([text])[0])
        assert view.probabilities == pytest.approx([first, second, third])
        assert view.total == pytest.approx(np.log(first / second), abs=1e-3)
        leads, (total,) = drawn(view, model)
        assert sum(leads) == pytest.approx(total, abs=0.02)
        if view.states:
            ElementTree.fromstring(state_picture(view, [], {}))


def test_an_mlps_pieces_make_its_units_and_a_units_favourites_drive_it_hardest(toy, toy_mlp):
    view = inside(toy_mlp.trained, "Zubarmoto")
    bias = view.member.network.bias.detach().numpy()
    assert (view.drives.sum(0) + bias).clip(min=0) == pytest.approx(view.activity, abs=1e-4)
    unit, texts = int(view.leads.argmax()), toy.texts[::15]
    driven = sorted(texts, key=lambda text: -inside(toy_mlp.trained, text).activity[unit])
    assert Favourites(view.member, texts).of(unit) == driven[:3]


def test_an_rnns_states_are_in_the_order_of_its_letters(toy):
    model = Classifier("rnn", epochs=1, ngram_max=1, outline=False).fit(toy).trained
    one, other = inside(model, "Zubarov"), inside(model, "Zubarin")
    assert one.pieces == list("^zubarov")
    assert one.states[0][:6] == pytest.approx(other.states[0][:6], abs=1e-6)
    assert inside(model, "Kerov").states[1][-3:] == pytest.approx(one.states[1][-3:], abs=1e-6)
    assert np.hstack([each.max(0) for each in one.states]) == pytest.approx(one.activity, abs=1e-6)


def test_the_builtin_model_shows_its_surname(builtin):
    view = inside(builtin.trained, "Dr. Hiroshi Nakamura")
    assert (view.read, view.classes[0]) == ("Nakamura", "Japanese")
    assert view.leads.sum() > 1


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"learning_rate": 1e-6, "epochs": 5}, "stuck"),
        (
            {"learning_rate": 3e-4, "epochs": 4, "schedule": "constant", "calibrate": False},
            "still improving",
        ),
        ({"epochs": 40, "token_dropout": 0, "calibrate": False}, "overfitting"),
    ],
)
def test_a_planted_fault_is_read_from_the_curves(settings, said):
    data = noisy(0.35 if said == "overfitting" else 0)
    model = Classifier(start="scratch", patience=0, **settings).fit(data).trained
    assert said in diagnosis(model.histories[0], model.class_shares)


def test_a_run_that_has_learned_all_has_levelled_off(toy_mlp):
    assert "levelled off, so" in diagnosis(toy_mlp.history_[0], toy_mlp.trained.class_shares)
