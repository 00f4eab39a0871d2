"""The app in a real browser, beside a bare Streamlit page with the same server settings."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.harness import BOOK, NANA, Row, apart, peak_megabytes, race, timed
from nameclf.home import folder, home
from tests.browsing import HEADINGS, LAUNCH, Server, person
from tests.helpers import command

BARE = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    Path(__file__).with_name("bare.py"),
    "--server.headless=true",
)
NAMES = (
    "Okafor",
    "Lindgren",
    "Petrova",
    "Takahashi",
    "Moreau",
    "Kowalski",
    "Haddad",
    "Novak",
    "Murphy",
)
DRAWN = ".main-svg, .st-key-atlas svg[viewBox], .matrix svg, .rows table"  # Plotly's, or our own

# From the event to the first frame after the script has ended and every chart has been drawn.
_STOPWATCH = """([event, selector, text, DRAWN]) => {
    window.roundTrip = new Promise((done, fail) => addEventListener(event, () => {
        setTimeout(() => fail(new Error(`${text} was not drawn within a minute`)), 60000);
        const start = performance.now();
        const look = () => {
            const idle = document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning';
            const shown = [...document.querySelectorAll(selector)].some(each => each.textContent.includes(text));
            const charts = [...document.querySelectorAll('.stPlotlyChart, .stBidiComponent:not(.st-key-poller *)')];
            const drawn = charts.length && charts.every(chart => chart.querySelector(DRAWN));
            if (idle && shown && drawn) done((performance.now() - start) / 1000); else requestAnimationFrame(look);
        };
        look();
    }, {once: true, capture: true}));
}"""


def bare_server() -> Any:
    return Server(home(), BARE, "--server.port")


@contextmanager
def chromium() -> Iterator[Any]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**LAUNCH)


def _round_trip(
    tab: Any, event: str, action: Callable[[], object], selector: str, text: str
) -> float:
    tab.page.evaluate(_STOPWATCH, [event, selector, text, DRAWN])
    action()
    seconds = tab.page.evaluate("window.roundTrip")
    tab.settle()
    return seconds


def _keystrokes(tab: Any) -> float:
    """Enter sends the text at once, so the wait for a pause in typing is in neither figure."""
    box, times = tab.page.get_by_label("Type a name", exact=True), []
    for name in NAMES:
        box.fill(name)
        times.append(
            _round_trip(
                tab, "keydown", partial(tab.page.keyboard.press, "Enter"), ".evidence", name
            )
        )
    return median(times)


def _switch(tab: Any, title: str, heading: str) -> float:
    link = tab.page.get_by_test_id("stTopNavLink").filter(has_text=title)
    return _round_trip(tab, "click", link.click, "h1", heading)


def _bare_times(browser: Any) -> tuple[float, float, float]:
    with bare_server() as server, person(browser, server) as tab:
        tab.page.goto(server.url)
        keystroke = _keystrokes(tab.sees("Point").settle())
        clicks = []
        for point in (0, 2) * 4:
            box = tab.page.locator(".point").nth(point).bounding_box()
            click = partial(tab.page.mouse.click, box["x"] + 3, box["y"] + 3)
            clicks.append(_round_trip(tab, "mouseup", click, "h3", f"Point {point}"))
        return (
            keystroke,
            median(clicks),
            median(_switch(tab, name, name) for name in ("Second", "First") * 4),
        )


def _cell_clicks(tab: Any) -> float:
    if "classes in groups" in tab.text():
        tab.select("Classes", "The 20 largest")
    cells = [(true, called) for true, called in tab.cells() if true != called][:9]
    return median(
        _round_trip(tab, "mouseup", tab.cell(*cell).click, "h3", "{} called {}?".format(*cell))
        for cell in cells
    )


def _seconds_in_python(model: str) -> float:
    from nameclf import Classifier, load_dataset
    from nameclf.analysis.scores import score

    data = load_dataset(BOOK)
    test = data.split("test")
    return median(
        timed(lambda: score(Classifier(model).fit(data).evaluate(test))) for _ in range(3)
    )


# From a click to the first frame of the new run, and to its result.
_WATCHING = """(name) => {
    window.watching = new Promise(done => addEventListener('click', () => {
        const start = performance.now(), text = selector => document.querySelector(selector)?.textContent ?? '';
        const painted = () => new Promise(requestAnimationFrame).then(() => (performance.now() - start) / 1000);
        let first;
        const watcher = new MutationObserver(() => {  // looking on every frame would slow the run
            if (text('.stage .status').includes(name) && text('.stage .moment')) first ??= painted();
            if (!text('.st-key-monitor .stMarkdown').includes(name)) return;
            watcher.disconnect();
            done(Promise.all([first, painted()]));
        });
        watcher.observe(document.body, {childList: true, characterData: true, subtree: true});
    }, {once: true, capture: true}));
}"""


def _training(tab: Any, round_trip: float) -> Iterator[Row]:
    from nameclf.workspace.store import Workspace

    for model in ("mlp", "rnn"):
        tab.go("Train").select("Model", model.upper()).page.wait_for_timeout(
            5000
        )  # the worker warms
        times = []
        for _ in range(3):
            tab.page.evaluate(_WATCHING, f"{model} {len(Workspace.owners().runs()) + 1}")
            tab.button("Train").click()
            times.append(tab.page.evaluate("window.watching"))
            tab.sees("The finished model").page.wait_for_timeout(2000)
        first, result = map(median, zip(*times, strict=True))
        python = apart(_seconds_in_python, model)
        yield race(
            f"Training `{model}` in the app, click to first frame",
            first,
            "bare page",
            round_trip,
            2,
        )
        yield race(
            f"Training `{model}` in the app, click to result", result, "from Python", python, 1.2
        )


def pages() -> Iterator[Row]:
    with chromium() as browser:
        for title, path in (("book", BOOK), ("NaNa", NANA)):
            command("train", path, check=True)
            (
                home() / "workspace" / "state.json"
            ).unlink()  # so that the app opens on the newest run
            keystroke, click, switch = _bare_times(browser)
            with Server(home()) as server, person(browser, server) as tab:
                tab.open(owner=True)
                order = [(path.title() or "Predict", heading) for path, heading in HEADINGS.items()]
                first, *later = (
                    [_switch(tab, *page) for page in order[1:] + order[:1]] for _ in range(4)
                )
                yield race(f"A keystroke, {title}", _keystrokes(tab), "bare page", keystroke, 2)
                yield race(
                    f"A cell click, {title}", _cell_clicks(tab.go("Errors")), "bare page", click, 2
                )
                by_page = [median(times) for times in zip(*later, strict=True)]
                yield race(
                    f"A page switch, {title}, median page", median(by_page), "bare page", switch, 2
                )
                slowest = order[(by_page.index(max(by_page)) + 1) % len(order)][0]
                yield race(
                    f"A page switch, {title}, slowest page ({slowest})",
                    max(by_page),
                    "bare page",
                    switch,
                    2,
                )
                yield Row(f"The first visit to a page, {title}, slowest", f"{max(first):.1f} s")
                if path == BOOK:
                    yield from _training(tab, keystroke)


def _predictions_file(rows: int, classes: int = 20) -> Path:
    """NaNa's names, with made-up labels and a made-up model that is right on about two in three."""
    import numpy as np
    import pandas as pd

    rng, labels = np.random.default_rng(0), [f"class {number}" for number in range(classes)]
    truth = rng.integers(classes, size=rows)
    odds = np.exp(rng.normal(size=(rows, classes)) + 2.3 * np.eye(classes)[truth])
    table = pd.DataFrame((odds / odds.sum(1, keepdims=True)).round(4), columns=labels)
    table.insert(0, "label", np.array(labels)[truth])
    table.insert(0, "name", pd.read_csv(NANA, nrows=rows)["name"])
    table.to_csv(path := folder() / f"predictions-{rows}.csv", index=False)
    return path


