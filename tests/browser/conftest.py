"""A server with a register of its own, and a page in real Chromium, for each test."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BINARY = os.environ.get("AFFIANT_BINARY", TARGET / "debug" / "affiant")

expect.set_options(timeout=30_000)


class App:
    def __init__(self, folder):
        self.folder = folder
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("AFFIANT_")}
        self.env |= {"AFFIANT_CONFIG": "", "AFFIANT_USER": "ines", "AFFIANT_SEARCH": "lexical"}
        self.process = None
        self.url = None

    def run(self, *arguments, given=None):
        command = [BINARY, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, input=given, capture_output=True, text=True, check=True
        )
        return done.stdout

    def add(self, *paths):
        """The id of the last record that these give."""
        lines = self.run("add", "--format", "jsonl", *paths).splitlines()
        return json.loads(lines[-1])["records"][-1]["id"]

    def exported(self, *flags):
        return [json.loads(line) for line in self.run("export", "--format", "jsonl", *flags).splitlines()]

    def start(self, *flags):
        command = [BINARY, "serve", "--port", "0", "--log-level", "error", *flags]
        self.process = subprocess.Popen(
            command, cwd=self.folder, env=self.env, stderr=subprocess.PIPE, text=True
        )
        self.url = re.search(r"http://\S+", self.process.stderr.readline())[0]

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def app(tmp_path):
    app = App(tmp_path)
    app.start()
    yield app
    app.stop()


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_page(browser, app):
    """Opens pages. A script's error, a broken policy or a request to anywhere else fails the test."""
    problems, contexts = [], []

    def opened(**options):
        options.setdefault("viewport", {"width": 1360, "height": 860})
        contexts.append(browser.new_context(base_url=app.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda it: "Content Security Policy" in it.text and problems.append(it.text))
        page.on("request", lambda it: it.url.startswith(app.url) or problems.append(it.url))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()


def review(page, record):
    """Opens a record, and waits until its documents are shown."""
    page.goto(f"/records/{record}")
    ready(page)


def ready(page):
    page.wait_for_selector(".review.ready")
    is_drawn = "it => it.naturalWidth > 0 || Math.abs(it.getBoundingClientRect().top) > 1.2 * innerHeight"
    deadline = time.monotonic() + 60
    while not all(image.evaluate(is_drawn) for image in page.locator("img").all()):
        assert time.monotonic() < deadline, "a page was never drawn"
        page.wait_for_timeout(100)
