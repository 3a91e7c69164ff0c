"""A parser that hangs or dies costs one file, and the interpreter stays free meanwhile."""

import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import affiant
import pytest


def when_parsing(act):
    """Acts from another thread once there is a parser, which it can only do while the GIL is free."""

    def wait():
        while True:
            found = subprocess.run(
                ["pgrep", "-P", str(os.getpid()), "-f", "_child.py"], capture_output=True, check=False
            )
            if found.stdout:
                return act(int(found.stdout.split()[0]))
            time.sleep(0.01)

    threading.Thread(target=wait, daemon=True).start()


def test_a_crash_is_an_exception(endless_pdf):
    when_parsing(lambda parser: os.kill(parser, signal.SIGSEGV))
    with pytest.raises(affiant.UnreadableError) as caught:
        affiant.extract(endless_pdf, limits=affiant.Limits(seconds=60))
    assert caught.value.code == "crashed"
    assert affiant.extract("examples/round/raman.pdf")[0].declarant


def test_a_hang_ends_at_the_limit(endless_pdf):
    with pytest.raises(affiant.UnreadableError) as caught:
        affiant.read_text(endless_pdf, limits=affiant.Limits(seconds=0.3))
    assert caught.value.code == "limit_exceeded"


def test_ctrl_c_is_heard_in_mid_parse(endless_pdf):
    # A process that was started in the background ignores it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    parsers = []
    when_parsing(lambda parser: (parsers.append(parser), signal.raise_signal(signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        affiant.extract(endless_pdf, limits=affiant.Limits(seconds=60))
    # It is still there to be killed, so the call did not wait for it.
    os.kill(parsers[0], signal.SIGKILL)


def test_no_code_among_the_documents_is_run():
    for name in ("affiant.py", "importlib.py", "sitecustomize.py"):
        Path(name).write_text("open('ran', 'w')")
    assert affiant.extract("examples/round/raman.pdf") and not Path("ran").exists()
