"""Another model's predictions, and ours on other rows, on the pages."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nameclf.workspace.store import Workspace
from tests.helpers import command, made_up_names
from tests.ui.test_pages import TABS, labelled, run, visit  # noqa: F401


@pytest.mark.parametrize("file", ["per-class.tsv", "with-score.csv", "labels-only.csv"])
def test_every_tab_opens_and_shows_no_number_that_the_file_lacks(file, shared, visit):  # noqa: F811
    app = visit("evaluate", evaluate_tab="Anyone's predictions")
    path = shared / f"inputs/reported/predictions-{file}"
    app.file_uploader[0].set_value((path.name, path.read_bytes(), "text/plain"))
    app.session_state["evaluate_tab"] = "Anyone's predictions"
    shown = {metric.label: metric.value for metric in run(app).metric}
    assert (shown["Accuracy"], "Accuracy, unseen" in shown) == ("66.7%", False)
    assert ("Top-3 accuracy" in shown, "Calibration error" in shown) == (
        "class" in file,
        "only" not in file,
    )
    for page, key in {**TABS, "train": None}.items():
        for tab in [tab.label for tab in visit(page).tabs] if key else [None]:
            opened = visit(page, name="Weber", filter=True, **({key: tab} if key else {}))
            assert [error.value for error in opened.error] == [], (page, tab)
    run(labelled(visit("evaluate").button, "Try ours on these rows").click())
    assert [each.name for each in Workspace.owners().runs()] == [
        f"built-in on {path.name}",
        path.stem,
    ]


@pytest.mark.parametrize("columns", [{"split": ["val", "test"] * 45}, {"nationality": "Italian"}])
def test_where_ours_cannot_train_the_builtin_model_answers(columns, visit, tmp_path):  # noqa: F811
    made_up_names(30).assign(pred="Italian", **columns).to_csv(tmp_path / "a.csv", index=False)
    command("evaluate", tmp_path / "a.csv", "--predictions", check=True)
    run(labelled(visit("evaluate").button, "Try ours on these rows").click())
    assert Workspace.owners().runs()[0].name == "built-in on a.csv"


def test_from_a_file_to_a_link_for_a_colleague(server, arrive, tmp_path):
    rows = made_up_names(60).assign(source=["web", "fax", "post"] * 60)
    guesses = rows["nationality"].where(rows["source"] != "fax", "Italian")
    rows.assign(first=guesses, sure=np.resize([0.9, 0.6], 180)).to_csv(
        tmp_path / "svm.csv", index=False
    )
    tab = (
        arrive(server, width=1280, height=720)
        .open("evaluate", owner=True)
        .tab("Anyone's predictions")
    )
    tab.upload(tmp_path / "svm.csv").sees("not clear which column holds the prediction")
    tab.select("Prediction", "first").sees("77.8%").select("Score", "sure").sees(
        "Calibration error"
    )
    assert len(Workspace.owners().runs()) == 1
    tab.cell("Russian", "Italian").click()
    tab.sees("Why is Russian called Italian?").click("Filter").select("Another column", "source")
    tab.select("Its value", "fax").sees("Only the 60 of 180 rows")
    tab.page.mouse.click(20, 400)
    tab.page.mouse.click(20, 450)
    assert sum(tab.settle().cells().values()) == 60
    saved = pd.read_csv(tab.download("Download these rows").path())
    assert (len(saved), set(saved["source"]), set(saved["label"])) == (20, {"fax"}, {"Russian"})
    tab.click_first_row().sees("It was answered: Italian 90%").page.wait_for_url(
        re.compile(r"row=\d")
    )
    link, name = tab.page.url, tab.page.get_by_role("dialog").locator("h3").inner_text()

    server.__exit__()
    server.start()
    again = arrive(server).open(owner=True).select("Current model", "Model: built-in")
    again.page.goto(link)
    expect(again.page.get_by_role("dialog").locator("h3")).to_have_text(name)
    again.page.keyboard.press("Escape")
    again.sees("Only the 60 of 180 rows").sees("Why is Russian called Italian?").click("Clear")
    again.tab("Weak slices").sees("source is “fax”").page.wait_for_url(re.compile("slice=source"))
    again.go("Evaluate").button("Try ours on these rows").dblclick()
    again.sees("180 rows matched by text").sees(re.compile(r"mlp \d is ahead by 2\d"))
    assert len(Workspace.owners().runs()) == 2


def test_the_builtin_model_on_ones_own_list_opens_in_errors(server, arrive, tmp_path):
    (tmp_path / "staff.csv").write_text(
        "name,country\nKenji Sato,JP\nAnna Rossi,IT\nOla Nowak,IT\nZed,XX\n"
    )
    tab = arrive(server).open("evaluate").tab("Another file").upload(tmp_path / "staff.csv")
    tab.sees("On 3 rows of that file").click("Open it in Errors").sees(
        "Why is Italian called Polish?"
    )
    tab.click_first_row().sees("label in the file: IT").sees("The smallest change")
    tab.page.keyboard.press("Escape")
    assert tab.settle().go("Predict").options("Current model") == ["Model: built-in"]


def test_a_matrix_of_173_classes_opens_by_group(server, arrive, tmp_path):
    rows = made_up_names(12, endings={f"kind {n}": (f"x{n}",) for n in range(173)})
    rows.assign(pred=np.roll(rows["nationality"], 3)).to_csv(tmp_path / "many.csv", index=False)
    command("evaluate", tmp_path / "many.csv", "--predictions", check=True)
    tab = arrive(server).open("errors", owner=True).sees("173 classes in groups")
    groups = tab.cells()
    assert (sum(groups.values()), len({true for true, _ in groups}) <= 20) == (173 * 12, True)
    tab.click_cell(*next(pair for pair in groups if pair[0] != pair[1])).sees("All groups")
    true, called = next(pair for pair in tab.cells() if pair[0] != pair[1])
    tab.click_cell(true, called).sees(f"Why is {true} called {called}?")
    tab.page.wait_for_url(re.compile(f"cell={true.replace(' ', '.')}&"))
    tab.page.reload()
    tab.sees("All groups").sees(f"Why is {true} called {called}?")
