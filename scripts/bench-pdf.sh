#!/usr/bin/env bash
# Times affiant beside pdftotext and pdfplumber on the PDFs in a folder, after installing them: bench-pdf.sh FOLDER.
set -euo pipefail
folder=$(realpath "${1:?give a folder of declarations in PDF}")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=scripts/toolchain.sh
source scripts/toolchain.sh

need_rust
need pdftotext poppler poppler-utils
venv=$(cache_folder)/pdfplumber
need_venv "$venv" pdfplumber==0.11.11
PDFPLUMBER_PYTHON=$venv/bin/python exec cargo bench --locked --package affiant --bench pdf -- "$folder"
