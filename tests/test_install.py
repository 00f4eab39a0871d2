"""The product as a user gets it, on each Python that users have. `make wheel-check` runs this."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browsing import HEADINGS, Server
from tests.conftest import require
from tests.helpers import ROOT

pytestmark = pytest.mark.install


def call(*command, cwd):
    # Warnings are errors in our own code, not in pip or in a compiler's scripts.
    variables = os.environ | {"PYTHONWARNINGS": ""}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, env=variables
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["3.14", "3.15"])
def clone(request, tmp_path_factory):
    """A fresh clone, whose environment was left by an install that failed."""
    folder, name = tmp_path_factory.mktemp("clean"), f"python{request.param}"
    require(shutil.which(name), f"{name} is not on PATH")
    python = call(name, "-c", "import sys; print(sys.executable)", cwd=folder).strip()
    call("git", "clone", ROOT, "clone", cwd=folder)
    call(sys.executable, "-m", "venv", "--without-pip", "clone/.venv", cwd=folder)
    call("make", ".venv/run-ready", f"PYTHON={python}", cwd=folder / "clone")
    assert request.param in call(folder / "clone/.venv/bin/python", "--version", cwd=folder)
    yield folder / "clone"
    shutil.rmtree(folder)  # 6 GB


def test_make_run_leads_to_a_trained_model_and_an_answer(clone, arrive, home, toy_file):
    server = Server(home, cwd=clone)
    server.command = ["make", "run", f"OPTIONS=--no-browser --port {server.port}"]
    with server:
        tab = arrive(server).open("data", owner=True).upload(toy_file).sees("450")
        tab.go("Train").train("mlp 1").go("Predict").fill("Type a name", "Zubarov")
        expect(tab.page.locator(".answer")).to_contain_text("Russian")
    assert "Traceback" not in server.log()
    assert "pip install" not in server.log()


def test_an_install_answers_and_serves_every_page(clone, arrive, home):
    """From git on one Python, and from a wheel on the other."""
    environment, scripts, source = clone.parent, clone / ".venv/bin", f"git+{ROOT.as_uri()}"
    if "3.15" in call(scripts / "python", "--version", cwd=clone):
        call(scripts / "pip", "wheel", "--no-deps", ROOT, cwd=environment)
        source = next(environment.glob("*.whl"))
        assert "nameclf/py.typed" in zipfile.ZipFile(source).namelist()
    call(scripts / "pip", "uninstall", "--yes", "nameclf", cwd=environment)
    call(scripts / "pip", "install", source, cwd=environment)

    assert '"Nakamura","Japanese"' in call(
        scripts / "nameclf", "predict", "Nakamura", cwd=environment
    )
    with Server(home, (scripts / "nameclf", "app", "--no-browser"), cwd=environment) as server:
        tab = arrive(server)
        for path, heading in HEADINGS.items():
            expect(tab.open(path).page.get_by_role("heading", level=1)).to_have_text(heading)
            expect(
                tab.page.locator(".js-plotly-plot, svg[role=img][viewBox]").first
            ).to_be_visible()
        expect(tab.page.get_by_test_id("stApp")).to_have_css(
            "background-color", "rgb(252, 251, 248)"
        )
        expect(tab.page.get_by_test_id("stHeaderLogo")).to_be_visible()
        tab.go("Data").click("English or Spanish").go("Train").train("mlp 1")
    assert "Traceback" not in server.log()
