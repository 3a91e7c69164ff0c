"""Writes examples/round and examples/blank: an invented body's own form, and six invented returns on it.

It needs LibreOffice's `soffice` and the Carlito and DejaVu fonts. One version of them gives the same bytes.
"""

import json
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SCHEMAS = "http://schemas.openxmlformats.org"
WORD = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
WIDTH = 9600  # Of the text, in twentieths of a point.

Pair = tuple[str, str]


@dataclass(frozen=True)
class Return:
    """What one person entered. A pair is the two boxes of a question, or its tick and its details."""

    file: str
    name: str = ""
    staff_number: str = ""
    post: str = ""
    team: str = ""
    employment: Pair = ("", "")
    directorships: Sequence[tuple[str, str, str]] = ()
    shares: Pair = ("", "")
    land: Pair = ("", "")
    gifts: Pair = ("", "")
    relationships: Pair = ("", "")
    signature: str = ""
    date: str = ""
    received: Pair = ("", "")


BLANK = Return("declaration-of-interests.docx")
RETURNS = [
    Return(
        "adeyemi.docx",
        name="Folasade Adeyemi",
        staff_number="40217",
        post="Director of Finance",
        team="Finance",
        employment=("None", "Quantity surveyor, Harbottle & Crewe LLP"),
        directorships=[
            ("Ferrowby Credit Union Ltd", "Non-executive director", "Me"),
            ("Saltings Youth Theatre", "Trustee", "Me"),
        ],
        shares=("1,200 ordinary shares in Norvane Water plc", "None"),
        land=("14 Teasel Close, Ferrowby (our home, owned jointly)", "As above"),
        gifts=("No", ""),
        relationships=("No", ""),
        signature="F. Adeyemi",
        date="14 April 2025",
    ),
    Return(
        "brannigan.pdf",
        name="Declan Brannigan",
        staff_number="38841",
        post="Repairs Manager",
        team="Property Services",
        employment=("None", "None"),
        directorships=[("Brannigan Joinery Ltd", "Director (resigned 30 September 2024)", "Me")],
        shares=("None", "None"),
        land=("None", "None"),
        gifts=("Yes", "Two rugby tickets from Ostler Roofing Ltd, about £90, February 2025"),
        relationships=("Yes", "My brother is a contracts manager at Ostler Roofing Ltd."),
        signature="D Brannigan",
        date="22/04/2025",
        received=("M. Tolhurst", "24/04/2025"),
    ),
    Return(
        "kowalczyk.docx",
        name="Marta Kowalczyk",
        staff_number="41562",
        post="Lettings Officer",
        team="Neighbourhoods",
        employment=("None", "None"),
        directorships=[("None", "", "")],
        shares=("Nil", "Nil"),
        land=("N/A", "N/A"),
        gifts=("No", ""),
        relationships=("No", ""),
        signature="Marta Kowalczyk",
        date="3 April 2025",
    ),
    Return(
        "lindqvist.pdf",
        name="Tomas Lindqvist",
        staff_number="39078",
        post="Development Surveyor",
        team="New Homes",
        employment=("Part-time lecturer at Ferrowby Technical College", ""),
        directorships=[("None", "", "")],
        shares=("None", "None"),
        land=("Flat 3, 27 Maltkiln Lane, Eskerton (let to a tenant)", "None"),
        relationships=("No", ""),
        signature="T. Lindqvist",
        date="28 April 2025",
        received=("M. Tolhurst", "29/04/2025"),
    ),
    Return(
        "pemberton.docx",
        name="Hugh Pemberton",
        staff_number="36190",
        post="Head of Procurement",
        team="Corporate Services",
        employment=("none", "Practice nurse, Withy Bank Surgery"),
        directorships=[("Pemberton Garden Design Ltd", "Director", "Partner")],
        shares=("Calloway Homes plc, worth about £6,500", "Pemberton Garden Design Ltd (100%)"),
        land=("none", "none"),
        gifts=("Yes", "Awards dinner as a guest of Tidewell Lifts Ltd, £75"),
        relationships=("No", ""),
        signature="H J Pemberton",
        date="17/04/2025",
    ),
    Return(
        "raman.pdf",
        name="Anjali Raman",
        staff_number="42305",
        post="Solicitor",
        team="Legal and Governance",
        employment=("None", "Train driver, Eskerton Light Railway"),
        directorships=[("Eskerton Advice Centre", "Trustee", "Me")],
        shares=("None", "None"),
        land=("None", "None"),
        gifts=("No", "N/A"),
        relationships=("No", "N/A"),
        signature="Anjali Raman",
        date="9th April 2025",
        received=("M. Tolhurst", "10/04/2025"),
    ),
]

