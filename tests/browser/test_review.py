"""A reviewer's work, from the upload to the export."""

import csv
import io
import re

import pytest
from conftest import EXAMPLES, chosen, ready, review
from PIL import Image, ImageChops
from playwright.sync_api import expect

PROSE = EXAMPLES / "declarations/1-prose.txt"


def test_a_declaration_is_uploaded_reviewed_corrected_and_exported(page):
    page.goto("/")
    page.locator("[multiple]").set_input_files(
        [
            {"name": PROSE.name, "mimeType": "text/plain", "buffer": PROSE.read_bytes()},
            {"name": "empty.txt", "mimeType": "text/plain", "buffer": b""},
        ]
    )
    expect(page.get_by_text("Done: 1 added, 1 not wholly read.")).to_be_visible()
    expect(page.get_by_role("row", name="empty.txt")).to_contain_text("is empty")
    page.get_by_role("link", name="Imogen Thackwray").click()
    ready(page)

    page.locator("mark", has_text="£8,200").click()
    expect(chosen(page)).to_contain_text("Ambergill Ferries plc")
    page.locator(".item", has_text="Quennell").click()
    expect(page.locator("mark.on")).to_have_text(["husband", "director", "Quennell & Frayne Ltd"])

    page.locator(".item", has_text="Ambergill").click()
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("Amount").fill("a lot")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#editor p[role=alert]")).to_contain_text("takes a sum")
    page.get_by_label("Amount").fill("£8,250")
    page.get_by_role("button", name="Save").click()
    expect(chosen(page)).to_contain_text(re.compile("GBP 8,250.*corrected by ines.*Read as.*GBP 8,200"))

    page.locator(".item", has_text="Not answered").click()
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("The form gives").select_option("NIL_DECLARED")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#editor p[role=alert]")).to_contain_text("needs the place in a document")
    page.get_by_label("Or its source").fill("E-mail of 3 May")
    page.get_by_role("button", name="Save").click()
    expect(chosen(page)).to_contain_text(re.compile("Nil declared.*Source: E-mail of 3 May"))

    page.get_by_role("link", name="Publish").click()
    page.get_by_role("link", name="Export everything").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV One line a row").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [(it["outcome"], it["amount_cents"], it["review"], it["correction_source"]) for it in rows] == [
        ("EXTRACTED", "825000", "corrected", ""),
        ("NIL_DECLARED", "", "", ""),
        ("NIL_DECLARED", "", "corrected", "E-mail of 3 May"),
        ("EXTRACTED", "", "", ""),
    ]


