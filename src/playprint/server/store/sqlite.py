"""The store as one file in a folder."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playprint.errors import InputError
from playprint.server.store import schema
from playprint.server.store.database import Connection, Database, Row, StoreError

FILE = "profiles.sqlite"
_BUSY_SECONDS = 5  # How long a write waits for another process; sqlite3's usual.
_READERS_MILLISECONDS = 50  # A call's reading ends within this, and an export's does not.
_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON", "foreign_keys = ON")


class _Connection:
    def __init__(self, path: Path) -> None:
        self._sqlite = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.close = self._sqlite.close

    def __call__(self, statement: str, *values: object) -> list[Row]:
        return self._sqlite.execute(statement, values).fetchall()


class SQLite(Database):
    """Each change is with the operating system once it is committed."""

    _failure, _begin_reading, _begin_writing = sqlite3.Error, "BEGIN", "BEGIN IMMEDIATE"

    def __init__(self, folder: Path, *, shared: bool) -> None:
        super().__init__()
        self.name, self.shared, self._path = FILE, shared, folder / FILE
        # SQLite's own writers wait for each other by sleeping.
        self._writer = threading.Lock()
        create_private(self._path)
        with self.writing() as sql:
            [(version,)] = sql("PRAGMA user_version")
            if steps := self._steps_to_take(version, schema.SQLITE):
                for step in (*steps, f"PRAGMA user_version = {max(schema.SQLITE)}"):
                    sql(step)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._writer, super().writing() as connection:
            yield connection

    def overwrite_deleted(self) -> bool:
        """The log still holds the old pages. To wait long for a reader would hold up everyone."""
        wait = "PRAGMA busy_timeout = {}".format
        with self._writer, self._connection(wait(_READERS_MILLISECONDS), ()) as (sql, _):
            [(busy, *_)] = sql("PRAGMA wal_checkpoint(TRUNCATE)")
            sql(wait(1000 * _BUSY_SECONDS))
        return not busy

    def _connect(self) -> Connection:
        connection = _Connection(self._path)
        try:
            for pragma in _PRAGMAS:
                connection(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection


def create_private(path: Path) -> None:
    """A database's file and its folder, if they are missing. Only the file's owner may read it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Closing a file that this process has open elsewhere would release SQLite's locks.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error}") from None


@contextmanager
def unmigrated(folder: Path) -> Iterator[Path]:
    """The folder, or a copy if its schema is older, since an older server may still be using it."""
    with TemporaryDirectory() as spare:
        try:
            with closing(sqlite3.connect(folder / FILE, timeout=_BUSY_SECONDS)) as original:
                [(version,)] = original.execute("PRAGMA user_version")
                if is_older := version < max(schema.SQLITE):
                    with closing(sqlite3.connect(Path(spare, FILE))) as copy:
                        original.backup(copy)
        except sqlite3.Error as error:
            raise StoreError(f"{FILE} cannot be used: {error}") from error
        yield Path(spare) if is_older else folder


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """A server that does not expect another would miss its records. The lock ends with us."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "server.lock", timeout=1, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{folder} cannot hold profiles: {error}") from None
    with closing(lock):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            raise InputError(
                f"another server is using {folder}; stop it, or give another --data"
            ) from None
        yield
