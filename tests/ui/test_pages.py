"""The pages' logic, without a browser."""

import json
import re
from xml.etree import ElementTree

import pandas as pd
import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from nameclf import Classifier, load_dataset
from nameclf.data import edits
from nameclf.ui import session
from nameclf.ui.components.markup import literal
from nameclf.workspace import cache, versions
from nameclf.workspace.jobs import QUEUE
from nameclf.workspace.store import Workspace
from tests.data.read.test_cases import CHOICES
from tests.data.saving import workbook
from tests.helpers import ROOT, made_up_names, stored_run, until

TABS = {
    "predict": "predict_tab",
    "data": "data_tab",
    "evaluate": "evaluate_tab",
    "errors": "errors_tab",
    "compare": "compare_tab",
}


@pytest.fixture
def visit(home, monkeypatch):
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
        ("names", "ensemble", 17),
        ("names", "textbook-mlp", 20),
        ("sentences", "rnn", 20),
        ("three rows", "mlp", 14),  # without validation rows, there are no curves to compare
        ("173 numbered classes", "linear", 19),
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
                inside=True,
                more_settings=True,
                **({key: tab} if key else {}),
            )
            assert [error.value for error in app.error] == [], (page, tab)
            for chart in app.get("plotly_chart"):
                go.Figure(json.loads(chart.proto.spec))  # raises on any property that Plotly lacks
                assert chart.proto.alt
                charts += 1
            for own in app.get("bidi_component"):
                kind, sent = own.proto.component_name, json.loads(own.proto.json)
                if kind in ("matrix", "picture"):
                    assert ElementTree.fromstring(sent["svg"]).get("aria-label")
                elif kind == "chart":
                    go.Figure(sent["data"], sent["layout"])
                    assert sent["alt"]
                elif kind == "stage":
                    assert sent["lines"][-1]["is_final"]
                charts += kind in ("matrix", "picture", "chart", "stage")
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


def test_presets_are_queued_in_one_click_and_unlike_runs_are_not_ranked_together(visit, toy):
    Workspace.owners().add_data(toy)
    app = run(labelled(visit("compare").button, "Train them all").click())
    until(lambda: all(each.is_over for each in Workspace.owners().runs()))
    own, builtin = (table.value for table in run(app).dataframe)
    assert (sorted(own["model"]), builtin["run"].tolist()) == (
        ["linear", "mlp", "rnn"],
        ["built-in"],
    )


def test_every_page_and_file_follows_the_evenness_slider(visit, book):
    stored_run(book, "linear")
    app = visit("evaluate", evenness=True)
    before = labelled(app.metric, "Balanced accuracy").value
    app.session_state["evenness"] = True
    app = run(app.select_slider[0].set_value(1.0))
    after, accuracy = (
        labelled(app.metric, name).value for name in ("Balanced accuracy", "Accuracy")
    )
    used = visit("predict").session_state["session"].run
    assert (used.name, Classifier.from_bytes(used.model_file()).trained.evenness) == (
        "linear 1, 100% even",
        1,
    )
    assert f"{visit('compare').dataframe[0].value['accuracy'][0]:.1f}%" == accuracy
    app = run(labelled(app.button, "Save as a new model").click())
    assert before < after == labelled(app.metric, "Balanced accuracy").value
    assert [each.model().evenness for each in app.session_state["session"].own_runs] == [1, 0]


def test_a_damaged_model_spoils_only_its_own_pages(visit, toy):
    stored_run(toy, "linear")
    (stored_run(toy).folder / "model.nameclf").write_bytes(b"")
    assert "is empty" in visit("predict").error[0].value
    assert visit("compare").dataframe[0].value["run"].sort_values().tolist() == [
        "linear 1",
        "mlp 2",
    ]
    assert labelled(visit("compare", compare_tab="Rename, delete, download").button, "Delete mlp 2")


def own_elements(app):
    return [each for each in app.get("bidi_component") if each.key != "poller"]


def test_the_map_is_only_for_places(visit):
    assert own_elements(visit("predict", name="Zubarov"))
    stored_run(load_dataset(made_up_names(20, endings={"short": ("ov",), "long": ("ovsky",)})))
    assert not own_elements(visit("predict", name="Zubarov"))


