"""Returns on an invented parish council's form."""

from conftest import ROOT

ROUND = ROOT / "crates/affiant/tests/fixtures/round"
BLANK = (ROUND / "blank.txt").read_text()


def filled(name, answers=("None",) * 5, date="14 May 2025", email=""):
    head, *questions = BLANK.strip().rsplit("\n\n", 5)
    for label, value in [("Full name:", name), ("Date:", date), ("E-mail:", email)]:
        head = head.replace(label, f"{label} {value}")
    return "\n\n".join([head, *(f"{it}\n{answer}" for it, answer in zip(questions, answers, strict=True))])


def add(app, *returns):
    """Adds returns in order, so that their records are numbered so."""
    for text in returns:
        path = app.folder / f"return-{len(list(app.folder.glob('return-*'))):03}.txt"
        path.write_text(text)
    app.run("add", *sorted(app.folder.glob("return-*")), "--blank", ROUND / "blank.txt", "--jobs", "1")
