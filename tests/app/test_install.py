"""The package as a user gets it. `make wheel-check` runs this."""

import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.app.browsing import HEADINGS, Server
from tests.helpers import ROOT

pytestmark = pytest.mark.install


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    call(sys.executable, "-m", "venv", "env", cwd=folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_install_answers_and_serves_every_page(route, environment, arrive, home):
    scripts, source = environment / "env/bin", f"git+{ROOT.as_uri()}"
    if route == "wheel":
        call(scripts / "pip", "wheel", "--no-deps", ROOT, cwd=environment)
        source = next(environment.glob("*.whl"))
        assert "nameclf/py.typed" in zipfile.ZipFile(source).namelist()
    call(scripts / "pip", "uninstall", "--yes", "nameclf", cwd=environment)
    # The pins only choose versions: what gets installed is what the package itself asks for.
    call(
        scripts / "pip",
        "install",
        "--constraint",
        ROOT / "requirements.txt",
        source,
        cwd=environment,
    )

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
