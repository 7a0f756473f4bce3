"""Player profiles on disk: what was sent, as it was sent, so that it suits any later model."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_json

from playprint.errors import InputError, PlayprintError, warn

FILE = "profiles.sqlite"
_BUSY_MILLISECONDS = 5000  # How long a write waits for another process; sqlite3's usual.
MIGRATIONS = (
    """
    CREATE TABLE records (
        number INTEGER PRIMARY KEY,
        player TEXT NOT NULL,
        model TEXT NOT NULL,
        kind TEXT NOT NULL,
        id TEXT NOT NULL,
        body TEXT NOT NULL,
        UNIQUE (player, model, kind, id)
    );
    CREATE INDEX records_by_model ON records (model, kind);
    CREATE TABLE erased (digest BLOB PRIMARY KEY) WITHOUT ROWID;
    """,
)
"""Script n takes the schema from version n to n + 1. Released ones never change."""

TABLES = {
    "stroke": "strokes",
    "decision": "decisions",
    "episode": "episodes",
    "track": "tracks",
    "match": "matches",
    "game": "matches",
}
"""By kind of record, its table. A game is a match that the server itself played."""


class StoreError(PlayprintError):
    """The profiles cannot be read or written just now, as when the disk is full."""


class Record(NamedTuple):
    player: str
    model: str
    kind: str
    id: str
    body: dict[str, Any]


class Store:
    """Each change is with the operating system when its method returns. Any thread may call."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / FILE, threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            self._database = sqlite3.connect(
                self._path,
                timeout=_BUSY_MILLISECONDS / 1000,
                isolation_level=None,
                check_same_thread=False,
            )
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"{self._path} cannot be opened: {error}") from None
        try:
            self._prepare()
        except BaseException:
            self._database.close()
            raise

    def _prepare(self) -> None:
        with self._using() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise InputError(
                    f"{self._path} has version {version} of the schema, but this playprint knows "
                    f"only up to {len(MIGRATIONS)}; upgrade playprint"
                )
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON"):
                database.execute(f"PRAGMA {pragma}")
            for number, script in enumerate(MIGRATIONS[version:], version + 1):
                database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")

    def add(self, record: Record) -> bool:
        """Returns False, and keeps the first, if the player has sent this id before."""
        row = (*record[:-1], to_json(record.body, inf_nan_mode="null").decode())
        with self._using() as database:
            added = "INSERT OR IGNORE INTO records VALUES (NULL, ?, ?, ?, ?, ?)"
            return database.execute(added, row).rowcount == 1

    def latest(self, model: str, kind: str, most: int, player: str | None = None) -> list[Record]:
        """Oldest first."""
        where, values = _where(model=model, kind=kind, player=player)
        # The plus keeps SQLite from going through all of a model's records to get them in order.
        order = "number" if player is None else "+number"
        numbers = f"SELECT number FROM records {where} ORDER BY {order} DESC LIMIT ?"
        query = f"SELECT * FROM records WHERE number IN ({numbers}) ORDER BY number"
        with self._using() as database:
            rows = database.execute(query, (*values, most)).fetchall()
        return list(map(_record, rows))

    def records(self, player: str | None = None) -> Iterator[Record]:
        """All, or one player's, as they stood at the start. Writing can go on meanwhile."""
        where, values = _where(player=player)
        with _plain_errors(self._path), closing(sqlite3.connect(self._path)) as database:
            yield from map(
                _record, database.execute(f"SELECT * FROM records {where} ORDER BY number", values)
            )

    def counts(self, player: str) -> dict[str, int]:
        counts = dict.fromkeys(TABLES.values(), 0)
        with self._using() as database:
            query = "SELECT kind, count(*) FROM records WHERE player = ? GROUP BY model, kind"
            for kind, count in database.execute(query, (player,)):
                counts[TABLES[kind]] += count
        return counts

    def size(self, player: str) -> int:
        """About how many bytes a player's records take."""
        query = "SELECT total(length(body)) FROM records WHERE player = ?"
        with _plain_errors(self._path), closing(sqlite3.connect(self._path)) as database:
            return int(database.execute(query, (player,)).fetchone()[0])

    def erase(self, player: str, *, remember: bool) -> int:
        """Overwrite a player's records. To `remember` that it was done, keep the name's digest."""
        with self._using() as database:
            if remember:
                database.execute("INSERT OR IGNORE INTO erased VALUES (?)", (_digest(player),))
            erased = database.execute("DELETE FROM records WHERE player = ?", (player,)).rowcount
            # The log still holds the old pages. To wait for a reader would hold up every player.
            database.execute("PRAGMA busy_timeout = 0")
            try:
                busy = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                database.execute(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")
        if busy:
            warn(
                f"the records are deleted, but not yet overwritten, as {FILE} is being read; "
                "erase again when the export has ended"
            )
        return erased

    def erased_among(self, players: list[str]) -> list[str]:
        with self._using() as database:
            digests = {row[0] for row in database.execute("SELECT digest FROM erased")}
        return [player for player in players if _digest(player) in digests]

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock, _plain_errors(self._path):
            yield self._database


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"{path.name} cannot be used: {error}") from error


def _where(**wanted: str | None) -> tuple[str, tuple[str, ...]]:
    given = {name: value for name, value in wanted.items() if value is not None}
    tests = " AND ".join(f"{name} = ?" for name in given)
    return (f"WHERE {tests}" if given else ""), tuple(given.values())


def _record(row: tuple[Any, ...]) -> Record:
    _, player, model, kind, name, body = row
    return Record(player, model, kind, name, json.loads(body))


def _digest(player: str) -> bytes:
    return hashlib.sha256(player.encode()).digest()
