"""Several people, and a server that dies."""

import http.client
import re

import psutil
from playwright.sync_api import expect

from nameclf.workspace.store import Workspace
from tests.browsing import APP, SHARE, Server
from tests.helpers import until


def test_visitors_are_kept_apart_and_see_only_what_is_published(home, arrive, toy_file):
    with Server(home, (*APP, *SHARE)) as server:
        owner = arrive(server).open("data", owner=True).sees("Owner's workspace")
        assert "token" not in owner.page.url
        owner.upload(toy_file).sees("450").go("Train").train("mlp 1")
        owner.click("Present").sees(server.url)
        expect(owner.page.get_by_alt_text("QR code of the join link")).to_be_visible()
        owner.page.keyboard.press("Escape")

        ada = arrive(server).open("data").sees("Your private workspace")
        ada.click("English or Spanish").go("Train").select("Model", "Linear").train("linear 1")
        ben = arrive(server)
        ben.page.goto(f"{server.url}/compare?token=wrong")
        ben.ready().sees("Your private workspace")
        assert (ben.options("Current data set"), ben.options("Current model")) == (
            ["Data: world"],
            ["Model: built-in"],
        )
        assert owner.options("Current model") == ["Model: mlp 1", "Model: built-in"]

        owner.click("Present").page.get_by_text("Publish mlp 1").click()
        until(Workspace.owners().published)
        ben.open("compare").tab("Rename, delete, download")
        assert ben.options("Current model") == ["Model: mlp 1 (the presenter's)", "Model: built-in"]
        assert [
            ben.button(name).count() for name in ("Download the model", "Delete mlp 1", "Rename")
        ] == [1, 0, 0]

        ben.go("Errors").sees("Cross-validated rows")
        owner.page.get_by_text("Publish mlp 1").click()
        expect(ben.page.get_by_role("combobox", name="Current model")).to_have_value(
            "Model: built-in"
        )
        assert ben.settle().options("Current model") == ["Model: built-in"]

        server.__exit__()
        server.start()
        assert ada.open("data").options("Current data set") == ["Data: sentences", "Data: world"]
        ada.click("Your private workspace").sees("deleted 24 hours after your last visit")
        ada.page.get_by_text("I want to delete").click()
        ada.settle().click("Delete my data")
        assert ada.open("data").options("Current data set") == ["Data: world"]
        assert (list(home.glob("visitors/*/runs/*")), len(Workspace.owners().runs())) == (
            [],
            1,
        )
    assert "Traceback" not in server.log()


def test_a_killed_server_leaves_no_process_and_loses_no_finished_run(server, arrive, toy_file):
    tab = (
        arrive(server)
        .open("data", owner=True)
        .upload(toy_file)
        .sees("450")
        .go("Train")
        .train("mlp 1")
    )
    tab.recipe("Textbook RNN").fill("Epochs", 1000).button("Train").click()
    tab.sees(re.compile(r"Training textbook-rnn 2: \d+%, about"))
    workers = psutil.Process(server.process.pid).children(recursive=True)
    server.process.kill()
    server.process.wait()
    assert workers
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in workers), 20)

    server.start()
    tab.open("train").sees("textbook-rnn 2 has no model. It was interrupted")
    tab.go("Evaluate").sees("mlp 1, trained on toy.csv").go("Train").select("Model", "MLP").train(
        "mlp 3"
    )


def test_the_app_is_on_loopback_only_and_refuses_other_sites(server):
    listening = [
        c.laddr.ip
        for c in psutil.Process(server.process.pid).net_connections()
        if c.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]

    def answer(**headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        connection.request("GET", "/", headers={"Accept": "text/html", **headers})
        return connection.getresponse()

    assert "HttpOnly" in answer(Origin=server.url).getheader("set-cookie")
    # Another port of this machine is another site, and one that Streamlit would not look up.
    assert answer(Origin="http://localhost:1").status == 403
