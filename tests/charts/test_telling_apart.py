"""What differs in the data looks different in a chart."""

from nameclf import Classifier
from nameclf.charts.curves import learning_curve, run_curves
from nameclf.charts.style import class_colours, tick


def test_every_member_of_an_ensemble_has_its_curve(toy):
    histories = Classifier("ensemble", epochs=2).fit(toy).history_
    listed = [t.name for t in learning_curve(histories, "loss").data if t.showlegend]
    assert listed == [history.network for history in histories]
    assert len(run_curves([("run", "#000000", histories)], "loss").data) == len(histories) > 5


def test_no_two_of_36_classes_share_a_colour():
    assert len(set(class_colours(range(36)).values())) == 36


def test_long_labels_that_end_differently_stay_apart():
    start = "Customers from the United Kingdom and Ireland"
    assert tick(f"{start} (old CRM)") != tick(f"{start} (new CRM)")
