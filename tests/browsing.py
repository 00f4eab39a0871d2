"""A real server on loopback, and a real browser. The benchmarks use these too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect

from tests.helpers import until

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
LAUNCH = {
    "executable_path": CHROMIUM,
    "args": [
        "--disable-background-networking",
        "--disable-gpu",
        "--host-resolver-rules=MAP *.test 127.0.0.1",
        "--no-proxy-server",
    ],
}
HEADINGS = {
    "": "Where is this name from?",
    "data": "What am I training on?",
    "train": "Is it learning?",
    "evaluate": "How good is it?",
    "errors": "Where is it wrong, and why?",
    "compare": "Which model should I use?",
}
APP = (sys.executable, "-m", "nameclf", "app", "--no-browser")
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true")
SHARE = ("--share", "--address", "127.0.0.1")
PATIENCE = int(os.environ.get("PATIENCE", 90)) * 1000  # milliseconds
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, home, command=APP, port_option="--port", cwd=None, **variables):
        self.port, self.variables = free_port(), variables
        self.home, self.url = Path(home), f"http://127.0.0.1:{self.port}"
        self.command, self.cwd = (
            [*map(str, command), port_option, str(self.port)],
            cwd or Path(__file__).parents[1],
        )
        self.output = tempfile.TemporaryFile("w+")  # noqa: SIM115

    def start(self):
        environment = os.environ | {"NAMECLF_HOME": str(self.home)} | self.variables
        self.process = subprocess.Popen(
            self.command, env=environment, cwd=self.cwd, stdout=self.output, stderr=self.output
        )
        while True:
            assert self.process.poll() is None, self.log()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)

    def log(self):
        self.output.seek(0)
        return self.output.read()

    @property
    def token(self):
        until((self.home / "token").exists)
        return (self.home / "token").read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()


class Tab:
    """One person's browser."""

    def __init__(self, page: Page, server):
        self.page, self.server = page, server
        self.requests = []
        window = getattr(page, "page", page)  # of a frame
        window.set_default_timeout(PATIENCE)
        window.on("request", lambda request: self.requests.append(request.url))

    def open(self, path="", owner=False):
        self.page.goto(
            f"{self.server.url}/{path}" + (f"?token={self.server.token}" if owner else "")
        )
        return self.ready()

    def ready(self):
        self.page.get_by_role("button", name="workspace").wait_for()
        return self.settle()

    def settle(self):
        """Until no script has run for a moment: a click may start one only after a delay."""
        self.page.evaluate("window.lastBusy = performance.now()")
        self.page.wait_for_function(
            """() => {
                const app = document.querySelector('[data-testid=stApp]');
                if (app?.dataset.testScriptState !== 'notRunning') window.lastBusy = performance.now();
                return performance.now() - window.lastBusy > 200;
            }"""
        )
        return self

    def poll(self):
        """The next answer to the page's question whether its pulse is due."""
        return self.page.wait_for_event("response", lambda got: "pulse-due" in got.url).json()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.page.wait_for_url(
            lambda url: (
                url.partition("?")[0].rpartition("/")[2] == title.lower().replace("predict", "")
            )
        )
        return self.settle()

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        return self.settle()

    def button(self, name):
        """Without regard to the icon, whose name is part of the button's."""
        return (
            self.page.locator("button, summary")
            .filter(has=self.page.get_by_text(name, exact=True))
            .filter(visible=True)
        )

    def click(self, name):
        self.button(name).first.click()
        return self.settle()

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def options(self, label):
        self.page.get_by_role("combobox", name=label, exact=True).click()
        self.page.get_by_role("option").first.wait_for()
        options = self.page.get_by_role("option").all_inner_texts()
        self.page.keyboard.press("Escape")
        return options

    def fill(self, label, value):
        box = self.page.get_by_label(label, exact=True)
        box.fill(str(value))
        box.press("Enter")
        return self.settle()

    def upload(self, path):
        self.page.locator("input[type=file]").first.set_input_files(path)
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).first.click()
        return started.value

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        return self

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def train(self, name):
        self.button("Train").click()
        expect(self.page.get_by_role("combobox", name="Current model")).to_have_value(
            f"Model: {name}"
        )
        return self.settle()

    def traces(self, container):
        """What the first chart in a keyed container really draws."""
        plot = self.page.locator(f"[class*='st-key-{container}'] .js-plotly-plot").first
        read = "plot => plot._fullData?.map(t => ({name: t.name, points: t.x?.length, hover: t.hovertext}))"
        return until(lambda: plot.evaluate(read))  # a live chart may be between two drawings

    def recipe(self, title):
        return self.select("Model", "Textbook recipes").select("Recipe", title)

    def watch(self, name):
        self.fill("Watch a name", name)
        return self.watched(name)

    def watched(self, name):
        """That name's row on the stage."""
        return self.page.locator(".names [role=listitem]").filter(
            has=self.page.get_by_text(name, exact=True)
        )

    def cells(self):
        """The confusion matrix as it is drawn: (true, predicted) to the number of rows."""
        boxes = self.page.locator(".matrix rect")
        boxes.first.wait_for()
        tips = boxes.evaluate_all("boxes => boxes.map(box => box.dataset.tip)")
        found = (re.match(r"(.*), called (.*): ([\d,]+) of its", tip).groups() for tip in tips)
        return {(true, called): int(rows.replace(",", "")) for true, called, rows in found}

    def cell(self, true, predicted):
        return self.page.locator(".matrix rect").nth(list(self.cells()).index((true, predicted)))

    def click_cell(self, true, predicted):
        self.cell(true, predicted).click()
        return self.settle()

    def click_first_row(self):
        self.page.locator(".rows tbody tr").first.click()
        return self.settle()


@contextmanager
def person(browser, server, width=1360, height=1300, **options):
    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        yield Tab(context.new_page(), server)