def _importing(path: Path) -> tuple[float, float]:
    """The seconds, and the megabytes that it adds."""
    from nameclf.analysis.predictions import Predictions
    from nameclf.data import read_table
    from nameclf.data.answer_columns import propose
    from nameclf.data.answers import read_answers
    from nameclf.workspace import answers, results
    from nameclf.workspace.store import Workspace

    before, start = peak_megabytes(), time.perf_counter()
    found = read_answers(table := read_table(path), propose(table))
    run = answers.keep(Workspace.owners(), found.data, Predictions.given(found), path.stem)
    results.kinds(run, "given")
    return time.perf_counter() - start, peak_megabytes() - before


def anyones() -> Iterator[Row]:
    import pandas as pd

    small, large = _predictions_file(100_000), _predictions_file(1_000_000)
    pandas, times = median(timed(partial(pd.read_csv, small)) for _ in range(3)), []
    with chromium() as browser:
        *_, switch = _bare_times(browser)
        with Server(home()) as server:
            for _ in range(3):
                with person(browser, server) as tab:  # a new visitor, so nothing is kept
                    tab.open("evaluate").tab("Anyone's predictions")
                    start = time.perf_counter()
                    tab.page.locator("input[type=file]").set_input_files(small)
                    tab.page.locator(".st-key-given-matrix rect").first.wait_for()
                    times.append(time.perf_counter() - start)
    title, peer = (
        "100,000 predictions in 20 classes, upload to matrix",
        "10 × `read_csv` and a bare page switch",
    )
    yield race(title, median(times), peer, 10 * pandas + switch, 1)
    growth = [
        more / less
        for less, more in zip(apart(_importing, small), apart(_importing, large), strict=True)
    ]
    yield Row(
        "Their growth to a million",
        "time ×{:.1f}, memory ×{:.1f}".format(*growth),
        targets={"linear": max(growth) <= 15},
    )


def _until_answer(browser: Any, server: Any, selector: str) -> float:
    with person(browser, server) as tab:
        start = time.perf_counter()
        with server:
            tab.page.goto(f"{server.url}/?name=Nakamura")
            tab.page.locator(selector).wait_for(state="attached")
            tab.page.locator(DRAWN).first.wait_for()
            return time.perf_counter() - start


def launch() -> Iterator[Row]:
    command("predict", "Nakamura", check=True)
    os.environ["BARE_IMPORTS"] = "torch sklearn pandas plotly.express"
    with chromium() as browser:
        rounds = [
            (
                _until_answer(browser, Server(home()), ".evidence"),
                _until_answer(browser, bare_server(), ".evidence"),
            )
            for _ in range(3)
        ]
    del os.environ["BARE_IMPORTS"]
    ours, bare = map(median, zip(*rounds, strict=True))
    yield race("Launch to first answer", ours, "bare page with the imports", bare, 1.2)
