import os
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from nameclf import Classifier, NameclfError, load_dataset
from nameclf.training import encoders
from tests.browsing import CHROMIUM, LAUNCH, Server, person
from tests.helpers import made_up_names

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")
# As in this process, so in the servers and commands that the tests start.
os.environ["PYTHONWARNINGS"] = "error::DeprecationWarning,error::FutureWarning"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of them compiles the package anew


def require(present, reason):
    """Skip for want of something optional, except under CI, where nothing is optional."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    require(SHARED.is_dir(), "the reference data folder ../shared is absent")
    return SHARED


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMECLF_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def book(shared):
    return load_dataset(shared / "data" / "surnames_with_splits.csv")


@pytest.fixture(scope="session")
def book_mlp(book):
    return Classifier().fit(book)


@pytest.fixture(scope="session")
def book_rnn(book):
    return Classifier("rnn").fit(book)


@pytest.fixture(scope="session")
def toy():
    return load_dataset(made_up_names())


@pytest.fixture(scope="session")
def toy_mlp(toy):
    return Classifier().fit(toy)


@pytest.fixture
def toy_file(tmp_path):
    made_up_names().to_csv(tmp_path / "toy.csv", index=False)
    return tmp_path / "toy.csv"


@pytest.fixture(scope="session")
def builtin():
    return Classifier.builtin()


@pytest.fixture(scope="session")
def sentence_folder(tmp_path_factory):
    """The real model, fetched as a user would fetch it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NAMECLF_HOME", str(tmp_path_factory.mktemp("download")))
        try:
            return encoders.download(lambda _: None)
        except NameclfError as error:
            return require(False, str(error))


@pytest.fixture
def sentence_model(sentence_folder, monkeypatch):
    monkeypatch.setenv("NAMECLF_SENTENCES", str(sentence_folder))


@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "Chromium is not on PATH, and CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**LAUNCH)


@pytest.fixture
def server(browser, home):
    with Server(home) as server:
        yield server
    assert not re.search("Traceback|deprecat", server.log(), re.IGNORECASE), server.log()


@pytest.fixture
def arrive(browser):
    """Each call is another person. None of their browsers may ask another host for anything."""
    tabs = []
    with ExitStack() as stack:

        def arrive(server, **options):
            tabs.append(stack.enter_context(person(browser, server, **options)))
            return tabs[-1]

        yield arrive
    for tab in tabs:
        own = (tab.server.url, *getattr(tab.server, "also", ()), "data:", "blob:")
        assert [url for url in tab.requests if not url.startswith(own)] == []
