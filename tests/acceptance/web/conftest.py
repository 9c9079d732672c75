import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from deck import Deck

expect.set_options(timeout=30_000)


def host_of(url):
    return urlsplit(url.removeprefix("blob:")).hostname


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or pytest.fail("install Chromium: apt-get install chromium")
    with sync_playwright() as playwright:
        no_other_host = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[no_other_host, "--no-proxy-server"])


@pytest.fixture
def visit(chromium):
    """Each visit has storage of its own. An uncaught error or a breach of policy fails the test."""
    contexts, faults = [], []

    def open_page(server, name=None, **options):
        contexts.append(chromium.new_context(**{"viewport": {"width": 1500, "height": 900}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda it: host_of(it.url) != "127.0.0.1" and faults.append(it.url))
        page.goto(server.url)
        return Deck(page).sign_in(name) if name else Deck(page)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
