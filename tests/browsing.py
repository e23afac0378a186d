"""Headless Chromium for the tests that need a real browser."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextlib.contextmanager
def open_page(**options):
    """A page that can reach only files and this machine. `page.refused` lists other requests."""
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
        page.refused = []

        def refuse(route):
            page.refused.append(route.request.url)
            route.abort()

        local = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.context.route(lambda url: not url.startswith(local), refuse)
        yield page
        browser.close()
