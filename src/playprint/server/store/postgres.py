"""The store as the schema `playprint` of a PostgreSQL database. It needs the extra `postgres`."""

from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from playprint.errors import InputError
from playprint.server.store import schema
from playprint.server.store.database import Connection, Database, Row

# A database that has gone silent must become an error, and soon. The address can set others.
_PATIENCE = {
    "connect_timeout": 3,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "application_name": "playprint",
}
# The locks of a server that froze in mid-write are waited for this long.
_SETTINGS = "SET search_path = playprint; SET lock_timeout = '10s'"
_MIGRATION_LOCK = int.from_bytes(b"playprin")


class _Connection:
    """PostgreSQL's text cannot hold a NUL, and a name may. So two characters are escaped."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._postgres = psycopg.connect(**settings, autocommit=True, client_encoding="utf8")
        self._cursor, self.close = self._postgres.cursor(binary=True), self._postgres.close
        self._postgres.execute(_SETTINGS)

    def __call__(self, statement: str, *values: object) -> list[Row]:
        sent = [
            each.replace("\1", "\1\2").replace("\0", "\1\1") if type(each) is str else each
            for each in values
        ]
        self._cursor.execute(statement.replace("?", "%s").encode(), sent or None)
        rows = [] if self._cursor.rownumber is None else self._cursor.fetchall()
        return [tuple(map(_unescaped, row)) for row in rows]


class Postgres(Database):
    shared, _failure = True, psycopg.Error
    _begin_reading, _begin_writing = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "BEGIN"

    def __init__(self, address: str) -> None:
        super().__init__()
        # No message repeats the address, which may hold a password.
        self.name = "the PostgreSQL database"
        try:
            self._settings = _PATIENCE | conninfo_to_dict(address)
        except psycopg.Error:
            raise InputError("--store should be like postgresql://user@host/database") from None
        with self.writing() as sql:
            sql("SELECT pg_advisory_xact_lock(?)", _MIGRATION_LOCK)
            if not sql("SELECT 1 FROM pg_namespace WHERE nspname = 'playprint'"):
                sql("CREATE SCHEMA playprint")
            sql("CREATE TABLE IF NOT EXISTS playprint.versions (version INTEGER PRIMARY KEY)")
            [(version,)] = sql("SELECT coalesce(max(version), 0) FROM playprint.versions")
            if steps := self._steps_to_take(version, schema.POSTGRES):
                for step in (*steps, f"INSERT INTO versions VALUES ({max(schema.POSTGRES)})"):
                    sql(step)

    def _connect(self) -> Connection:
        return _Connection(self._settings)


def _unescaped(value: object) -> object:
    return value.replace("\1\1", "\0").replace("\1\2", "\1") if type(value) is str else value
