"""A child process that parses files, so that a parser's crash is not the interpreter's.

It is run as a script with the path of the native module, and imports nothing else of the package, to start quickly.
"""

import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec

if __name__ == "__main__":
    loader = ExtensionFileLoader("_native", sys.argv[1])
    native = loader.create_module(ModuleSpec("_native", loader, origin=sys.argv[1]))
    loader.exec_module(native)
    sys.exit(native.command(["affiant", *sys.argv[2:]], sys.executable, []))
