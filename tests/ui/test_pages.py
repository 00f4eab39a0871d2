"""The pages' logic, without a browser."""

import json
import re
from xml.etree import ElementTree

import pandas as pd
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from nameclf import Classifier, load_dataset
from nameclf.charts.curves import learning_curve, run_curves
from nameclf.charts.style import class_colours, tick
from nameclf.ui import session
from nameclf.ui.components.markup import literal
from nameclf.workspace.execution import execute
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.store import Workspace
from tests.data.read.test_cases import CHOICES
from tests.helpers import ROOT, made_up_names, until

TABS = {
    "predict": "predict_tab",
    "data": "data_tab",
    "evaluate": "evaluate_tab",
    "errors": "errors_tab",
    "compare": "compare_tab",
}


@pytest.fixture
def visit(ready_home, monkeypatch):
    """Open a page as a visitor whose workspace the test can see."""
    monkeypatch.setattr(session.access, "visitors", lambda secret: Workspace.owners())

    def visit(page, **state):
        app = AppTest.from_file(ROOT / "tests/ui/driver.py", default_timeout=90)
        app.session_state["page"] = page
        for key, value in state.items():
            app.session_state[key] = value
        return run(app)

    monkeypatch.syspath_prepend(ROOT)
    yield visit
    QUEUE.close()


def run(app):
    app = app.run()
    assert not app.exception
    return app


def labelled(elements, label):
    return next(element for element in elements if element.label == label)


def upload(app, path):
    return run(
        app.file_uploader[0].set_value([(path.name, path.read_bytes(), "application/octet-stream")])
    )


def stored_run(data, model="mlp", **settings):
    workspace = Workspace.owners()
    made, claim = workspace.add_run(workspace.add_data(data), model, 0, settings)
    execute(made)
    claim.release()
    return made


DATA = {
    "names": lambda: load_dataset(made_up_names(60)),
    "sentences": lambda: load_dataset("sentences"),
    "three rows": lambda: load_dataset(made_up_names(1)),
    "173 numbered classes": lambda: load_dataset(
        made_up_names(12, endings={str(n): (f"x{n % 90}",) for n in range(173)})
    ),
}


@pytest.mark.parametrize(
    ("kind", "model", "least"),
    [
        ("names", "ensemble", 21),
        ("names", "textbook-mlp", 21),
        ("sentences", "rnn", 19),  # without validation rows, there are no curves to compare
        ("three rows", "mlp", 16),
        ("173 numbered classes", "linear", 21),
    ],
)
def test_every_tab_of_every_page_draws_valid_charts(visit, kind, model, least):
    data = DATA[kind]()
    stored_run(data, "linear")
    stored_run(data, model, epochs=3)
    charts = 0
    for page, key in {**TABS, "train": None}.items():
        for tab in [tab.label for tab in visit(page).tabs] if key else [None]:
            app = visit(
                page,
                name=data.texts[0],
                closer=True,
                more_settings=True,
                **({key: tab} if key else {}),
            )
            assert [error.value for error in app.error] == [], (page, tab)
            for chart in app.get("plotly_chart"):
                go.Figure(json.loads(chart.proto.spec))  # raises on any property that Plotly lacks
                assert chart.proto.alt
                charts += 1
            for own in app.get("bidi_component"):
                if own.proto.component_name == "matrix":
                    assert ElementTree.fromstring(json.loads(own.proto.json)["svg"]).get(
                        "aria-label"
                    )
                    charts += 1
    assert charts >= least


def test_every_reference_case(visit, shared, subtests):
    boxes = {"sheet": "Sheet", "text_column": "Text column", "label_column": "Label column"}
    app = visit("data")
    for case in json.loads((shared / "inputs/cases.json").read_text("utf-8")):
        path = shared / "inputs" / case["file"]
        with subtests.test(path.name):
            if "rows" not in case and "texts" in case:
                names = visit("predict", predict_tab="Many names")
                names.file_uploader[0].set_value((path.name, path.read_bytes(), "text/plain"))
                names.session_state["predict_tab"] = "Many names"
                assert run(names).dataframe[0].value["name"].tolist() == case["texts"]
                continue
            before = labelled(app.metric, "Rows").value
            app = upload(app, path)
            for option, value in CHOICES.get(path.name, {}).items():
                app = run(labelled(app.selectbox, boxes[option]).set_value(value))
            if case.get("refused"):
                assert literal(path.name) in app.error[0].value
                assert labelled(app.metric, "Rows").value == before
                continue
            assert labelled(app.metric, "Rows").value == f"{case['rows']:,}"
            data = app.session_state["session"].data.load()
            assert len(data.class_counts) == case.get("classes", len(data.class_counts))
            assert data.texts == case.get("texts", data.texts)


def test_a_fix_makes_a_new_version_and_can_be_undone(visit, shared):
    Workspace.owners().add_data(load_dataset(shared / "data/names"))
    app = visit("data", data_tab="Audit")
    assert any("2\\,000 rows are 108 names" in text.value for text in app.markdown)
    fix = next(button for button in app.button if "repeat" in button.label.lower())
    app.session_state["data_tab"] = "Audit"
    app = run(fix.click())
    assert int(labelled(app.metric, "Rows").value.replace(",", "")) < 18_200
    assert labelled(run(labelled(app.button, "Undo").click()).metric, "Rows").value == "20,050"


