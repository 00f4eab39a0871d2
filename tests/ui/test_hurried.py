"""Double clicks, Back, reload, two tabs, a dropped connection and a restart, in a real browser."""

import re

import openpyxl
import pandas as pd
from playwright.sync_api import expect

from nameclf import load_dataset
from nameclf.workspace import deleted
from nameclf.workspace.store import Workspace
from tests.browsing import Tab
from tests.helpers import made_up_names, stored_run, until


def double_click(tab, name, gap=300):
    """Slowly enough that the page has been redrawn before the second click."""
    button = tab.button(name).first
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for pause in (gap, 0):
        tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.page.wait_for_timeout(pause)
    tab.page.wait_for_timeout(300)
    return tab.settle()


def test_an_action_acts_once_on_what_it_names(server, arrive, toy):
    workspace = Workspace.owners()
    wrong = made_up_names(5, seed=1).assign(nationality="Russian")
    for data in (load_dataset(pd.concat([made_up_names(), wrong])), load_dataset("sentences")):
        workspace.add_data(data)
    tab = arrive(server).open("data", owner=True).tab("Versions")
    double_click(tab, "Delete sentences").sees("Deleted sentences")
    assert [each.title for each in workspace.datasets()] == ["table"]
    double_click(tab, "Bring it back")
    assert [each.title for each in workspace.datasets()] == ["sentences", "table"]

    tab.select("Current data set", "Data: table").go("Train").button("Train").dblclick()
    tab.sees("is right on").go("Errors").tab("Label check").click("Check all 465 labels")
    tab.sees("How many to change").page.reload()
    double_click(tab.ready().fill("How many to change", 2), "Drop 2 rows").sees("Dropped 2 rows")
    double_click(tab, "Retrain").sees("Retraining fixed")
    assert [(run.name, len(run.data.load())) for run in workspace.runs()] == [
        ("mlp 2", 463),
        ("mlp 1", 465),
    ]

    tab.go("Compare").tab("Rename, delete, download").select("Run", "mlp 1")
    tab.page.get_by_label("Name", exact=True).fill("first try")
    assert (
        tab.click("Rename").download("Download the model").suggested_filename == "first-try.nameclf"
    )
    double_click(tab, "Delete first try").sees("Deleted first try")
    assert [run.name for run in workspace.runs()] == ["mlp 2"]
    tab.click("Owner's workspace").click("Erase for good")
    assert deleted.deletions(workspace) == []

    other = Tab(tab.page.context.new_page(), server).open("data").sees("Dropped 2 rows")
    tab.open("data").tab("Edit").page.get_by_label("Add names, one per line", exact=True).fill(
        "Müller, German\nKoch"
    )
    tab.page.get_by_label("With the label", exact=True).press_sequentially("German")
    double_click(tab, "Add rows", gap=0).sees('Added 2 rows to "German"')
    assert workspace.datasets()[0].load().table()[["text", "label"]][-3:].to_numpy().tolist()[
        1:
    ] == [
        ["Müller", "German"],
        ["Koch", "German"],
    ]
    other.sees('Added 2 rows to "German"')
    assert len(workspace.datasets()[0].load()) == 465


