"""A few hundred rows, in a real browser."""

import re

import pandas as pd
from playwright.sync_api import expect

from nameclf.workspace.store import Workspace
from tests.helpers import few_of_each


def test_a_small_upload_gets_a_start_honest_scores_and_a_learning_curve(
    server, arrive, book, tmp_path
):
    names, labels = few_of_each(book, 8, 0)
    pd.DataFrame({"name": names, "label": labels}).to_csv(tmp_path / "few.csv", index=False)
    tab = arrive(server).open("data", owner=True)
    tab.upload(tmp_path / "few.csv").sees("scored by cross-validation").go("Train").train("mlp 1")
    tab.sees(
        re.compile(r"of 144 cross-validated rows. Starting from the built-in model added \d\d")
    )
    assert "with the start" in [trace["name"] for trace in tab.traces("monitor")]
    tab.page.get_by_text("Start from the built-in model").click()
    tab.settle().sees("Changed: start").train("mlp 2")
    scratch, started = Workspace.owners().runs()
    assert (scratch.result.start, started.result.start.name) == (None, "builtin")

    tab.go("Evaluate").sees("On 144 cross-validated rows")
    cells = tab.cells()
    right = sum(rows for (true, called), rows in cells.items() if true == called)
    assert (sum(cells.values()), right / 144) == (144, scratch.result.scores.accuracy.value)
    tab.tab("More rows?").button("Draw the learning curve").dblclick()
    tab.sees("Training on ever more rows").page.reload()
    tab.sees("each of the last two doublings")
    assert len(Workspace.owners().checks()) == 1

    tab.go("Errors").click_first_row().sees("Held out, it was answered")
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.settle().tab("Label check").sees("Check all 144 labels")
