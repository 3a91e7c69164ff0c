"""What is uploaded stays text, and what is refused says why."""

import parish
from conftest import EXAMPLES, ready
from playwright.sync_api import expect

NAME = "<img src=x onerror=window.ran=1>.html"
FORM = """<!doctype html><script>window.ran = 1</script><h1>Declaration of interests</h1>
<p>Name: Ada Quill<h2>1. Shares</h2><p>Shares in Tarn Water plc &lt;script&gt;window.ran=1&lt;/script&gt;
<h2>2. Directorships</h2><p>&lt;img src=x onerror=window.ran=1&gt;<h2>3. Outside employment</h2>
<h2>4. Family interests</h2><p>None.<img src=x onerror="window.ran=1">"""


def test_an_uploaded_page_never_runs(page):
    page.goto("/")
    page.locator("[multiple]").set_input_files(
        {"name": NAME, "mimeType": "text/html", "buffer": FORM.encode()}
    )
    page.get_by_role("link", name="Ada Quill").click()
    ready(page)
    expect(page.locator(".sheet")).to_contain_text("<script>window.ran=1</script>")
    expect(page.locator(".caption")).to_contain_text(NAME)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == FORM
    for path in ["/records/1", "/queue", "/people/1", "/records", "/gaps", f"/find?name={NAME}"]:
        page.goto(path)
        assert (page.evaluate("window.ran"), page.locator("main img").count()) == (None, 0), path


def test_a_file_over_the_limit_is_named_and_the_others_are_read(app, new_page):
    app.stop()
    app.start("--max-upload", "1")
    page = new_page()
    page.goto("/")
    files = {"huge.txt": b"x" * (2**20 + 1), "form.txt": (EXAMPLES / "declarations/1-prose.txt").read_bytes()}
    page.locator("[multiple]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    expect(page.locator("#refused")).to_contain_text("huge.txt was not stored: It is larger than 1 MiB")
    expect(page.get_by_text("Done: 1 added.")).to_be_visible()


def test_a_viewer_signs_in_and_is_offered_no_review(app, page):
    record = app.add(EXAMPLES / "declarations/1-prose.txt")
    app.run("account", "add", "root", "--role", "admin", given="a long password\n")
    app.run("account", "add", "vera", "--role", "viewer", given="another password\n")
    page.goto(f"/records/{record}")
    page.get_by_label("Name").fill("vera")
    page.get_by_label("Password").fill("a wrong password")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("password is wrong")
    page.get_by_label("Password").fill("another password")
    page.get_by_role("button", name="Sign in").click()
    ready(page)
    expect(page.get_by_role("button", name="Verify")).to_have_count(0)
    page.get_by_role("link", name="vera").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_an_admin_limits_an_account_and_deletes_a_person_after_seeing_what_goes(app, signed_in):
    (app.folder / "roster.csv").write_text("name,unit\nAda Quill,Estates\nBo Fell,Legal\n")
    app.run("register", "roster", "roster.csv")
    parish.add(
        app,
        parish.filled("Ada Quill"),
        parish.filled("Bo Fell"),
        parish.filled("Adah Quill", date="1 May 2023"),
    )
    admin, viewer = signed_in("ines"), signed_in("vera", "viewer")
    admin.goto("/account")
    row = admin.get_by_role("row", name="vera")
    row.get_by_text("Sees all units").click()
    row.get_by_label("Legal").check()
    row.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Sees Legal")
    viewer.goto("/people")
    expect(viewer.locator("tbody th bdi")).to_have_text(["Bo Fell"])

    admin.goto("/people/1")
    admin.get_by_role("link", name="Delete this person").click()
    expect(admin.get_by_role("heading", level=1)).to_have_text("Delete Ada Quill?")
    admin.get_by_role("checkbox", name="Adah Quill").check()
    admin.get_by_role("button", name="Delete Ada Quill").click()
    expect(admin.locator("#result li")).to_contain_text(["Ada Quill", "Adah Quill", "line in the roster"])
    assert [it["declarant"] for it in app.exported()] == ["Bo Fell"]
