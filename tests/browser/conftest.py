"""A server with a register of its own, and a page in real Chromium, for each test."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from postgres import Postgres

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
BINARY = os.environ.get("AFFIANT_BINARY", TARGET / "debug" / "affiant")

expect.set_options(timeout=30_000)


class App:
    def __init__(self, folder, register=None):
        self.folder = folder
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("AFFIANT_")}
        self.env |= {"AFFIANT_CONFIG": "", "AFFIANT_USER": "ines", "AFFIANT_SEARCH": "lexical"}
        self.env |= {"AFFIANT_REGISTER": register} if register else {}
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
        self.url = re.search(r"https?://\S+", self.process.stderr.readline())[0]

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def store():
    """A file of tests that is to run on both stores parametrises this."""
    return "sqlite"


@pytest.fixture
def app(tmp_path, store, request):
    app = App(tmp_path, request.getfixturevalue("postgres").new_database() if store == "postgres" else None)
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


@pytest.fixture
def signed_in(app, new_page):
    """Makes an account, and opens a page on which it is signed in. The register has an admin, who is `ines`."""

    def account(name, role):
        app.run("account", "add", name, "--role", role, given=f"password of {name}\n")

    def opened(name, role="reviewer"):
        if name != "ines":
            account(name, role)
        page = new_page()
        page.goto("/login")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(f"password of {name}")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()
        return page

    account("ines", "admin")
    return opened


def chosen(page):
    return page.locator(".item[aria-current]")


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def upload(page, files):
    """Drops files, given by name, on the Add page."""
    page.goto("/")
    page.locator("[multiple]").set_input_files([as_file(name, content) for name, content in files.items()])


def as_file(name, content):
    return {"name": name, "mimeType": "", "buffer": content.encode() if isinstance(content, str) else content}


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
