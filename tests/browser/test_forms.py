"""A round of returns on an organisation's own form, with and without its blank."""

from conftest import ready
from parish import ROUND
from playwright.sync_api import expect
from test_pages import faults

TITLE = "Register of members' interests"


def test_a_round_is_shown_by_its_own_questions_with_past_interests_apart(page):
    page.goto("/")
    page.locator("[multiple]").set_input_files(sorted((ROUND / "returns").iterdir()))
    expect(page.get_by_text(f'"{TITLE}" (learned from its returns): 3 returns, 5 questions')).to_be_visible()
    page.get_by_role("link", name="Ada Quill").click()
    ready(page)

    expect(page.locator("#form")).to_contain_text(f"{TITLE}: 5 questions, learned from its returns")
    expect(page.get_by_role("heading", name="Do you own or rent any land in the parish?")).to_be_visible()
    expect(page.locator(".item", has_text="Tarn Water").locator(".entered")).to_contain_text(
        "three days a week"
    )
    expect(page.locator(".item", has_text="14 Mill Lane").locator(".entered")).to_have_count(0)
    expect(page.locator(".item", has_text="Kestrelby")).to_have_count(0)
    page.get_by_role("region", name="Interests that have ended").get_by_role("button", name="Show").click()
    expect(page.locator("mark.on", has_text="Kestrelby Mining Ltd")).to_be_visible()
    assert list(faults(page, "round")) == []

    page.locator(".item", has_text="Tarn Water").click()
    page.get_by_role("button", name="Correct").click()
    page.get_by_role("combobox", name="Type").select_option("hospitality")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".item[aria-current] .says")).to_contain_text("hospitality")


def test_a_blank_is_given_before_the_first_return(page):
    page.goto("/")
    blank = page.get_by_label("Give a blank form")
    blank.set_input_files(
        {"name": "note.txt", "mimeType": "text/plain", "buffer": b"The car park is closed."}
    )
    expect(page.locator("#refused")).to_contain_text("note.txt: No question about interests")
    blank.set_input_files(ROUND / "blank.txt")
    expect(page.locator("#blanks")).to_contain_text(f"“{TITLE}”, with 5 questions")
    page.locator("[multiple]").set_input_files(ROUND / "late.txt")
    expect(page.get_by_text("(from its blank): 1 return, 5 questions")).to_be_visible()