def checked(visit):
    """The label check's tab, once its list is there."""
    app = visit("errors", errors_tab="Label check")
    run(next(button for button in app.button if button.label.startswith("Check all")).click())
    until(lambda: Workspace.owners().checks()[0].is_over)
    return visit("errors", errors_tab="Label check")  # as after a reload


def listed(app):
    (rows,) = (json.loads(each.proto.json) for each in own_elements(app))
    return [dict(zip(rows["columns"], cells, strict=True)) for cells in rows["cells"]]


def test_the_label_check_changes_all_copies_of_a_row_and_leaves_test_rows(visit):
    wrong = [("Zubarmoto", "Russian", split) for split in ["train"] * 3 + ["test"] * 2]
    frame = made_up_names().assign(split="train")
    stored_run(
        load_dataset(pd.concat([frame, pd.DataFrame(wrong, columns=frame.columns)])), "linear"
    )
    app = checked(visit)
    assert [(row["copies"], row["split"]) for row in listed(app) if row["text"] == "Zubarmoto"] == [
        ("3", "training")
    ]
    run(labelled(app.number_input, "How many to change").set_value(0))
    assert "change no row" in run(labelled(app.button, "Drop 0 rows").click()).toast[0].value
    run(labelled(app.number_input, "How many to change").set_value(1))
    run(labelled(app.button, "Relabel 3 rows as suggested").click())
    rows = app.session_state["session"].data.load().rows
    assert rows["label"][rows["text"] == "Zubarmoto"].tolist() == ["Japanese"] * 3 + ["Russian"] * 2
    run(labelled(app.toggle, "Include test rows").set_value(True))
    assert [(row["copies"], row["split"]) for row in listed(app) if row["text"] == "Zubarmoto"] == [
        ("2", "test")
    ]


def test_after_a_merge_the_label_check_does_not_bring_the_class_back(visit):
    wrong = pd.DataFrame(
        [("Zubarmoto", "Russian"), ("Tanarini", "Russian")], columns=["surname", "nationality"]
    )
    made = stored_run(
        load_dataset(pd.concat([made_up_names(), wrong]).assign(split="train")), "linear"
    )
    assert {row["suggested"] for row in listed(checked(visit))} == {"Japanese", "Italian"}
    versions.edit(
        Workspace.owners(), made.data, lambda data: edits.merge_classes(data, ["Japanese"], "Asian")
    )
    app = visit("errors", errors_tab="Label check")
    assert {row["suggested"] for row in listed(app)} == {"Italian"}
    assert labelled(app.button, "Check the edited data afresh")


def test_data_and_errors_share_one_history_that_outlasts_a_switch(visit, toy):
    Workspace.owners().add_data(load_dataset("sentences"))
    stored_run(toy, "linear")

    def merge(label):
        app = visit("errors", errors_tab="Merge classes")
        labelled(app.multiselect, "Classes to merge or remove").set_value([label])
        run(labelled(app.text_input, "Merge into").set_value(f"New {label}"))
        return run(labelled(app.button, "Merge").click())

    on_errors = merge("Russian")
    run(labelled(visit("data").button, "Undo").click())
    run(labelled(on_errors.button, "Undo").click())  # from a screen that is out of date
    app = merge("Italian")
    app.session_state["choices"].data = Workspace.owners().datasets()[-1].id
    assert run(app).session_state["session"].data.title == "sentences"
    run(labelled(app.button, "Retrain").click())
    assert set(Workspace.owners().runs()[0].data.load().class_counts) == {
        "Russian",
        "New Italian",
        "Japanese",
    }


def test_a_second_sheet_joins_the_first_and_a_corrected_reading_replaces_it(visit):
    book = workbook(
        people=[("name", "label", "city"), ("Kim", "a", "Seoul"), ("Ito", "b", "Nara")],
        more=[("name", "label"), ("Lee", "a"), ("Abe", "b"), ("Roy", "b")],
    )
    app = run(
        visit("data").file_uploader[0].set_value([(book.name, book.content, "application/zip")])
    )
    for label, choice in [("Sheet", "people"), ("Label column", "city"), ("Sheet", "more")]:
        app = run(labelled(app.selectbox, label).set_value(choice))
    assert [(each.title, each.load().labels) for each in Workspace.owners().datasets()] == [
        ("data.xlsx, more", ["a", "b", "b"]),
        ("data.xlsx, people", ["Seoul", "Nara"]),
    ]


