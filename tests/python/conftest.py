"""These tests run against the installed package, in a folder away from the checkout."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("affiant")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AFFIANT_CONFIG", "")
    monkeypatch.setenv("AFFIANT_CACHE", str(tmp_path / "cache"))
    return tmp_path


@pytest.fixture
def command():
    """The lines of JSON that the package's own `affiant` command prints."""

    def run(*arguments):
        done = subprocess.run([COMMAND, *arguments, "--format", "jsonl"], capture_output=True, check=False)
        assert done.returncode in (0, 1), done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture
def endless_pdf():
    """Fifteen drawings that each draw the next ten times."""
    names = " ".join(f"/X{at} {at + 4} 0 R" for at in range(15))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 9 9] /Contents 4 0 R /Resources << /XObject << {names} >> >> >>",
    ]
    for at in range(15):
        data = f"/X{at + 1} Do " * 10
        objects.append(f"<< /Subtype /Form /BBox [0 0 9 9] /Length {len(data)} >>\nstream\n{data}\nendstream")
    body = "".join(f"{number} 0 obj\n{it}\nendobj\n" for number, it in enumerate(objects, 1))
    Path("endless.pdf").write_text(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n")
    return "endless.pdf"
