"""An officer's year, from a roster to a published register, with two reviewers signed in, on both stores."""

import io
import re
import zipfile

import parish
import pytest
from conftest import EXAMPLES, as_file, chosen, downloaded, ready, review, table, upload
from playwright.sync_api import expect

pytestmark = pytest.mark.parametrize("store", ["sqlite", "postgres"])

ROSTER = """Staff no,Name,E-mail
S1,Ada Quill,quill@example.org
S2,Robert Fell,fell@example.org
S3,Cy Vale,vale@example.org
S4,Di Moss,moss@example.org
"""
QUILL = [
    "Bookkeeper at Tarn Water plc",
    "14 Mill Lane, Fellside",
    "None",
    "Trustee of Orlop Sailing Trust",
    "",
]


def test_a_form_is_changed_by_clicking_and_its_returns_keep_their_reviews(app, signed_in):
    parish.add(
        app, parish.filled("Ada Quill", QUILL), parish.filled("Bo Fell", QUILL), parish.filled("Cy Vale")
    )
    page, other = signed_in("rae"), signed_in("sam")
    review(other, 1)
    other.locator(".item", has_text="Orlop").click()
    other.keyboard.press("c")
    other.get_by_label("Entity").fill("Orlop Sailing")
    other.get_by_label("Do the same in the 1 other return").check()
    other.get_by_role("button", name="Save").click()
    expect(chosen(other)).to_contain_text("corrected by sam")

    page.goto("/forms")
    page.get_by_role("link", name="Register of members").click()
    page.get_by_role("link", name="Are you a trustee").click()
    page.get_by_label("Name").fill("Offices")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("Named “Offices”")).to_be_visible()
    page.get_by_role("link", name="Do you hold shares").click()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_text("4 questions")).to_be_visible()
    expect(page.get_by_text("3 returns are read against it")).to_be_visible()
    for it in app.exported()[:2]:
        [row] = [row for row in it["rows"] if row["entity"] == "Orlop Sailing"]
        assert (row["heading"], row["review"]["by"]) == ("Offices", "sam")

    page.goto("/questions")
    page.get_by_role("link", name="Have you received any gifts").click()
    page.get_by_role("button", name="Confirm all 3").click()
    expect(page.locator("#answers .status")).to_have_text("reviewed")
    other.goto("/evaluations")
    expect(other.get_by_text("60.0% of 5 reviewed rows")).to_be_visible()


def test_an_unreadable_file_is_typed_beside_its_original(app, signed_in):
    parish.add(app, parish.filled("Ada Quill"))
    page = signed_in("rae")
    upload(page, {"note.txt": "To the clerk. Just the usual from me, Tarn Water. Bo"})
    page.get_by_role("link", name="Open it").click()
    ready(page)
    expect(page.locator("#sheets")).to_contain_text("Just the usual")
    expect(page.locator("main")).not_to_contain_text(re.compile("--[a-z]"))
    page.get_by_role("button", name="Type its rows").click()
    page.locator(".item", has_text="Not answered").first.click()
    ready(page)
    chosen(page).get_by_role("button", name="Correct").click()
    page.get_by_label("The form gives").select_option("EXTRACTED")
    page.get_by_label("Entity").fill("Tarn Water")
    page.get_by_label("Section").select_option(index=4)
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".item", has_text="Tarn Water")).to_contain_text("by rae")
    page.on("dialog", lambda it: it.accept())
    page.locator(".section", has_text="gifts").get_by_role("button", name="Remove section").click()
    expect(page.locator(".item.removed")).to_have_count(1)
    rows = app.exported()[1]["rows"]
    assert [it["evidence"][0]["quote"] for it in rows if it["entity"]] == ["Tarn Water"]
    assert not [it for it in rows if "gifts" in it["section"] or it["outcome"] == "NIL_DECLARED"]


def test_a_roster_is_previewed_and_forms_find_their_people(app, signed_in):
    parish.add(
        app,
        parish.filled("Ada Quill"),
        parish.filled("Bob Fell"),
        parish.filled("Cy Wex", email="vale@example.org"),
    )
    admin, page = signed_in("ines"), signed_in("rae")
    admin.goto("/roster")
    admin.get_by_label("Choose a roster file").set_input_files(EXAMPLES / "round/raman.pdf")
    expect(admin.locator("#toast")).to_contain_text("no list of people")
    admin.get_by_label("Choose a roster file").set_input_files(as_file("staff.csv", ROSTER))
    expect(admin.get_by_role("heading", name="4 people are new")).to_be_visible()
    admin.get_by_role("button", name="Use this roster").click()
    admin.get_by_role("link", name="Edit Di Moss").click()
    admin.locator("tbody").get_by_label("Left on").fill("2024-12-31")
    admin.get_by_role("button", name="Save").click()
    expect(admin.get_by_role("row", name="Di Moss")).to_contain_text("2024-12-31")

    absent = page.get_by_role("region", name="People with no form").locator("tbody th")
    page.goto("/gaps")
    expect(absent).to_have_text(["Robert Fell"])
    page.goto("/links")
    page.get_by_role("button", name="Robert Fell").click()
    expect(page.get_by_text("No form waits to be settled.")).to_be_visible()
    page.get_by_role("row", name="linked by its name").get_by_role("button", name="Not theirs").click()
    expect(page.get_by_role("row", name="linked by its name")).to_have_count(0)
    admin.get_by_role("button", name="Undo the last change").click()
    expect(admin.get_by_role("row", name="Di Moss")).not_to_contain_text("2024-12-31")
    page.goto("/gaps")
    expect(absent).to_have_text(["Ada Quill", "Di Moss"])


