"""What goes wrong on a real day, with two reviewers signed in, on both stores."""

import io
import re
import zipfile

import parish
import pytest
from conftest import EXAMPLES, chosen, downloaded, ready, review, table, upload
from playwright.sync_api import expect
from test_review import turned_pdf

pytestmark = pytest.mark.parametrize("store", ["sqlite", "postgres"])

QUILL = parish.filled(
    "Ada Quill", ["Shares in Tarn Water plc, worth £900.", "None", "", "School governor", "No"]
)
SHEET = """Timestamp,Full name,Do you have any paid employment?,Do you own any land?,Do you hold any shares?
2025-05-01 09:00,Ada Quill,None,No,Tarn Water plc
2025-05-02 09:00,Bo Fell,Nurse at Harrowfen Clinic Ltd,,No
2025-05-03 09:00,Cy Vale,No,No,No
"""
SURNAMES = ["Quill", "Fell", "Vale", "Moss", "Tarn", "Orlop", "Wexcombe", "Pellow", "Harrowfen"]


def correct(page, words):
    page.locator(".item", has_text=words).first.click()
    chosen(page).get_by_role("button", name="Correct").click()


def to_nil(page):
    correct(page, "Not answered")
    page.get_by_label("The form gives").select_option("NIL_DECLARED")


def save(page):
    page.locator("#editor").get_by_role("button", name="Save").click()


def refusal(page):
    return page.locator("#editor p[role=alert]")


def test_a_nil_cites_whole_words_of_its_own_answer_or_a_stated_source(app, signed_in):
    parish.add(
        app,
        QUILL,
        parish.filled("Bo Fell", ["None", "None", "Ask the governor. None. Or so I think", "No", "No"]),
    )
    (app.folder / "sheet.csv").write_text(SHEET)
    app.add("sheet.csv")
    pdf, page = app.add(EXAMPLES / "register/returns/pellow-2025.pdf"), signed_in("rae")
    for record in [1, 4]:
        review(page, record)
        to_nil(page)
        for words in ["No", "None", "."]:
            page.get_by_label("Where it is written").fill(words)
            with page.expect_response("**/reviews") as reply:
                save(page)
            assert reply.value.status == 422, (record, words)
            expect(page.locator("#place.problem")).to_be_visible()
        page.get_by_label("Where it is written").fill("")
        page.get_by_label("Or its source").fill("E-mail of 3 May")
        save(page)
        expect(chosen(page)).to_contain_text(re.compile("Nil declared.*Source: E-mail of 3 May"))

    review(page, pdf)
    to_nil(page)
    sheet = page.locator("div.sheet").first.bounding_box()
    page.mouse.move(sheet["x"] + 2, sheet["y"] + 60)
    page.mouse.down()
    page.mouse.move(sheet["x"] + 20, sheet["y"] + 200)
    page.mouse.up()
    expect(page.locator("#place.problem")).to_be_visible()
    save(page)
    expect(refusal(page)).not_to_be_empty()

    page = signed_in("sam")
    review(page, 2)
    correct(page, "Ask the governor")
    page.get_by_label("The form gives").select_option("NIL_DECLARED")
    page.get_by_label("Where it is written").fill("none")
    expect(page.locator("#place")).to_contain_text("Ask the governor. None")
    expect(page.locator("#place mark")).to_contain_text("None")
    save(page)
    expect(chosen(page)).to_contain_text("corrected by sam")


def test_what_is_typed_is_saved_or_asked_about(app, signed_in):
    parish.add(app, QUILL)
    page = signed_in("rae")
    review(page, 1)
    correct(page, "Tarn Water")
    page.get_by_label("Entity").fill("Tarn Gas plc")
    page.locator(".item", has_text="Not answered").click()
    page.get_by_role("button", name="Go on typing").click()
    expect(page.get_by_label("Entity")).to_have_value("Tarn Gas plc")
    page.get_by_role("button", name="Verify the rest").click()
    page.get_by_role("button", name="Save it").click()
    expect(page.get_by_text("Nothing waits for review.")).to_be_visible()
    row = app.exported()[0]["rows"][0]
    assert (row["entity"], row["review"]["status"]) == ("Tarn Gas plc", "corrected")


