import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.app.browsing import CHROMIUM, LAUNCH, Server, person
from tests.conftest import require


@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "Chromium is not on PATH, and CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**LAUNCH)


@pytest.fixture
def server(browser, ready_home):
    with Server(ready_home) as server:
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
