"""A PostgreSQL server of the tests' own, on a free loopback port."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

# PostgreSQL refuses to run as root.
USER = 65534 if os.geteuid() == 0 else None


class Postgres:
    def run(self, name, *arguments):
        # Debian keeps the server's programs off the path.
        program = max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=name)
        subprocess.run(
            [program, *arguments], cwd=self.folder, user=USER, check=True, stdout=subprocess.DEVNULL
        )

    def __enter__(self):
        self.folder, self.numbers = tempfile.mkdtemp(dir="/tmp"), itertools.count()
        if USER:
            os.chown(self.folder, USER, USER)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.run(
            "initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"
        )
        settings = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off"
        self.run("pg_ctl", "start", "-D", "data", "--wait", "--log", "log", "-o", settings)
        return self

    def __exit__(self, *_):
        self.run("pg_ctl", "stop", "-D", "data", "--wait", "--mode", "immediate")
        shutil.rmtree(self.folder)

    def new_database(self):
        name = f"register{next(self.numbers)}"
        self.run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "test", name)
        return f"postgres://test@127.0.0.1:{self.port}/{name}"