def test_keys_and_clicks_wait_for_a_slow_save(app, signed_in):
    parish.add(app, QUILL)
    page, held = signed_in("rae"), []
    review(page, 1)

    def holding(act):
        page.route("**/reviews", lambda route: held.append(route), times=1)
        act()
        while not held:
            page.wait_for_timeout(20)
        held.pop().continue_()

    page.locator(".item", has_text="Ada Quill").click()
    holding(lambda: page.keyboard.type("vcAvalanche Funds Ltd"))
    expect(page.get_by_label("Entity")).to_have_value("Avalanche Funds Ltd")
    page.keyboard.press("Enter")
    expect(chosen(page)).to_contain_text("corrected by rae")

    def two_clicks():
        page.locator(".item", has_text="Nil declared").first.click()
        chosen(page).get_by_role("button", name="Verify").click()
        page.locator(".item", has_text="Nil declared").last.click()

    holding(two_clicks)
    expect(page.locator(".item", has_text="verified by rae")).to_have_count(2)
    expect(chosen(page)).to_contain_text("Nil declared")
    expect(page.locator(".item").last).to_have_attribute("aria-current", "true")
    assert app.exported()[0]["register"]["status"] == "open"


def test_a_stale_tab_gets_a_conflict_and_keeps_its_typing(app, signed_in):
    parish.add(app, QUILL)
    first, stale = signed_in("rae"), signed_in("sam")
    review(first, 1)
    review(stale, 1)
    to_nil(first)
    first.get_by_label("Or its source").fill("E-mail of 3 May")
    save(first)
    expect(chosen(first)).to_contain_text("corrected by rae")

    stale.locator(".item", has_text="Not answered").click()
    stale.get_by_role("button", name="Add what was missed").click()
    stale.get_by_label("Entity").fill("Orlop Marine Ltd")
    stale.get_by_label("Or its source").fill("A call")
    save(stale)
    expect(refusal(stale)).to_contain_text("Rae reviewed this")
    expect(stale.get_by_label("Entity")).to_have_value("Orlop Marine Ltd")
    expect(stale.get_by_label("Or its source")).to_have_value("A call")
    row = app.exported()[0]["rows"][2]
    assert (row["outcome"], row["review"]["source"]) == ("NIL_DECLARED", "E-mail of 3 May")


def test_a_mistyped_sum_or_year_is_refused_and_the_log_is_in_plain_words(app, signed_in):
    parish.add(app, QUILL)
    page, other = signed_in("rae"), signed_in("sam")
    review(page, 1)
    correct(page, "Ada Quill")
    page.get_by_label("Signed").fill("2205-05-14")
    save(page)
    expect(refusal(page)).to_contain_text("2205")
    page.get_by_role("button", name="Cancel").click()
    correct(page, "Tarn Water")
    page.get_by_label("Amount").fill("£8,2000")
    save(page)
    expect(refusal(page)).to_contain_text("£8,2000")
    page.get_by_label("Amount").fill("£8,200")
    page.get_by_label("Or its source").fill("Letter of 4 May")
    save(page)
    expect(chosen(page)).to_contain_text("corrected by rae")

    review(other, 1)
    told = (
        "Corrected Tarn Water plc, under “Do you have any paid.*Amount.*GBP 900.*GBP 8,200.*Letter of 4 May"
    )
    expect(other.locator("#log")).to_contain_text(re.compile(told))