def test_the_queue_is_worked_by_keyboard_alone_with_the_doubtful_first(app, page):
    app.add(PROSE, EXAMPLES / "declarations/4-letter.txt")
    page.goto("/queue")
    expect(page.get_by_role("link", name="Start reviewing")).to_be_focused()
    page.keyboard.press("Enter")
    ready(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Rafael Oyelaran")
    page.keyboard.type("vf")
    expect(page.get_by_label("Note")).to_be_focused()
    page.keyboard.type("the name is overleaf\n")
    expect(chosen(page)).to_contain_text("the name is overleaf")
    page.keyboard.type("a")
    expect(page.get_by_role("heading", level=1)).to_have_text("Imogen Thackwray")
    ready(page)
    page.keyboard.type("jvum")
    expect(page.get_by_label("Section")).to_be_focused()
    for tabs, text in [(2, "Frayne Ltd"), (5, "frayne  ltd\n")]:
        for _ in range(tabs):
            page.keyboard.press("Tab")
        page.keyboard.type(text)
    expect(page.locator(".item", has_text="added by ines")).to_contain_text("Frayne Ltd")
    page.keyboard.type("a")
    expect(page.get_by_text("Nothing waits for review.")).to_be_visible()

    first, second = app.exported()
    assert [it["register"]["status"] for it in (first, second)] == ["reviewed", "flagged"]
    assert first["rows"][1]["evidence"][0]["quote"] == "Frayne Ltd"
    log = csv.DictReader(io.StringIO(app.run("export", "--format", "reviews")))
    assert [it["action"] for it in log if it["record"] == "1"] == ["verify", "undo", "add", "verify"]


def test_two_reviewers_on_one_row_get_a_conflict_and_no_edit_is_lost(app, new_page):
    record, pages = app.add(PROSE), [new_page(), new_page()]
    for page, name in zip(pages, ["Ambergill Boats plc", "Ambergill Ships plc"], strict=True):
        review(page, record)
        page.keyboard.type("jc")
        page.get_by_label("Entity").fill(name)
    pages[0].keyboard.press("Enter")
    expect(chosen(pages[0])).to_contain_text("corrected")
    pages[1].keyboard.press("Enter")
    expect(pages[1].locator("#editor p[role=alert]")).to_contain_text("reviewed this at")
    expect(chosen(pages[1])).to_contain_text("Ambergill Boats plc")
    expect(pages[1].get_by_label("Entity")).to_have_value("Ambergill Ships plc")
    assert app.exported()[0]["rows"][0]["entity"] == "Ambergill Boats plc"


def test_a_late_file_joins_its_pack_and_their_conflict_is_settled(app, page):
    motor = EXAMPLES / "packs/motor"
    review(page, app.add(motor / "doc1.pdf", motor / "doc3.pdf"))
    expect(page.locator(".conflict")).to_have_count(0)
    page.locator("[multiple]").set_input_files(motor / "doc2.pdf")
    expect(page.locator(".conflict")).to_have_count(1)
    ready(page)
    expect(chosen(page).locator(".snippet .spot")).to_have_count(2)
    expect(page.locator(".document", has=page.locator(".spot.on"))).to_have_count(2)
    page.get_by_role("button", name="in the certificate").click()
    expect(page.locator("[data-name$='doc2.pdf'] .spot.on")).to_be_in_viewport()
    page.keyboard.press("2")
    expect(chosen(page)).to_contain_text("chosen by ines")

    [pack] = app.exported("--kind", "packs")
    assert pack["record"]["vehicle_details"]["vrm"] == "LD21 VNX"
    assert pack["conflicts"][0]["winner"] == "doc2.pdf"
    assert pack["fields"]["vehicle_details.vrm"]["review"]["was"] == {"value": "LD21 VXN"}


def test_a_citation_leads_to_its_figure(app, page):
    app.add(EXAMPLES / "filings")
    page.goto("/ask")
    page.get_by_label("Question").fill("How much did revenue grow in 2024?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("rose 12%")
    page.get_by_role("link", name="Citation 2").first.click()
    expect(page.locator("mark.on")).to_have_text("750,000")
    expect(page.locator("mark.on")).to_be_in_viewport()

    page.get_by_label("Question").fill("What was net income in 2024?")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Citation 1").first.click()
    expect(page.locator("mark.on")).to_have_text("90,000")


def turned_pdf(degrees):
    """A cropped form that is upright only once it is rotated. The company's name alone is red."""
    upright = {90: "0 1 -1 0 700 0", 180: "-1 0 0 -1 700 700", 270: "0 -1 1 0 0 700"}[degrees]
    lines = [
        "(Declaration of interests) Tj",
        "(Name: Ada Quill) Tj",
        "(1. Shares) Tj",
        "(I hold shares in ) Tj 1 0 0 rg (Tarn Water plc) Tj 0 g ( worth GBP 900.) Tj",
        "(2. Directorships) Tj",
        "(None.) Tj",
        "(3. Outside employment) Tj",
        "(4. Family interests) Tj",
        "(None.) Tj",
    ]
    stream = f"{upright} cm BT /F 14 Tf 34 TL 140 560 Td {' T* '.join(lines)} ET"
    shape = f"/MediaBox [0 0 700 700] /CropBox [30 80 660 640] /Rotate {degrees}"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R {shape} /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    pdf, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += f"{number} 0 obj\n{body}\nendobj\n"
    return f"{pdf}{table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n{len(pdf)}\n%%EOF\n".encode()


@pytest.mark.parametrize(("degrees", "zoom"), [(90, ""), (180, "-"), (270, "++")])
def test_a_highlight_lies_on_its_words_on_a_rotated_page(app, page, degrees, zoom):
    (app.folder / "turned.pdf").write_bytes(turned_pdf(degrees))
    review(page, app.add("turned.pdf"))
    page.keyboard.type(f"j{zoom}")
    expect(chosen(page)).to_contain_text("Tarn Water plc")
    expect(page.locator("#zoom")).to_have_text({"": "100%", "-": "75%", "++": "150%"}[zoom])
    ready(page)
    spot, sheets = page.locator(".spot.on").first.bounding_box(), page.locator("#sheets").bounding_box()
    red, green, _ = Image.open(io.BytesIO(page.screenshot(clip=sheets))).convert("RGB").split()
    ink = ImageChops.subtract(red, green).point(lambda more: 255 * (more > 130)).getbbox()
    left, top = spot["x"] - sheets["x"], spot["y"] - sheets["y"]
    margins = [ink[0] - left, ink[1] - top, left + spot["width"] - ink[2], top + spot["height"] - ink[3]]
    assert all(-2 <= margin <= spot["height"] / 3 for margin in margins), margins


def test_a_place_is_marked_by_dragging_on_the_page(app, page):
    review(page, app.add(EXAMPLES / "register/returns/pellow-2025.pdf"))
    page.locator(".item", has_text="Nil declared").click()
    expect(chosen(page)).to_contain_text("Nil declared")
    word = page.locator(".spot.on").bounding_box()
    page.keyboard.press("c")
    page.get_by_label("The form gives").select_option("AMBIGUOUS")
    page.mouse.move(word["x"] - 4, word["y"] - 3)
    page.mouse.down()
    page.mouse.move(word["x"] + word["width"] + 9, word["y"] + word["height"] + 3)
    page.mouse.up()
    expect(page.get_by_label("Where it is written")).to_have_value("None.")
    page.get_by_role("button", name="Save").click()
    expect(chosen(page)).to_contain_text("corrected")
    [[evidence]] = [it["evidence"] for it in app.exported()[0]["rows"] if "review" in it]
    assert (evidence["quote"], evidence["page"]) == ("None.", 1)
