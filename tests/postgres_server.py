"""A PostgreSQL cluster of the tests' own, on a free port of the loopback address."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path


def programs():
    """The folder of `initdb` and `pg_ctl`, which Debian keeps off the PATH, or None."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (debians and debians[-1])
    return Path(found).parent if found else None


class Postgres:
    def __enter__(self):
        self._folder, self._databases = Path(tempfile.mkdtemp(prefix="playprint-")), count()
        # It will not run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._run("initdb", "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "-l", self._folder / "log", "-o", options)

    def crash(self):
        """It gets no time to save, and recovers from its log at the next start."""
        self._run("pg_ctl", "stop", "--wait", "-m", "immediate")

    def new_database(self):
        """Its address."""
        import psycopg

        host, name = f"postgresql://tests@127.0.0.1:{self._port}", f"game{next(self._databases)}"
        with psycopg.connect(f"{host}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{host}/{name}"

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(
            command, check=True, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL
        )