def test_a_bad_setting_is_refused_and_a_diverging_run_says_so(visit, toy):
    Workspace.owners().add_data(toy)
    app = run(labelled(visit("train").number_input, "Epochs").set_value(0))
    app = run(labelled(app.button, "Train").click())
    assert re.search("epochs must be a whole number from 1 to", app.error[0].value)
    assert Workspace.owners().runs() == []
    app = run(labelled(app.button, "Reset").click())
    app = run(labelled(app.number_input, "Learning rate").set_value(1000))
    app = run(labelled(app.button, "Train").click())
    until(lambda: Workspace.owners().runs()[0].is_over)
    assert "diverged" in run(app).error[0].value


def test_a_quick_run_is_replayed_beside_its_true_time(visit, toy):
    made = stored_run(toy, "linear")
    (bar,) = visit("train", watched={"run": made.id}).get("progress")
    assert re.fullmatch(
        r"Replay of linear 1, slowed down. It really took \d\.\d+ s.", bar.proto.text
    )
    assert not visit("train").get("progress")


def test_presets_are_queued_in_one_click_and_unlike_runs_are_not_ranked_together(visit, toy):
    Workspace.owners().add_data(toy)
    app = run(labelled(visit("compare").button, "Train them all").click())
    until(lambda: all(each.is_over for each in Workspace.owners().runs()))
    own, builtin = (table.value for table in run(app).dataframe)
    assert (sorted(own["model"]), builtin["run"].tolist()) == (
        ["linear", "mlp", "rnn"],
        ["built-in"],
    )


def test_the_evenness_slider_changes_the_scores_and_is_saved_with_a_model(visit, book):
    stored_run(book, "linear")
    app = visit("evaluate")
    before = labelled(app.metric, "Balanced accuracy").value
    app = run(app.select_slider[0].set_value(1.0))
    after = labelled(app.metric, "Balanced accuracy").value
    app = run(labelled(app.button, "Save as a new model").click())
    assert before < after == labelled(app.metric, "Balanced accuracy").value
    assert [each.model().evenness for each in Workspace.owners().runs()] == [1, 0]


def test_a_damaged_model_spoils_only_its_own_pages(visit, toy):
    stored_run(toy, "linear")
    (stored_run(toy).folder / "model.nameclf").write_bytes(b"")
    assert "is empty" in visit("predict").error[0].value
    assert visit("compare").dataframe[0].value["run"].sort_values().tolist() == [
        "linear 1",
        "mlp 2",
    ]
    assert labelled(
        visit("compare", compare_tab="Rename, delete, download").button, "Delete this run for good"
    )


def test_the_map_is_only_for_places(visit):
    assert visit("predict", name="Zubarov").get("bidi_component")
    stored_run(load_dataset(made_up_names(20, endings={"short": ("ov",), "long": ("ovsky",)})))
    assert not visit("predict", name="Zubarov").get("bidi_component")


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("**a** [b](c)", r"\*\*a\*\* \[b\]\(c\)"),
        ("www.x.org :smile: a`b@c", "` www.x.org ` ` :smile: ` `` a`b@c ``"),
        ("a\n\n# b", r"a \# b"),
    ],
)
def test_text_is_made_literal(text, markdown):
    assert literal(text) == markdown


def test_every_member_of_an_ensemble_has_its_curve(toy):
    histories = Classifier("ensemble", epochs=2).fit(toy).history_
    listed = [t.name for t in learning_curve(histories, "loss").data if t.showlegend]
    assert listed == [history.network for history in histories]
    assert len(run_curves([("run", "#000000", histories)], "loss").data) == len(histories) > 5


def test_no_two_of_36_classes_share_a_colour():
    assert len(set(class_colours(range(36)).values())) == 36


def test_the_label_check_changes_all_copies_of_a_row(visit):
    wrong = pd.DataFrame([("Zubarmoto", "Russian")] * 3, columns=["surname", "nationality"])
    stored_run(load_dataset(pd.concat([made_up_names(), wrong])), "linear")
    app = visit("errors", errors_tab="Label check")

    def act(widget):
        app.session_state["errors_tab"] = "Label check"
        run(widget)

    act(labelled(app.button, "Check all 453 labels").click())
    act(labelled(app.number_input, "How many to change").set_value(1))
    act(labelled(app.button, "Take the suggestions").click())
    rows = app.session_state["session"].data.load().rows
    assert rows["label"][rows["text"] == "Zubarmoto"].tolist() == ["Japanese"] * 3


def test_long_labels_that_end_differently_stay_apart():
    start = "Customers from the United Kingdom and Ireland"
    assert tick(f"{start} (old CRM)") != tick(f"{start} (new CRM)")


def test_the_presenter_picks_the_rooms_network(visit, monkeypatch):
    links = {"http://192.0.2.7:80": "Wi-Fi", "http://10.8.0.2:80": "utun3"}
    monkeypatch.setattr(session.access, "ROOM", session.access.Room(True, lambda: links))
    monkeypatch.setattr(session.access, "sees_as_owner", lambda cookies: True)
    app = visit("predict", workspace_menu=True)
    box = labelled(app.selectbox, "The room's network")
    assert (box.options, app.code[0].value) == (
        ["192.0.2.7 (Wi-Fi)", "10.8.0.2 (utun3)"],
        "http://192.0.2.7:80",
    )
    app.session_state["workspace_menu"] = True
    assert run(box.select_index(1)).code[0].value == "http://10.8.0.2:80"