def test_a_run_that_learned_nothing_gets_no_tick_and_is_not_made_current(visit):
    frame = made_up_names(600, endings={"a": ("ov",), "b": ("ov",)})
    made = stored_run(load_dataset(frame), "linear")
    Workspace.owners().remember(pending=made.id)
    app = visit("train")
    assert "no better than always giving the commonest class" in app.warning[0].value
    assert not any("check_circle" in text.value for text in app.markdown)
    assert app.session_state["session"].run.name == "built-in"
    assert run(labelled(app.button, "Use it anyway").click()).session_state["session"].run == made


def test_the_presenter_picks_the_rooms_network(visit, monkeypatch):
    links = {"http://192.0.2.7:80": "Wi-Fi", "http://10.8.0.2:80": "utun3"}
    monkeypatch.setattr(session.access, "ROOM", session.access.Room(True, links=lambda: links))
    monkeypatch.setattr(session.access, "sees_as_owner", lambda cookies: True)
    app = visit("predict", present=True)
    box = labelled(app.selectbox, "The room's network")
    assert (box.options, app.code[0].value) == (
        ["192.0.2.7 (Wi-Fi)", "10.8.0.2 (utun3)"],
        "http://192.0.2.7:80",
    )
    app.session_state["present"] = True
    assert run(box.select_index(1)).code[0].value == "http://10.8.0.2:80"


def test_a_session_holds_none_of_what_it_uploaded(visit, tmp_path):
    made_up_names(20_000).to_csv(tmp_path / "large.csv", index=False)
    app = run(upload(visit("data"), tmp_path / "large.csv"))
    assert labelled(app.metric, "Rows").value == "60,000"
    assert (
        cache.size_of({key: app.session_state[key] for key in app.session_state}, set()) < 200_000
    )


def test_the_header_and_the_encoding_are_shown_and_can_be_changed(visit):
    content = "Survey,2024\nname,label\nIto,a\nKöhler,b\nJäger,b\n".encode("cp1252")
    app = run(visit("data").file_uploader[0].set_value([("a.csv", content, "text/csv")]))
    assert labelled(app.selectbox, "Header").value == 2
    run(labelled(app.selectbox, "Encoding").set_value("utf-8"))
    assert literal("utf-8") in app.error[0].value.lower()
    run(labelled(app.selectbox, "Encoding").set_value("cp1252"))
    run(labelled(app.selectbox, "Header").set_value(3))
    assert app.session_state["session"].data.load().texts == ["Köhler", "Jäger"]


def test_codes_that_fit_languages_and_countries_are_asked_about(visit):
    app = visit("evaluate", evaluate_tab="Another file")
    content = b"surname,label\nLindqvist,sv\nHaddad,ar\nWeber,de\n"
    assert (
        "languages or for countries"
        in run(app.file_uploader[0].set_value([("a.csv", content, "text/csv")])).info[0].value
    )
    run(app.radio[0].set_value("languages"))
    assert [labelled(app.selectbox, f"{code} (1)").value for code in ("sv", "ar")] == [
        "Swedish",
        "Arabic",
    ]


def test_only_the_owner_is_offered_the_sentence_model(visit, monkeypatch):
    workspace = Workspace.owners()
    workspace.remember(data=workspace.add_data(load_dataset("sentences")).id)
    app = run(labelled(visit("train").toggle, "Start from a sentence model").set_value(True))
    assert labelled(app.button, "Download the sentence model (91 MB)")
    app = run(labelled(app.button, "Train").click())
    assert workspace.runs() == []
    limited = Workspace(workspace.root, session.access.VISITOR_LIMITS)
    monkeypatch.setattr(session.access, "visitors", lambda secret: limited)
    assert "only its owner" in visit("train").error[0].value