# A style's paragraph properties, and its run properties.
STYLES = {
    "Normal": ('<w:spacing w:before="50" w:after="50"/>', ""),
    "Title": ('<w:spacing w:after="120"/>', '<w:b/><w:color w:val="1F4E5F"/><w:sz w:val="34"/>'),
    "Heading1": (
        '<w:keepNext/><w:spacing w:before="260"/><w:outlineLvl w:val="0"/>',
        '<w:b/><w:color w:val="1F4E5F"/><w:sz w:val="25"/>',
    ),
    "Guidance": ('<w:keepNext/><w:spacing w:after="100"/>', '<w:color w:val="444444"/><w:sz w:val="20"/>'),
    "Label": ("<w:keepNext/>", "<w:b/>"),
    "Example": ("", '<w:color w:val="777777"/>'),
    "Footer": ("", '<w:color w:val="777777"/><w:sz w:val="16"/>'),
}


def paragraph(text: str, style: str = "Normal") -> str:
    run = f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r>' if text else ""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run}</w:p>'


def cells(*texts: str, style: str = "Normal") -> list[Pair]:
    return [(text, style) for text in texts]


def labelled(*pairs: Pair) -> list[Pair]:
    return [cell for label, value in pairs for cell in [(label, "Label"), (value, "Normal")]]


def table(percents: Sequence[int], *rows: Sequence[Pair]) -> str:
    widths = [WIDTH * percent // 100 for percent in percents]

    def cell(width: int, text: str, style: str) -> str:
        shade = '<w:shd w:val="clear" w:color="auto" w:fill="E3EDF0"/>' if style == "Label" else ""
        look = f'<w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}</w:tcPr>'
        return f"<w:tc>{look}{paragraph(text, style)}</w:tc>"

    sides = ["top", "left", "bottom", "right", "insideH", "insideV"]
    borders = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="8A9BA1"/>' for side in sides)
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    lines = ("".join(cell(width, *it) for width, it in zip(widths, row, strict=True)) for row in rows)
    body = "".join(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{line}</w:tr>" for line in lines)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{WIDTH}" w:type="dxa"/><w:tblBorders>{borders}</w:tblBorders>'
        '<w:tblLayout w:type="fixed"/><w:tblCellMar><w:left w:w="100" w:type="dxa"/>'
        f'<w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"
    )


def question(heading: str, guidance: str) -> str:
    return paragraph(heading, "Heading1") + paragraph(guidance, "Guidance")


def you_and_partner(answers: Pair) -> str:
    return table([50, 50], cells("You", "Your spouse or partner", style="Label"), cells(*answers))


def yes_or_no(tick: str, details: str) -> str:
    boxes = "      ".join(f"{'☒' if word == tick else '☐'} {word}" for word in ["Yes", "No"])
    return paragraph(boxes) + table([25, 75], labelled(("If yes, give details", details)))


def form(it: Return) -> list[str]:
    spare = [("", "", "")] * (3 - len(it.directorships))
    return [
        paragraph("Ferrowby Vale Housing Association", "Label"),
        paragraph("Annual Declaration of Interests 2025/26", "Title"),
        paragraph(
            "Our Code of Conduct asks all staff to declare their interests once a year. Please answer every "
            "question, and write “None” where you have nothing to declare. Send the form to the Governance "
            "Team by 30 April 2025."
        ),
        paragraph("Your details", "Heading1"),
        table(
            [15, 35, 18, 32],
            labelled(("Full name", it.name), ("Staff number", it.staff_number)),
            labelled(("Job title", it.post), ("Department", it.team)),
        ),
        question(
            "1. Other employment",
            "Give any paid work outside the Association, including self-employment and consultancy. "
            "Name the employer and the job.",
        ),
        you_and_partner(it.employment),
        question(
            "2. Directorships and trusteeships",
            "List each company or charity of which you or your partner are a director or trustee, "
            "whether paid or unpaid.",
        ),
        table(
            [45, 35, 20],
            cells("Organisation", "Position", "Held by", style="Label"),
            cells("e.g. Anytown Builders Ltd", "Director", "Partner", style="Example"),
            *(cells(*row) for row in [*it.directorships, *spare]),
        ),
        question(
            "3. Shareholdings",
            "Name any company that might do business with the Association and in which shares are held. "
            "You need not list pension funds or unit trusts.",
        ),
        you_and_partner(it.shares),
        question(
            "4. Land and property",
            "Give the address of any land or property owned or leased in the districts where we have homes.",
        ),
        you_and_partner(it.land),
        question(
            "5. Gifts and hospitality",
            "In the last 12 months, have you accepted a gift or hospitality worth more than £25 from a "
            "tenant, contractor or supplier?",
        ),
        yes_or_no(*it.gifts),
        question(
            "6. Close relationships",
            "Are you related to, or a close friend of, a board member, a tenant or anyone who works for "
            "one of our contractors?",
        ),
        yes_or_no(*it.relationships),
        paragraph("Declaration", "Heading1"),
        paragraph(
            "I confirm that this form is complete and correct to the best of my knowledge. I will tell the "
            "Governance Team of any change within 28 days."
        ),
        table([15, 45, 10, 30], labelled(("Signed", it.signature), ("Date", it.date))),
        paragraph("For office use only", "Heading1"),
        table([15, 35, 20, 30], labelled(("Received by", it.received[0]), ("Date received", it.received[1]))),
        paragraph(""),
    ]


def styles() -> str:
    def style(name: str, layout: str, look: str) -> str:
        default, base = (' w:default="1"', "") if name == "Normal" else ("", '<w:basedOn w:val="Normal"/>')
        return (
            f'<w:style w:type="paragraph"{default} w:styleId="{name}">'
            f'<w:name w:val="{name.replace("Heading", "heading ")}"/>{base}'
            f"<w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr></w:style>"
        )

    return (
        f"<w:styles {WORD}><w:docDefaults><w:rPrDefault><w:rPr>"
        '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="22"/><w:lang w:val="en-GB"/>'
        "</w:rPr></w:rPrDefault></w:docDefaults>"
        f"{''.join(style(name, *it) for name, it in STYLES.items())}</w:styles>"
    )


def relationships(**targets: str) -> str:
    each = (f'<Relationship Id="{k}" Type="{RELATIONS}/{k}" Target="{to}"/>' for k, to in targets.items())
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(each)}</Relationships>'


