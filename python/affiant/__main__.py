"""The `affiant` command."""

import signal
import sys

from affiant import _native
from affiant._settings import Parser


def main() -> int:
    # Python's own handler would wait for the command to end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    parser = Parser.within()
    return _native.command(["affiant", *sys.argv[1:]], parser.program, parser.arguments)


if __name__ == "__main__":
    sys.exit(main())