def test_uploads_lists_and_answers_outlast_tabs_reloads_and_a_restart(
    server, arrive, toy, tmp_path
):
    stored_run(toy)
    (tmp_path / "other.csv").write_text(
        "surname,country\nZubarov,Russia\nTanimoto,Nippon\nИванов,Russia\n"
    )
    (tmp_path / "names.csv").write_text("id,surname\n00001,Zubarov\n2,Rossini\n3,=1+1\n")
    tab = (
        arrive(server)
        .open("evaluate", owner=True)
        .tab("Another file")
        .upload(tmp_path / "other.csv")
    )
    tab.select("Nippon (1)", "Japanese").sees("On 2 rows of that file").sees(
        "no answer: 1 more row"
    )
    tab.tab("Tokens").tab("Another file").sees("On 2 rows of that file")
    tab.go("Train").fill("Epochs", 7)
    tab.go("Predict").tab("Many names").upload(tmp_path / "names.csv").sees("3 rows, of which 1")
    held = tab.page.request.get(f"{server.url}/_stcore/metrics").text()
    assert not re.search(r"UploadedFileManager.*\} [1-9]", held)
    with tab.page.expect_download() as started:
        tab.button("xlsx").last.click()  # the first is the mix's
    sheet = openpyxl.load_workbook(started.value.path().open("rb")).active
    assert [sheet["A2"].value, sheet["B4"].value, sheet["B4"].data_type] == ["00001", "=1+1", "s"]
    tab.page.get_by_label("Paste a list").fill("Tanimoto\nBedurov")
    tab.tab("One name")  # without leaving the box first

    box, answer = tab.page.get_by_label("Type a name", exact=True), tab.page.locator(".evidence")
    tab.fill("Type a name", "Zubarov").open(
        "?name=Zubarov"
    )  # so that the last run is of the whole page
    server.__exit__()
    server.start()
    box.fill("Tanimoto")
    expect(answer).to_have_text("Tanimoto")

    tab.tab("Many names").sees(re.compile(r"^2 rows\.$")).click("The file").sees(
        "3 rows, of which 1"
    )
    expect(tab.page.get_by_label("Paste a list")).to_have_value("Tanimoto\nBedurov")
    expect(tab.go("Train").page.get_by_label("Epochs", exact=True)).to_have_value("7")
    tab.go("Evaluate").tab("Another file").page.reload()
    tab.sees("On 2 rows of that file")


def test_back_returns_to_each_name_and_a_dropped_connection_heals(server, arrive):
    tab, links = arrive(server), []
    tab.page.route_web_socket(
        re.compile("stream"), lambda link: links.append((link, link.connect_to_server()))
    )
    box, answer = (
        tab.open().page.get_by_label("Type a name", exact=True),
        tab.page.locator(".evidence"),
    )
    for name in ("Rossi", "Schmidt"):
        box.press("ControlOrMeta+a")
        box.press_sequentially(name, delay=60)
        expect(answer).to_have_text(name)
    tab.click("Hansen")
    expect(answer).to_have_text("Hansen")
    for name in ("Schmidt", "Rossi"):
        tab.page.go_back()
        expect(box).to_have_value(name)
        expect(answer).to_have_text(name)
    tab.go("Data").page.go_back()
    expect(box).to_have_value("Rossi")

    links[0][0].close()
    until(lambda: tab.page.wait_for_timeout(50) or len(links) > 1)
    box.fill("Okafor")
    expect(answer).to_have_text("Okafor")


def test_late_boxes_quick_downloads_and_other_tabs_change_nothing_unasked(server, arrive, toy):
    run, workspace = stored_run(toy), Workspace.owners()
    tab, sent = arrive(server), []
    tab.page.on("websocket", lambda link: link.on("framesent", lambda frame: sent.append(frame)))
    tab.open("data", owner=True).click("Paste rows")
    rows = tab.page.get_by_label("A name and its label on each line", exact=True)
    rows.fill("Kim,a\nIto,b")
    tab.click("Read them").sees("pasted text").page.keyboard.press("Escape")
    expect(
        tab.go("Train").go("Data").tab("Rows").click("Paste rows").page.locator("textarea")
    ).to_have_value("Kim,a\nIto,b")

    tab.open("?predict_tab=Many+names").page.get_by_label("Paste a list").fill("Zubarov")
    tab.page.keyboard.press("Tab")
    tab.sees("1 row.").page.get_by_label("Paste a list").fill("Rossini")
    assert pd.read_csv(tab.download("Download the answers").path())["name"].tolist() == ["Rossini"]

    tab.go("Errors").click_cell("Russian", "Russian").click_first_row()
    label = tab.page.get_by_label("New label", exact=True)
    label.fill("Danish")
    until(lambda: tab.poll() is False)
    before = len(sent)
    assert [tab.poll() for _ in range(3)] == [False] * 3
    assert 0 < before <= len(sent) <= before + 1  # an idle tab reruns only on the slow timer
    workspace.amend(run, name="renamed elsewhere")
    expect(tab.page.locator("[class*=st-key-current_run] input")).to_have_value(
        "Model: renamed elsewhere", timeout=15_000
    )  # sooner than the pulse's own timer
    tab.settle().click("Relabel").sees("Relabelled 1 row")
    expect(label).to_have_count(0)
    place = tab.button("Undo").bounding_box()["x"]
    assert tab.click("Undo").go("Data").sees("Undone: Relabelled").button("Undo").is_disabled()
    assert tab.button("Undo").bounding_box()["x"] == place
