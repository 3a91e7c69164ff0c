"""Kills affiant at random points of adding, reviewing, deleting and upgrading, and checks the register each time.

The tests run a few kills. For the long run: scripts/kills.py target/release/affiant --count 1000
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "crates/affiant/tests/fixtures"
HEADER = "Name,Date,Shares,Directorships,Outside employment,Family interests\n"
ROWS = [
    "Ada Quillfeather,1 May 2025,Zennorby plc,None,None,None\n",
    "Bo Fell,2 May 2025,None,None,None,None\n",
]
# What differs from one run to the next.
TIMES = {"at", "added_at"}


@dataclass
class Work:
    """A command, the register that it starts from, and its time and result when it is left alone."""

    arguments: list[str]
    start: Path | None
    seconds: float = 0
    before: object = None
    after: object = None


class Office:
    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder, self.register = program, folder, folder / "register"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("AFFIANT_")}
        self.env |= {"AFFIANT_CONFIG": "", "AFFIANT_USER": "ines", "AFFIANT_REGISTER": "register"}

    def start(self, arguments: list[str]) -> subprocess.Popen[str]:
        command, pipe = [self.program, *arguments], subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=pipe, stderr=pipe, text=True)

    def run(self, *arguments: str, allowed: str = "\0") -> str:
        process = self.start(list(arguments))
        out, errors = process.communicate()
        assert process.returncode == 0 or allowed in errors, errors
        return out

    def reset(self, start: Path | None) -> None:
        shutil.rmtree(self.register, ignore_errors=True)
        if start:
            shutil.copytree(start, self.register)

    def records(self) -> list[object]:
        def timeless(fields: dict[str, object]) -> dict[str, object]:
            return {name: value for name, value in fields.items() if name not in TIMES}

        lines = self.run("export", "--format", "jsonl", allowed="there is no register").splitlines()
        return [json.loads(it, object_hook=timeless) for it in lines]

    def is_sound(self) -> bool:
        with closing(sqlite3.connect(self.register / "register.sqlite")) as store:
            return store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    def has_bytes(self, words: bytes) -> bool:
        return any(words in it.read_bytes().lower() for it in self.register.iterdir())


def prepare(office: Office) -> dict[str, Work]:
    (office.folder / "in").mkdir()
    (office.folder / "sheet.csv").write_text(HEADER + "".join(ROWS))
    for number in range(40):
        answers = (
            f"1. Shares\nShares in Tarn {number} plc.\n\n2. Directorships\nNone.\n\n3. Outside employment\n"
        )
        form = f"Declaration of interests\n\nName: Cy Vale\nReference: E{number}\n\n{answers}\n4. Family interests\nNone."
        (office.folder / f"in/{number:02}.txt").write_text(form)
    office.run("add", "sheet.csv", "in", "--profile", "standard")
    filled = shutil.copytree(office.register, office.folder / "filled")
    (old := office.folder / "old").mkdir()
    shutil.copy(FIXTURES / "register-1/register.sqlite", old)
    works = {
        "add": Work(["add", "sheet.csv", "in", "--profile", "standard", "--format", "jsonl"], None),
        "review": Work(["review", "3", "verify"], filled),
        "forget": Work(["register", "forget", "--person", "1", "--yes"], filled),
        "upgrade": Work(["list"], old),
    }
    for work in works.values():
        office.reset(work.start)
        work.before = office.records()
        office.reset(work.start)
        started = time.monotonic()
        office.run(*work.arguments)
        work.seconds, work.after = time.monotonic() - started, office.records()
    return works


def kill(office: Office, name: str, work: Work, share: float) -> bool:
    """Says whether the kill came before the command had ended."""
    office.reset(work.start)
    process = office.start(work.arguments)
    time.sleep(work.seconds * share)
    process.kill()
    said = process.communicate()[0]
    now = office.records()
    if name == "add":
        assert isinstance(work.after, list) and now == work.after[: len(now)], "a record is not whole"
        reported = sum(len(json.loads(it)["records"]) for it in said.split("\n")[:-1])
        assert len(now) >= reported, "a file that was reported is lost"
    else:
        assert now == work.after or (now == work.before and process.returncode != 0), "it is half done"
    if now != work.after:
        office.run(*work.arguments)
        assert office.records() == work.after, "running it again gives another result"
    assert office.is_sound()
    assert name != "forget" or not (office.has_bytes(b"quillfeather") or office.has_bytes(b"zennorby"))
    return process.returncode != 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    chance, landed = random.Random(given.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        office = Office(str(Path(given.program).resolve()), Path(folder))
        works = list(prepare(office).items())
        while landed.total() < given.count:
            name, work = works[landed.total() % len(works)]
            landed[name] += kill(office, name, work, chance.random())
    print(f"Nothing was lost or left in {landed.total()} kills: {dict(landed)}")


if __name__ == "__main__":
    main()