def write_docx(path: Path, entered: Return) -> None:
    kinds = {"document": "document.main", "styles": "styles", "footer": "footer"}
    types = "".join(
        f'<Override PartName="/word/{part}.xml" '
        f'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>'
        for part, kind in kinds.items()
    )
    page = (
        '<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>'
        '<w:pgMar w:top="1300" w:right="1153" w:bottom="1700" w:left="1153" w:header="700" w:footer="700" '
        'w:gutter="0"/></w:sectPr>'
    )
    body = "".join(form(entered)) + page
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{types}</Types>",
        "_rels/.rels": relationships(officeDocument="word/document.xml"),
        "word/document.xml": f'<w:document {WORD} xmlns:r="{RELATIONS}"><w:body>{body}</w:body></w:document>',
        "word/_rels/document.xml.rels": relationships(styles="styles.xml", footer="footer.xml"),
        "word/styles.xml": styles(),
        "word/footer.xml": f"<w:ftr {WORD}>{paragraph('Form GOV 4, revised March 2025', 'Footer')}</w:ftr>",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            content = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0)), content, zipfile.ZIP_DEFLATED)


def without_times(pdf: bytes) -> bytes:
    """Blanks what differs from run to run. No length changes, so the file's offsets stay right."""
    varying = rb"/CreationDate\s*\([^)]*\)|/ID\s*\[\s*<\w+>\s*<\w+>\s*\]|/DocChecksum\s*/\w+"
    return re.sub(varying, lambda found: b" " * len(found[0]), pdf)


def write_pdf(path: Path, entered: Return, scratch: Path) -> None:
    source = scratch / f"{path.stem}.docx"
    write_docx(source, entered)
    untagged = json.dumps({"UseTaggedPDF": {"type": "boolean", "value": "false"}})
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    convert = ["--convert-to", f"pdf:writer_pdf_Export:{untagged}", "--outdir", str(scratch), str(source)]
    subprocess.run(["soffice", profile, "--headless", *convert], check=True, stdout=subprocess.DEVNULL)
    path.write_bytes(without_times(source.with_suffix(".pdf").read_bytes()))


def main() -> None:
    for folder in ["blank", "round"]:
        (EXAMPLES / folder).mkdir(parents=True, exist_ok=True)
    write_docx(EXAMPLES / "blank" / BLANK.file, BLANK)
    with tempfile.TemporaryDirectory() as scratch:
        for entered in RETURNS:
            path = EXAMPLES / "round" / entered.file
            if path.suffix == ".pdf":
                write_pdf(path, entered, Path(scratch))
            else:
                write_docx(path, entered)


if __name__ == "__main__":
    main()
