#!/usr/bin/env bash
# Remakes the tests' binary fixtures and the example pack from their sources. Needs soffice, chromium, and python3
# with pyarrow.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
forms=$root/crates/affiant/tests/fixtures
cells=$root/crates/document/tests/fixtures
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A profile of its own keeps LibreOffice apart from one that is already open.
office() {
    soffice "-env:UserInstallation=file://$scratch/office" --headless "$@" >/dev/null
}

browser=(chromium --headless --disable-gpu --disable-background-networking "--user-data-dir=$scratch/browser")
# Chromium's sandbox refuses to start as root.
if [ "$(id -u)" -eq 0 ]; then
    browser+=(--no-sandbox)
fi
"${browser[@]}" --no-pdf-header-footer "--print-to-pdf=$forms/declaration.pdf" \
    "file://$forms/sources/declaration.html"
"${browser[@]}" --no-pdf-header-footer "--print-to-pdf=$forms/filing.pdf" \
    "file://$root/examples/filings/halvard-2024.html"
"${browser[@]}" --no-pdf-header-footer "--print-to-pdf=$root/examples/register/returns/pellow-2025.pdf" \
    "file://$forms/sources/return.html"
for source in "$forms"/sources/pack/*.html; do
    "${browser[@]}" --no-pdf-header-footer "--print-to-pdf=$root/examples/packs/motor/$(basename "$source" .html).pdf" \
        "file://$source"
done

office --infilter='HTML (StarWriter)' --convert-to 'docx:MS Word 2007 XML' --outdir "$forms" \
    "$forms/sources/declaration.html"
for format in xlsx xls ods; do
    # Commas, double quotes, UTF-8.
    office --infilter=CSV:44,34,76 --convert-to "$format" --outdir "$forms" "$forms/sources/declaration.csv"
    office --convert-to "$format" --outdir "$cells" "$cells/sources/cells.fods"
done

office --convert-to 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"true"}}' \
    --outdir "$forms" "$forms/sources/declaration-form.fodt"

cd "$forms"
python3 -m zipfile --create declaration.zip declaration.docx
python3 - <<'PYTHON'
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

mail = EmailMessage(policy=SMTP)
mail["From"] = "Marisol Penhaligon <marisol@example.org>"
mail["To"] = "governance@example.org"
mail["Date"] = "Thu, 13 Mar 2025 09:30:00 +0000"
mail["Subject"] = "My declaration of interests"
mail.set_content("Hello,\n\nPlease find my declaration of interests attached.\n\nMarisol\n")
kind = "vnd.openxmlformats-officedocument.wordprocessingml.document"
mail.add_attachment(Path("declaration.docx").read_bytes(), "application", kind, filename="declaration.docx")
mail.set_boundary("part")
Path("declaration.eml").write_bytes(bytes(mail))
PYTHON
python3 - <<'PYTHON'
import pyarrow
import pyarrow.parquet

text = open("../../../../examples/filings/halvard-2023.txt").read().split("invented.")[1]
rows = {"ticker": ["HGW"] * 2, "fiscal_year": [2023] * 2, "text": text.split("Item 8. Financial Statements")}
pyarrow.parquet.write_table(pyarrow.table(rows), "filings.parquet")
PYTHON
