"""Watching a run, alone and with a room, in a real browser."""

import re
import time

from playwright.sync_api import expect

from nameclf.workspace import film
from nameclf.workspace.store import Workspace
from tests.browsing import APP, SHARE, Server
from tests.helpers import stored_run, until

IN_VIEW = "each => { const box = each.getBoundingClientRect(); return box.height > 20 && box.bottom <= innerHeight; }"


def look(tab):
    """The curves' points, the matrix and the names."""
    tips = tab.page.locator(".stage rect[data-tip]").evaluate_all(
        "all => all.map(each => each.dataset.tip)"
    )
    return tab.traces("monitor")[0]["points"], tips, tab.page.locator(".stage .names").inner_text()


def test_a_run_is_stepped_asked_replayed_scrubbed_and_continued(server, arrive, book):
    Workspace.owners().add_data(book)
    tab = arrive(server, width=1280, height=720).open("train", owner=True)
    assert tab.options("Model")[:2] + tab.options("Model")[-1:] == [
        "MLP",
        "RNN",
        "Textbook recipes",
    ]
    tab.select("Pace", "Step by step").button("Train").dblclick()
    tab.sees("mlp 1 is paused").sees("Step 0, epoch 0")
    held = time.monotonic()
    for part in (
        tab.button("Train"),
        *map(tab.page.locator, (".curves", ".confusion", ".watched")),
    ):
        assert part.evaluate(IN_VIEW)
    at_first = until(lambda: len(look(tab)[1]) == 18 * 18 and look(tab))
    tab.button("Step").click()
    tab.sees(re.compile("tep 1, epoch")).button("Step").click()
    tab.sees(re.compile("tep 2, epoch")).sees("Just learned")
    expect(tab.watch("Hiro <i>Kurosawa")).to_contain_text("%")
    tab.page.reload()
    tab.sees(re.compile("tep 2, epoch")).button("Resume").click()
    resumed = time.monotonic()
    tab.sees(re.compile(r"mlp 1 trained on surnames_with_splits.csv in [\d.]+ s"))
    since, pause = time.monotonic() - resumed, resumed - held
    assert Workspace.owners().runs()[0].result.seconds < since + pause / 2
    tab.sees("The finished model, with its start")

    slider = tab.page.get_by_label("Moment of training")
    slider.fill("0")
    tab.sees("Replay of mlp 1, paused. It really took").sees("Not watched at this point")
    until(lambda: look(tab)[:2] == at_first[:2])
    tab.button("Play").click()
    tab.sees(re.compile(r"epoch [1-9]")).button("Pause").click()
    paused = slider.input_value()
    tab.page.locator(".curves .nsewdrag").first.hover(position={"x": 8, "y": 20})
    tab.page.wait_for_timeout(700)
    assert slider.input_value() == paused
    tab.button("Play").evaluate("button => button.click()")  # so that the pointer stays
    until(lambda: int(slider.input_value()) > int(paused) + 1)
    expect(tab.page.locator(".curves .hoverlayer")).to_contain_text("validation")
    tab.page.get_by_role("button", name="Stop watching").click()
    expect(tab.page.locator(".names [role=listitem]")).to_have_count(4)

    tab.select("Pace", "Full speed").button("Train more").dblclick()
    tab.sees("mlp 2 trained further from mlp 1")
    assert (len(Workspace.owners().runs()), tab.traces("monitor")[-1]["name"]) == (2, "mlp 1")
    tab.select("Ghost", "No ghost")
    until(lambda: "mlp 1" not in [trace["name"] for trace in tab.traces("monitor")])

    true, called = next(pair for pair in tab.go("Evaluate").cells() if pair[0] != pair[1])
    tab.cell(true, called).click()
    tab.sees(f"Why is {true} called {called}?").sees("looking at test rows").settle()
    assert tab.page.locator(".matrix svg").evaluate(IN_VIEW)
    expect(tab.page.get_by_role("combobox", name="Current data set")).to_have_count(0)


def test_a_quick_run_goes_on_as_a_replay(server, arrive, book):
    Workspace.owners().add_data(book)
    tab = arrive(server).open("train", owner=True).select("Model", "Linear").fill("Epochs", 2)
    tab.page.get_by_text("Start from the built-in model").click()
    tab.settle().button("Train").click()
    tab.sees(re.compile(r"Replay of linear 1.*really took")).sees("The finished model")


def test_two_runs_at_once_are_both_shown(server, arrive, toy):
    Workspace.owners().add_data(toy)
    tab = arrive(server).open("train", owner=True).select("Pace", "Step by step")
    tab.button("Train").click()
    tab.sees("mlp 1 is paused").select("Model", "Linear").button("Train").click()
    tab.sees("linear 2 is paused").sees("mlp 1 is under way too")
    until(lambda: "mlp 1" in [trace["name"] for trace in tab.traces("monitor")])
    tab.click("Watch it").sees("mlp 1 is paused").click("Stop it").button("Stop").click()
    until(lambda: [run.state for run in Workspace.owners().runs()] == ["done", "done"])


def test_a_room_follows_and_sends_names(home, arrive, toy):
    private = stored_run(toy, "linear")
    with Server(home, (*APP, *SHARE)) as server:
        owner = arrive(server).open("train", owner=True).click("Present")
        ada = arrive(server, width=390, has_touch=True)
        ada.page.goto(f"{server.url}/?name=Rossini&model={private.id}")
        ada.sees("not shared with you").sees("Answered by the built-in model")
        owner.page.get_by_text("Let the room take part").click()
        owner.settle().sees("Scan to join").sees(re.compile("^Live$")).page.keyboard.press("Escape")
        ada.page.get_by_role("link", name="Follow the presenter").click()
        ada.sees("has not started a run yet")

        owner.select("Model", "MLP").select("Pace", "Step by step").button("Train").click()
        ada.sees("The presenter's mlp 2 is paused")
        assert ada.button("Stop").count() == 0
        expect(ada.watch("Ada Lovelacini")).to_contain_text("%")
        ada.fill("Your name", "Ada <b>Zubarini")
        ada.select("Its origin", "Italian").button("Send to the presenter").dblclick()
        ada.sees("Only the presenter can see it")
        owner.sees("1 waiting")
        assert not re.search("Lovelacini|Zubarini", owner.text())
        owner.page.get_by_text("Review the names").click()
        owner.click("Approve")
        expect(owner.watched("Ada <b>Zubarini")).to_contain_text("%")
        ada.sees("The room can see it")

        owner.button("Resume").click()
        owner.sees("mlp 2 is right on 1 of the room's 1 name")
        expect(ada.watched("Ada Lovelacini").locator(".leader")).to_contain_text("Italian")
        owner.select("Pace", "Full speed").click("Add them and retrain").sees(
            "It has trained on 1 of them"
        )
        newest = Workspace.owners().runs()[0]
        assert len(newest.data.load()) == len(toy) + 1
        assert film.read(newest)[-1]["is_final"]
        ada.sees(re.compile("he presenter's mlp 3")).click("Withdraw it")
        expect(owner.watched("Ada <b>Zubarini")).to_have_count(0)

        owner.go("Predict").fill("Type a name", "Rossini").page.wait_for_url(f"**model={newest.id}")
        ben = arrive(server)
        ben.page.goto(owner.page.url)
        ben.sees("Answered by the presenter's mlp 3").click("Inside the model").sees("Italian over")
    assert "Traceback" not in server.log()
