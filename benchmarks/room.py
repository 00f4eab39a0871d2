"""Twenty visitors type names: while two of them train, and while all follow the presenter."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import quantiles
from typing import Any

from benchmarks.harness import BOOK, Row, race
from benchmarks.pages import DRAWN, NAMES, bare_server, chromium
from nameclf.home import home
from tests.browsing import APP, SHARE, Server, person

VISITORS, TRAINERS = 20, 2
PAUSE = 8  # seconds between one visitor's names

# Runs in each visitor's page, so that all type at once. Each types names that are theirs alone.
_TYPIST = """([names, start, pause]) => {
    const sleep = seconds => new Promise(wake => setTimeout(wake, 1000 * seconds));
    const set = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set;
    window.typing = (async () => {
        const times = [], seen = new Set();
        for (const [turn, name] of names.entries()) {
            await sleep(start + turn * pause - Date.now() / 1000);
            const box = document.querySelector('input[aria-label="Type a name"]'), began = performance.now();
            box.focus();
            set.call(box, name);
            box.dispatchEvent(new Event('input', {bubbles: true}));
            let shown;
            while (shown !== name && performance.now() - began < 60000) {
                await sleep(0.01);
                seen.add(shown = document.querySelector('.evidence')?.textContent ?? '');
            }
            times.push((performance.now() - began) / 1000);
        }
        const errors = document.querySelectorAll('[data-testid=stException], [data-testid=stAlertContentError]');
        return {times, errors: errors.length, crossed: [...seen].filter(name => name && !names.includes(name))};
    })();
}"""


def _typing(browser: Any, server: Any, trainers: int) -> tuple[float, int]:
    """The 95th percentile answer, and the number of errors and of answers that went astray."""
    with server, ExitStack() as stack:
        tabs = [stack.enter_context(person(browser, server, height=800)) for _ in range(VISITORS)]
        for tab in tabs:
            tab.page.goto(server.url)
            tab.page.locator(DRAWN).first.wait_for()
        for tab in tabs[:trainers]:
            tab.go("Train").recipe("Textbook RNN")  # which never stops early
            tab.fill("Epochs", 1000).button("Train").click()
            tab.sees("textbook-rnn 1: ")
            tab.page.get_by_test_id("stTopNavLink").filter(has_text="Predict").click()
            tab.page.get_by_label("Type a name", exact=True).wait_for()
        start = time.time() + 4
        for number, tab in enumerate(tabs):
            names = [name + chr(ord("a") + number) for name in NAMES[:6]]
            tab.page.evaluate(_TYPIST, [names, start + number * PAUSE / VISITORS, PAUSE])
        reports = [tab.page.evaluate("window.typing") for tab in tabs]
        for number, tab in enumerate(tabs if trainers else ()):
            assert ("Training," in tab.text()) == (number < trainers), (
                "a run ended early, or showed elsewhere"
            )
        faults = sum(r["errors"] + len(r["crossed"]) for r in reports) + server.log().count(
            "Traceback"
        )
    return quantiles([seconds for report in reports for seconds in report["times"]], n=20)[
        -1
    ], faults


# As _TYPIST, for a name that is watched on the stage: until the run in progress has ranked it.
_WATCHER = """([names, start, pause]) => {
    const sleep = seconds => new Promise(wake => setTimeout(wake, 1000 * seconds));
    window.typing = (async () => {
        const times = [];
        for (const [turn, name] of names.entries()) {
            await sleep(start + turn * pause - Date.now() / 1000);
            const box = document.querySelector('.stage [type=text]'), began = performance.now();
            box.value = name;
            box.form.requestSubmit();
            const ranked = () => document.querySelector(`.names [role=listitem]:has(b[title="${name}"]) .leader`);
            while (!ranked() && performance.now() - began < 60000) await sleep(0.01);
            times.push((performance.now() - began) / 1000);
        }
        return {times};
    })();
}"""


def _following(browser: Any) -> float:
    """The 95th percentile answer.

    Phones have processors of their own, and twenty that animate and plot would swamp these cores.
    So they have reduced motion, and the height that a keyboard leaves, which hides the curves.
    """
    with Server(home(), (*APP, *SHARE)) as server, ExitStack() as stack:
        owner = stack.enter_context(person(browser, server, height=800))
        owner.open("data", owner=True).upload(BOOK).sees("10,980").go("Train").click("Present")
        owner.page.get_by_text("Let the room take part").click()
        owner.settle().page.keyboard.press("Escape")
        tabs = [
            stack.enter_context(person(browser, server, 390, 480, reduced_motion="reduce"))
            for _ in range(VISITORS)
        ]
        for tab in tabs:
            tab.open("train")
        owner.recipe("Textbook RNN").fill("Epochs", 1000).button("Train").click()
        for tab in tabs:
            tab.page.locator(".stage .leader").first.wait_for()
        start = time.time() + 4
        for number, tab in enumerate(tabs):
            names = [name + chr(ord("a") + number) for name in NAMES[:6]]
            tab.page.evaluate(_WATCHER, [names, start + number * PAUSE / VISITORS, PAUSE])
        times = [each for tab in tabs for each in tab.page.evaluate("window.typing")["times"]]
        assert "Training textbook-rnn" in owner.text(), "the run ended early"
    return quantiles(times, n=20)[-1]


def room() -> Iterator[Row]:
    with chromium() as browser:
        bare, _ = _typing(browser, bare_server(), 0)
        ours, faults = _typing(browser, Server(home(), (*APP, *SHARE)), TRAINERS)
        following = _following(browser)
    yield race(
        f"{VISITORS} followers watching names: 95th percentile", following, "bare page", bare, 2
    )
    yield race(
        f"{VISITORS} visitors typing, {TRAINERS} training: 95th percentile",
        ours,
        "bare page",
        bare,
        3,
    )
    yield Row("Errors and crossed answers in that room", str(faults), targets={"none": not faults})
