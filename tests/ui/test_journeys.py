"""Whole jobs, in a real browser."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from nameclf import Classifier
from nameclf.workspace.store import Workspace
from tests.browsing import HEADINGS, Server
from tests.helpers import classifier_of, made_up_names, until

# Frames, in two seconds, that show fewer than the two charts.
BLANK_FRAMES = """() => new Promise(done => {
    let blank = 0;
    const end = performance.now() + 2000, look = () => {
        const lines = [...document.querySelectorAll('.js-plotly-plot .scatterlayer')];
        const shown = lines.filter(each => each.children.length && each.checkVisibility({visibilityProperty: true}));
        blank += shown.length < 2;
        performance.now() < end ? requestAnimationFrame(look) : done(blank);
    };
    look();
})"""


def progress(tab):
    fraction = tab.page.locator(".stage progress").evaluate("bar => bar.value")
    return fraction, int(tab.page.get_by_label("Moment of training").input_value())


def has_grown(tab, since):
    return all(now > then for now, then in zip(progress(tab), since, strict=True))


def test_upload_train_evaluate_predict(server, arrive, shared):
    tab = arrive(server).open("data", owner=True)
    tab.upload(shared / "data/surnames_with_splits.csv").sees("10,980").go("Train")
    tab.button("Train").click()
    tab.sees(re.compile(r"is right on 8[5-8]\.\d% of 1,660 test rows"))

    tab.select("Model", "RNN").fill("Epochs", 100).click("More settings").tab("Training")
    tab.fill("Patience", 100).page.keyboard.press("Escape")
    tab.button("Train").click()
    tab.sees(re.compile(r"Training rnn 2: \d+%, about .* left"))
    before = progress(tab)
    until(lambda: has_grown(tab, before))
    assert tab.page.evaluate(BLANK_FRAMES) == 0
    before = progress(tab)
    tab.page.reload()
    tab.sees("Training rnn 2")
    until(lambda: has_grown(tab, before))
    tab.page.get_by_test_id("stTopNavLink").filter(has_text="Evaluate").click()
    tab.page.get_by_role("link", name=re.compile(r"Training, \d+%")).click()
    tab.sees(re.compile(r"step [\d,]+, epoch (\d\d|[3-9])"))
    tab.button("Stop").click()
    tab.sees("It was stopped in epoch").go("Evaluate")

    expect(tab.page.get_by_role("combobox", name="Current model")).to_have_value("Model: rnn 2")
    cells = tab.cells()
    right = sum(rows for (true, called), rows in cells.items() if true == called)
    assert sum(cells.values()) == 1660
    assert right > 0.7 * 1660
    tab.sees(f"{right / 1660:.1%}").go("Predict")

    tab.page.get_by_placeholder("Type a name").press_sequentially("Nakamura")
    expect(tab.page.locator(".evidence")).to_have_text("Nakamura")
    expect(tab.page.locator(".bars .label").first).to_have_text("Japanese")
    tab.page.reload()  # the link reopens the name
    expect(tab.page.locator(".answer")).to_contain_text("Japanese")
    tab.fill("Type a name", "12345").sees("There are no letters in it")
    assert "Nakamura" not in server.log()


@pytest.mark.parametrize("path", HEADINGS)
def test_each_page_opens_on_a_cold_server(path, server, arrive):
    tab = arrive(server).open(path)
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(HEADINGS[path])
    expect(tab.page.locator(".js-plotly-plot, svg[role=img][viewBox]").first).to_be_visible()
    expect(tab.page.get_by_test_id("stTopNavLink")).to_have_count(len(HEADINGS))
    expect(tab.page.get_by_test_id("stSidebar")).to_have_count(0)
    expect(tab.page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_a_fresh_install_answers_at_once(home, browser, arrive):
    with Server(home) as server:
        tab = arrive(server)
        tab.page.goto(f"{server.url}/?name=Kurosawa")
        expect(tab.page.locator(".answer")).to_contain_text("Japanese")
        tab.sees("Surname in the training data")
        painted = tab.page.locator(".st-key-atlas path[style*=fill]")
        expect(painted).to_have_id("JPN")
        expect(painted).to_have_text(re.compile(r"Japanese >?\d+%"))


def test_from_a_cell_to_its_cause_to_a_better_model(server, arrive, shared):
    tab = arrive(server).open("data", owner=True)
    tab.upload(shared / "data/surnames_with_splits.csv").sees("10,980").go("Train").train("mlp 1")
    tab.go("Errors").click_cell("Scottish", "English").sees("Why is Scottish called English?")
    tab.sees(re.compile(r"Training had 2,080 English rows to 52 Scottish"))
    tab.click_first_row().sees("The nearest training rows").sees(
        "Labelled Scottish, in the validation rows"
    )
    tab.click("Relabel").sees("Relabelled 1 row").button("Retrain").click()
    tab.sees(re.compile(r"Retraining fixed \d+ and broke \d+ validation rows"))

    after, before = Workspace.owners().runs()
    old, new = (run.data.load().rows["label"] for run in (before, after))
    assert (old[old != new].tolist(), new[old != new].tolist()) == (["Scottish"], ["English"])
    tab.go("Compare").tab("Head to head").sees("of 1,660 test rows").sees(
        re.compile("noise|equally often")
    )
    assert [trace["name"] for trace in tab.tab("Runs").traces("runs-accuracy")] == [
        "mlp 1",
        "mlp 2",
    ]

    tab.go("Errors").tab("Map")
    plot = tab.page.locator("[class*='st-key-landscape'] .js-plotly-plot")
    box = plot.bounding_box()
    corners = [
        (box["x"] + x * box["width"], box["y"] + y * box["height"])
        for x, y in ((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8))
    ]
    tab.page.mouse.move(*corners[0])
    tab.page.mouse.down()
    for corner in corners[1:]:
        tab.page.mouse.move(*corner, steps=4)
    tab.page.mouse.up()
    expect(
        tab.page.get_by_role("tabpanel", name="Map").locator(".rows tbody tr").first
    ).to_be_visible()


def test_files_out_and_in_again(server, arrive, toy_file, tmp_path, toy):
    tab = (
        arrive(server)
        .open("data", owner=True)
        .upload(toy_file)
        .sees("450")
        .go("Train")
        .train("mlp 1")
    )
    tab.download("Download the model").save_as(tmp_path / "mine.nameclf")
    tab.go("Evaluate").tab("Model file").upload(tmp_path / "mine.nameclf").sees("came as a file")
    opened, trained = Workspace.owners().runs()
    expected = classifier_of(trained).predict_proba(toy.texts)
    assert np.array_equal(classifier_of(opened).predict_proba(toy.texts), expected)
    assert np.array_equal(
        Classifier.load(tmp_path / "mine.nameclf").predict_proba(toy.texts), expected
    )

    (tmp_path / "other.csv").write_text("surname,country\nZubarov,RU\nRossini,Italy\nJensen,DK\n")
    tab.upload(tmp_path / "other.csv").sees('does not know "DK"').sees("On 2 rows of that file")

    (tmp_path / "names.csv").write_text("id,surname\n1,Zubarov\n2,\n3,Zubarov\n4,Rossíni\n")
    tab.go("Predict").tab("Many names").upload(tmp_path / "names.csv").sees(
        "4 rows, of which 1 got no answer"
    )
    answers = pd.read_csv(tab.download("Download the answers").path(), keep_default_na=False)
    assert answers["surname"].tolist() == ["Zubarov", "", "Zubarov", "Rossíni"]
    assert answers["prediction_1"].tolist() == ["Russian", "", "Russian", "Italian"]


def test_markup_stays_text_everywhere(server, arrive, shared, tmp_path):
    def check(tab):
        main = tab.page.get_by_test_id("stMain")
        assert main.locator("img, i, .katex, em").count() == 0
        assert (
            main.locator("strong, b, tspan[style]")
            .filter(has_text=re.compile("^(bold|x|Koch)$"))
            .count()
            == 0
        )
        assert main.get_by_test_id("stAlertContentError").count() == 0

    frame = pd.read_csv(shared / "inputs/markup.csv")
    copies = [
        frame.assign(surname=frame["surname"] + letter) for letter in ("", *"abcdefghijklmnopq")
    ]
    file = tmp_path / "![x](pixel.png) <i>x.csv"
    pd.concat(copies).assign(note="=cmd").to_csv(file, index=False)
    tab = (
        arrive(server)
        .open("data", owner=True)
        .upload(file)
        .sees("![x](pixel.png) <i>x.csv")
        .go("Train")
        .train("mlp 1")
    )
    for page in ("Data", "Evaluate", "Errors", "Compare"):
        for name in tab.go(page).page.get_by_role("tab").all_inner_texts():
            check(tab.tab(name.strip()))
    tab.go("Evaluate").tab("Confusion matrix")
    ticks = set(tab.page.locator(".matrix .names text[y]").all_text_contents())
    assert ticks == set(frame["nationality"])
    report = tab.tab("Model file").download("Download the report")
    report.save_as(tmp_path / "report.html")
    saved = tab.go("Data").tab("Rows").download("Download this version")
    assert re.fullmatch(r"[\w-]+\.csv", saved.suggested_filename)
    assert not pd.read_csv(saved.path(), dtype=str).stack().str.match("[=@]").any()
    check(
        tab.go("Predict")
        .fill("Type a name", "![a](pixel.png)")
        .click("Look closer")
        .sees("<i>x</i>")
    )
    assert not [url for url in tab.requests if "pixel.png" in url.partition("?")[0]]

    page, requests = tab.page.context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    assert ticks <= set(page.locator("td").all_inner_texts()) & set(
        page.locator(".names text[y]").all_text_contents()
    )
    assert (
        [url for url in requests if not url.startswith("data:")],
        page.locator("i, img").count(),
    ) == ([page.url], 0)


def test_a_row_opens_by_keyboard_and_by_touch(server, arrive):
    tab = arrive(server).open("errors").tab("Kinds of error")
    buttons = tab.page.locator(".rows button")
    tab.page.locator(".rows").hover()
    tab.page.mouse.wheel(0, 5000)
    expect(buttons.nth(30)).to_be_attached()  # more rows come as the list scrolls
    buttons.first.focus()
    tab.page.keyboard.press("ArrowDown")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".evidence")).to_have_text(buttons.nth(1).inner_text())

    phone = arrive(server, width=390, has_touch=True).open("errors")
    phone.cell("Nordic", "Nordic").tap()
    phone.sees("All groups").settle()
    true, called = next(pair for pair in phone.cells() if pair[0] != pair[1])
    phone.cell(true, called).tap()
    phone.sees(f"Why is {true} called {called}?").settle().page.locator(".rows button").first.tap()
    phone.sees(f"Labelled {true}")


def test_identical_rows_are_listed_once_and_dropped_together(server, arrive, tmp_path):
    wrong = [("Zubarmoto", "Russian", "val")] * 3
    frame = made_up_names().assign(split=["train", "train", "val"] * 150)
    pd.concat([frame, pd.DataFrame(wrong, columns=frame.columns)]).to_csv(
        tmp_path / "a.csv", index=False
    )
    tab = (
        arrive(server)
        .open("data")
        .upload(tmp_path / "a.csv")
        .sees("453")
        .go("Train")
        .train("mlp 1")
    )
    rows = tab.go("Errors").click_cell("Russian", "Japanese").page.locator(".rows tbody tr")
    expect(rows).to_have_text([re.compile("^Zubarmoto3Japanese")])
    tab.click_first_row().click("Drop these 3 rows").sees("Dropped 3 rows")
    expect(rows).to_have_text([re.compile("^Zubarmotodropped")])
