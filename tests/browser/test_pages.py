"""Every page, wide and narrow, light and dark. With SCREENSHOTS set to a folder, each is saved there."""

import json
import os
from pathlib import Path

import pytest
from conftest import EXAMPLES, ready
from playwright.sync_api import expect

LOOKS = {
    "wide": {"viewport": {"width": 1360, "height": 860}},
    "narrow": {"viewport": {"width": 380, "height": 760}, "color_scheme": "dark"},
}


def faults(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield f"{name} scrolls sideways"
    page.evaluate(Path(os.environ["AXE"]).read_text())
    for it in page.evaluate("axe.run()")["violations"]:
        yield f"{name}: {it['id']} in {it['nodes'][0]['html'][:200]}"


@pytest.mark.parametrize("look", LOOKS)
def test_every_page_is_accessible_and_fits_its_window(app, new_page, look):
    page, found = new_page(**LOOKS[look]), []
    page.goto("/")
    found += faults(page, f"{look}-empty")
    page.get_by_role("button", name="Load the examples").click()
    expect(page.get_by_text("Done: 15 added.")).to_be_visible()
    page.locator("[multiple]").set_input_files(
        {"name": "torn.pdf", "mimeType": "", "buffer": b"%PDF-1.7 torn"}
    )
    expect(page.get_by_text("Done: 1 not wholly read.")).to_be_visible()
    found += faults(page, f"{look}-add")

    app.run("register", "roster", EXAMPLES / "register/roster.csv")
    app.run("eval", "generate", "--out", "forms", "--count", "6")
    app.run("eval", "run", "forms")
    app.run("register", "rounds", "2025", "--opens", "2025-01-01", "--closes", "2025-12-31")
    word = app.add(
        EXAMPLES / "round/pemberton.docx", "--blank", EXAMPLES / "blank/declaration-of-interests.docx"
    )
    form = json.loads(app.run("register", "forms", "--format", "json"))[-1]
    records = {Path(it["source"]).name: it for it in json.loads(app.run("list", "--format", "json"))}
    question = "q=How+much+did+revenue+grow+in+2024%3F"
    paths = {
        "queue": "/queue",
        "people": "/people",
        "person": f"/people/{records['okonedo-2025.txt']['person']}",
        "deleting": f"/people/{records['okonedo-2025.txt']['person']}/delete",
        "gaps": "/gaps",
        "find": "/find?name=Ambergill+Ferries%0AKestrelby+Mining",
        "documents": "/records",
        "upload": "/uploads/1",
        "rounds": "/rounds",
        "roster": "/roster",
        "forms": "/forms",
        "form": f"/forms/{form['id']}?line=9",
        "questions": "/questions",
        "question": "/questions/securities",
        "links": "/links",
        "changes": "/changes",
        "publish": "/publish?name=okonedo",
        "register": "/api/v1/publication?format=document&show=true&unreviewed=true",
        "report": "/api/v1/publication?format=report&show=true",
        "word": f"/records/{word}",
        "ask": f"/ask?{question}",
        "export": "/export",
        "evaluations": "/evaluations",
        "account": "/account",
        "login": "/login",
        "absent": "/records/999",
        "filing": f"/records/{records['halvard-2024.html']['id']}?{question}",
        "failure": f"/records/{records['torn.pdf']['id']}",
        "text": f"/records/{records['2-table.txt']['id']}",
        "pack": f"/records/{records['motor']['id']}",
        "pdf": f"/records/{records['pellow-2025.pdf']['id']}",
    }
    for name, path in paths.items():
        page.goto(path)
        if page.locator(".review").count():
            ready(page)
        found += faults(page, f"{look}-{name}")
    page.keyboard.press("c")
    expect(page.locator("#editor")).to_be_visible()
    found += faults(page, f"{look}-correct")
    assert not found, "\n".join(found)

    page.goto("/evaluations")
    page.locator("tbody a").last.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("forms")