def test_every_file_and_member_has_a_result(app, signed_in):
    page, packed = signed_in("rae"), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted((parish.ROUND / "returns").iterdir()):
            archive.write(path, path.name)
        lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >> /ID [(a) (a)] /Root"
        archive.writestr("locked.pdf", turned_pdf(90).replace(b"/Root", lock.encode()))
    upload(page, {"returns.zip": packed.getvalue()})
    results = page.get_by_role("article").first.locator("tbody tr")
    expect(results.filter(has_text="added")).to_have_count(3)
    expect(results.filter(has_text="not read")).to_contain_text(re.compile("returns.zip.*pdf.*password"))

    page = signed_in("sam")
    upload(page, {"again.txt": (parish.ROUND / "returns/vale.txt").read_bytes()})
    repeated = page.get_by_role("row", name="again.txt").first
    expect(repeated).to_contain_text(re.compile("there already.*Cy Vale.*returns.zip"))


def test_a_sheet_that_has_grown_adds_only_its_new_row_and_shows_each_person_alone(app, signed_in):
    page = signed_in("rae")
    upload(page, {"responses.csv": SHEET})
    expect(page.get_by_text("Done: 1 added.")).to_be_visible()
    page = signed_in("sam")
    upload(page, {"responses (1).csv": f"{SHEET}2025-05-04 09:00,Di Moss,No,No,Fell Bank plc\n"})
    page.get_by_role("link", name="Di Moss").click()
    ready(page)
    assert [it["declarant"] for it in app.exported()] == ["Ada Quill", "Bo Fell", "Cy Vale", "Di Moss"]
    expect(page.locator("#sheets").get_by_role("row", name="Do you hold any shares?")).to_contain_text(
        "Fell Bank"
    )
    assert not re.search("Quill|Harrowfen", page.request.get("/api/v1/records/4/documents/0/text").text())


def test_a_reset_keeps_the_role_and_ends_tokens_and_sessions(app, signed_in, new_page):
    admin, viewer = signed_in("ines"), signed_in("vera", "viewer")
    token = {"authorization": f"Bearer {app.run('account', 'token', 'vera').strip()}"}
    program = new_page().request
    assert program.get("/api/v1/records", headers=token).ok
    admin.goto("/account")
    admin.get_by_label("New password for vera").fill("a newer password")
    admin.get_by_role("row", name="vera").get_by_role("button", name="Reset").click()
    expect(admin.get_by_text("Their sessions and tokens have ended.")).to_be_visible()
    assert program.get("/api/v1/records", headers=token).status == 401
    viewer.goto("/account")
    viewer.get_by_label("Name").fill("vera")
    viewer.get_by_label("Password").fill("a newer password")
    viewer.keyboard.press("Enter")
    expect(viewer.get_by_text("with the role viewer")).to_be_visible()


def test_gaps_has_a_pager_for_each_list_and_its_download_has_the_same_people(app, signed_in):
    names = [
        f"{first} {last}"
        for first in ["Ada", "Ben", "Cyd", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy"]
        for last in SURNAMES
    ]
    (app.folder / "roster.csv").write_text("\n".join(["name", *names]))
    app.run("register", "roster", "roster.csv")
    blank = ["None", "None", "", "None", "None"]
    parish.add(
        app, *(parish.filled(it, blank) for it in names[:70]), parish.filled(names[70], blank, date="")
    )
    page = signed_in("rae")
    page.goto("/gaps?period=2025")
    expect(page.get_by_role("heading", name="71 declarations have an unanswered section")).to_be_visible()
    absent = page.get_by_role("region", name="People with no form").locator("tbody tr")
    listed = absent.count()
    page.get_by_role("link", name="Next").first.click()
    expect(page.get_by_role("region", name="Unanswered").locator("tbody tr")).to_have_count(21)
    expect(absent).to_have_count(listed)
    assert listed == 11, "ten sent nothing, and one sent a form with no date"
    chase = table(downloaded(page, page.get_by_role("link", name="Download the chase list")))
    assert {it["name"] for it in chase} == set(names)
    package = io.BytesIO(page.request.get("/api/v1/export?format=datapackage&period=2025").body())
    assert names[70] in zipfile.ZipFile(package).read("gaps.csv").decode()