def test_a_round_holds_its_late_forms_and_last_years_rows_are_carried_forward(app, signed_in):
    (app.folder / "roster.csv").write_text(ROSTER)
    app.run("register", "roster", "roster.csv")
    parish.add(
        app,
        parish.filled("Ada Quill", QUILL, "3 May 2024"),
        parish.filled("Ada Quill", ["As last year", "None", "None", "None", ""]),
        parish.filled("Cy Vale"),
        parish.filled("Di Moss", date="9 January 2026"),
    )
    admin, page = signed_in("ines"), signed_in("rae")
    page.goto("/gaps")
    expect(page.get_by_role("heading", name="No form came for 2025")).to_be_visible()
    admin.goto("/rounds")
    for label, value in [("Name", "2025/26"), ("Opens", "2025-04-01"), ("Closes", "2025-06-30")]:
        admin.get_by_label(label).fill(value)
    admin.get_by_role("button", name="Add the round").click()
    expect(admin.get_by_role("row", name="2025/26")).to_contain_text("3 returns")

    review(page, 2)
    expect(page.locator(".earlier")).to_contain_text("Tarn Water plc")
    page.locator(".earlier").click()
    page.get_by_role("button", name="Carry forward").click()
    expect(page.locator(".item .says", has_text="Tarn Water plc")).to_be_visible()
    page.goto("/changes")
    expect(page.locator("main")).to_contain_text(
        re.compile("Ada Quill.*No longer listed.*Orlop Sailing Trust")
    )
    page.goto("/gaps?period=2025/26")
    chase = table(downloaded(page, page.get_by_role("link", name="Download the chase list")))
    assert sorted(it["email"] for it in chase) == ["fell@example.org", "quill@example.org"]
    assert "Do you hold shares" in str(chase)


def test_find_takes_a_long_list_and_searches_every_word(app, signed_in):
    answers = [
        "Nurse at Harrowfen NHS Foundation Trust",
        "None",
        "None",
        "I was a director of Kestrelby Mining Ltd until March 2021.",
        "None",
    ]
    parish.add(app, parish.filled("Ada Quill", answers))
    (app.folder / "note.txt").write_text("My brother works for Orlop Marine.")
    app.run("add", "note.txt", "--to", "1")
    names = [f"Supplier {it} Ltd" for it in range(19_997)] + [
        "Harrowfen NHS FT",
        "Kestrelby Mining",
        "Orlop Marine",
    ]
    page = signed_in("rae")
    page.goto("/find")
    page.get_by_label("Choose a file of names").set_input_files(as_file("suppliers.txt", "\n".join(names)))
    expect(page.get_by_text("20,000 names")).to_be_visible()
    expect(page.get_by_role("region", name="Rows")).to_contain_text(
        re.compile("same name.*paid employment.*Nurse at")
    )
    found = table(downloaded(page, page.get_by_role("link", name="Download all the results")))
    assert {it["looked_for"] for it in found if it["quote"]} == set(names[-3:])


def test_a_published_register_has_only_what_is_reviewed_and_released(app, signed_in):
    answers = [*QUILL[:3], "My wife Nerys Quill is a trustee.", ""]
    parish.add(app, parish.filled("Ada Quill", answers, email="quill@example.org"), parish.filled("Bo Fell"))
    page, other = signed_in("rae"), signed_in("sam")
    review(page, 1)
    page.get_by_role("button", name="Verify the rest").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Bo Fell")

    def published():
        site = zipfile.ZipFile(
            io.BytesIO(downloaded(other, other.get_by_role("button", name="Website")).read_bytes())
        )
        rows = table(downloaded(other, other.get_by_role("button", name="CSV")))
        return "".join(site.read(it).decode() for it in site.namelist()) + str(rows), rows

    other.goto("/publish")
    text, rows = published()
    assert not re.search("Mill Lane|Nerys|example.org|Bo Fell", text)
    assert [it["answer"] for it in rows if it["type"] == "Land" or not it["type"]][:2] == [
        "Withheld",
        "Nothing to declare",
    ]
    assert (rows[0]["entity"], rows[-1]["answer"]) == ("Tarn Water plc", "Not answered")

    land = other.get_by_role("row", name="Mill Lane")
    land.get_by_label("Other words to publish").fill("A house in Fellside")
    land.get_by_role("button", name="Release").click()
    expect(
        other.get_by_role("button", name="Release", exact=True).and_(land.locator("button"))
    ).to_have_count(0)
    other.goto("/publish?name=Quill")
    other.get_by_role("row", name="Tarn Water").get_by_role("button", name="Withhold").click()
    expect(other.get_by_role("row", name="Tarn Water")).to_contain_text("by an officer")
    text, _ = published()
    assert "A house in Fellside" in text
    assert not re.search("Mill Lane|Tarn Water", text)
    other.get_by_role("button", name="Board report").click()
    expect(other.get_by_role("heading", name="Answers by question")).to_be_visible()
    expect(other.locator("body")).not_to_contain_text("Quill")
