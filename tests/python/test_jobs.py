import json
import re
import subprocess
import sys
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import affiant
import pytest
from conftest import COMMAND, ROOT


def test_a_pack_is_the_commands(command):
    merged = affiant.pack("examples/packs/motor")
    assert [merged.to_dict()] == command("pack", "examples/packs/motor")
    conflict = merged.conflicts[0]
    assert merged.fields[conflict.field].value == conflict.values[0].value != conflict.values[-1].value
    with pytest.raises(affiant.UnreadableError) as caught:
        affiant.pack("examples/round")
    assert caught.value.code == "incomplete_pack"


def test_filings_answer_with_decimals_or_abstain(command):
    question = "What was Halvard's revenue in 2024?"
    answer = affiant.ask(question, "examples/filings", search="lexical")
    assert (answer.value, answer.unit, answer.citations[0].quote) == (Decimal(840_000_000), "USD", "840,000")
    assert [answer.to_dict()] == command("ask", question, "examples/filings", "--search", "lexical")
    filings = affiant.Filings("examples/filings", search="lexical", index=False)
    assert filings.ask("What was Halvard's revenue in 2011?").reason_code == "period_absent"
    with pytest.raises(affiant.UnreadableError):
        affiant.Filings("examples/round/raman.pdf")


def test_masking_is_the_commands_and_sends_nothing_without_its_model(command):
    masked = affiant.mask("examples/round", patterns_only=True)
    assert [it.to_dict() for it in masked] == command("mask", "examples/round", "--mask-patterns-only")
    assert "Lindqvist" not in masked[3].text
    with pytest.raises(affiant.ModelError):
        affiant.mask("examples/round", ner_model=Path("examples").absolute())


def test_a_register_gives_its_records_and_its_failures(command):
    Path("empty.txt").touch()
    command("add", "examples/round", "examples/packs/motor", "empty.txt", "--register", "kept")
    register = affiant.Register("kept")
    with pytest.warns(affiant.UnreadableWarning, match="empty.txt"):
        stored = register.declarations()
    assert [it.to_dict() for it in stored] == command("export", "--register", "kept")
    assert [it.to_dict() for it in register.packs()] == command(
        "export", "--register", "kept", "--kind", "packs"
    )
    assert {it["record"] for it in stored.rows()} == {it.register.id for it in stored}
    with pytest.raises(affiant.RegisterError):
        affiant.Register("absent").declarations()


def test_a_model_is_sent_masked_text_and_its_key():
    asked = []

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(
                (self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"])))
            )
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        model = affiant.Model(url, "small", key="sesame", patterns_only=True, cache=False)
        with pytest.raises(affiant.ModelError):
            affiant.extract("examples/round/lindqvist.pdf", model=model)
        server.shutdown()
    assert "sesame" not in repr(model)
    assert asked and all(key == "Bearer sesame" and b"Lindqvist" not in body for key, body in asked)
    assert json.loads(asked[0][1])["model"] == "small"


def test_the_command_has_its_exit_statuses():
    def status(*arguments):
        return subprocess.run([COMMAND, *arguments], capture_output=True, check=False).returncode

    assert [status("--version"), status("extract", "absent.pdf"), status("extract")] == [0, 1, 2]


def test_the_stubs_fit_the_native_module():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "affiant._native"], check=True)


def test_the_guides_examples_run(command):
    command("add", "examples/round")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    offline = [it for it in blocks if "affiant.Model(" not in it]
    assert len(offline) > 5
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", "\n".join(offline)], check=True)
