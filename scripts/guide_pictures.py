"""Follows docs/guide.md in Chromium, on a register of its own, and retakes the pictures in docs/guide.

It needs Playwright, Pillow and `chromium`. The binary is AFFIANT_BINARY, or else target/debug/affiant.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
PICTURES = ROOT / "docs" / "guide"
BINARY = Path(os.environ.get("AFFIANT_BINARY", ROOT / "target" / "debug" / "affiant")).resolve()
WIDTH, HEIGHT = 1200, 860
MARGIN = 12
MOST_BYTES = 120_000
ROSTER = b"""id,name,unit
40217,Folasade Adeyemi,Finance
38841,Declan Brannigan,Property Services
41562,Marta Kowalczyk,Neighbourhoods
39078,Tomas Lindqvist,New Homes
36190,Hugh Pemberton,Corporate Services
42305,Anjali Raman,Legal and Governance
41552,Casimir Wrenfield,New Homes
"""


@contextmanager
def server() -> Iterator[str]:
    """Serves an empty register, and gives its address."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("AFFIANT_")}
    env |= {"AFFIANT_CONFIG": "", "AFFIANT_USER": "ines"}
    command = [str(BINARY), "serve", "--port", "0", "--log-level", "error", "--jobs", "1"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as process,
    ):
        try:
            assert process.stderr
            line = process.stderr.readline()
            address = re.search(r"http://\S+", line)
            if not address:
                sys.exit(f"affiant did not start: {line}")
            yield address[0]
        finally:
            process.terminate()


def take(page: Page, name: str, last: Locator | None = None) -> None:
    """Saves the window, or the page from its top down to `last`."""
    page.mouse.move(0, 0)
    image = Image.open(io.BytesIO(page.screenshot(full_page=last is not None))).convert("RGB")
    if last:
        bottom = last.evaluate("it => it.getBoundingClientRect().bottom + scrollY")
        image = image.crop((0, 0, image.width, min(image.height, round(bottom) + MARGIN)))
    path = PICTURES / f"{name}.png"
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)
    if path.stat().st_size > MOST_BYTES:
        sys.exit(f"{path.name} has more than {MOST_BYTES} bytes")


def go(page: Page, name: str) -> None:
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def opened(page: Page, declarant: str) -> None:
    """Waits until this person's return is shown."""
    expect(page.get_by_role("heading", level=1)).to_have_text(declarant)
    page.wait_for_selector(".review.ready")
    page.wait_for_load_state("networkidle")


def add(page: Page) -> None:
    page.goto("/rounds")
    for label, value in [("Name", "2025/26"), ("Opens", "2025-04-01"), ("Closes", "2025-06-30")]:
        page.get_by_label(label).fill(value)
    page.get_by_role("button", name="Add the round").click()
    expect(page.get_by_role("row", name="2025/26")).to_be_visible()
    page.get_by_role("link", name="Roster").click()
    page.get_by_label("Choose a roster file").set_input_files(
        {"name": "roster.csv", "mimeType": "text/csv", "buffer": ROSTER}
    )
    page.get_by_role("button", name="Use this roster").click()
    expect(page.get_by_role("link", name="Edit Casimir Wrenfield")).to_be_visible()

    go(page, "Add")
    page.get_by_label("Give a blank form").set_input_files(EXAMPLES / "blank/declaration-of-interests.docx")
    expect(page.locator("#blanks")).to_contain_text("with 6 questions")
    page.get_by_label("Choose a folder").set_input_files(EXAMPLES / "round")
    expect(page.get_by_text("Done: 6 added.")).to_be_visible()
    take(page, "add", page.get_by_role("article"))
    page.get_by_role("link", name="Check the questions").click()
    page.get_by_role("link", name="Annual Declaration").click()
    page.locator("a.question").nth(1).click()
    expect(page.get_by_role("button", name="Merge")).to_be_visible()
    take(page, "form")


def review(page: Page) -> None:
    chosen = page.locator(".item[aria-current]")
    go(page, "Review")
    take(page, "queue", page.get_by_role("table"))
    page.get_by_role("link", name="Start reviewing").click()
    opened(page, "Declan Brannigan")
    take(page, "review")
    chosen.get_by_role("button", name="Verify").click()
    expect(page.get_by_text("1 of 10 reviewed")).to_be_visible()

    for _ in range(6):
        page.wait_for_selector(".review.ready")
        declarant = page.get_by_role("heading", level=1).inner_text()
        if declarant == "Folasade Adeyemi":
            page.locator(".item", has_text="As above").click()
            chosen.get_by_role("button", name="Remove").click()
            page.get_by_role("button", name="Remove the row").click()
            expect(chosen).to_contain_text("removed by ines")
        if declarant == "Hugh Pemberton":
            page.locator(".item", has_text="Tidewell").click()
            chosen.get_by_role("button", name="Correct").click()
            page.get_by_role("combobox", name="Type").select_option("hospitality")
            take(page, "correct")
            page.get_by_role("button", name="Save").click()
            expect(chosen).to_contain_text("corrected by ines")
        page.get_by_role("button", name="Verify the rest").click()
        expect(page.get_by_role("heading", level=1)).not_to_have_text(declarant)
    expect(page.get_by_text("Nothing waits for review.")).to_be_visible()


def follow_up(page: Page) -> None:
    go(page, "Gaps")
    take(page, "gaps", page.get_by_role("table").first)
    page.get_by_role("link", name="Tomas Lindqvist").click()
    opened(page, "Tomas Lindqvist")
    page.locator(".item", has_text="Not answered").last.click()
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("The form gives").select_option("NIL_DECLARED")
    page.get_by_label("Or its source").fill("E-mail of 3 May")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".item[aria-current]")).to_contain_text("Source: E-mail of 3 May")


def publish(page: Page) -> None:
    go(page, "People")
    take(page, "people", page.get_by_role("table"))
    go(page, "Publish")
    take(page, "publish")
    with page.expect_download() as download:
        page.get_by_role("button", name="Website").click()
    assert download.value.suggested_filename.endswith(".zip")


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    expect.set_options(timeout=30_000)
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with server() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page = browser.new_page(base_url=address, viewport={"width": WIDTH, "height": HEIGHT})
        for step in (add, review, follow_up, publish):
            step(page)


if __name__ == "__main__":
    main()
