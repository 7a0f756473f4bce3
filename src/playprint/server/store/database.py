"""Connections and transactions. All other code speaks SQL that both databases understand."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, Protocol

from playprint.errors import InputError, PlayprintError

Row = tuple[Any, ...]


class StoreError(PlayprintError):
    """The profiles cannot be read or written just now, as when the disk is full."""


class Connection(Protocol):
    """It commits each statement, unless told BEGIN. Values take the places of question marks."""

    def __call__(self, statement: str, *values: object) -> list[Row]: ...

    def close(self) -> None: ...


class Database(ABC):
    """Any thread may call. It is `shared` if other processes may write to it too."""

    name: str
    shared: bool
    _failure: type[Exception]
    _begin_reading: str
    _begin_writing: str

    def __init__(self) -> None:
        self._idle: list[Connection] = []

    def query(self, statement: str, *values: object) -> list[Row]:
        """One statement that changes nothing."""
        with self._connection(statement, values) as (_, rows):
            return rows

    def reading(self) -> AbstractContextManager[Connection]:
        """All that is read inside is as it stood at one moment. Writing can go on meanwhile."""
        return self._transaction(self._begin_reading)

    def writing(self) -> AbstractContextManager[Connection]:
        """All that is written inside is kept when the block ends, or none of it is."""
        return self._transaction(self._begin_writing)

    def overwrite_deleted(self) -> bool:
        """Do what can be done to take deleted rows off the disk. False if it must be repeated."""
        return True

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    @abstractmethod
    def _connect(self) -> Connection: ...

    def _steps_to_take(self, version: int, migrations: dict[int, str]) -> list[str]:
        if version > (latest := max(migrations)):
            raise InputError(
                f"{self.name} has version {version} of the schema, but this playprint knows only "
                f"up to {latest}; upgrade playprint"
            )
        scripts = (script for target, script in migrations.items() if target > version)
        return [step for script in scripts for step in script.split(";") if step.strip()]

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._connection(begin, ()) as (connection, _):
            yield connection
            connection("COMMIT")

    @contextmanager
    def _connection(
        self, first: str, values: Sequence[object]
    ) -> Iterator[tuple[Connection, list[Row]]]:
        """After any failure it is closed, which undoes its transaction."""
        try:
            connection, rows = self._answering(first, values)
            try:
                yield connection, rows
            except BaseException:
                connection.close()
                raise
            self._idle.append(connection)
        except self._failure as error:
            cause = str(error).strip().partition("\n")[0]
            raise StoreError(f"{self.name} cannot be used: {cause}") from error

    def _answering(self, first: str, values: Sequence[object]) -> tuple[Connection, list[Row]]:
        """Idle connections die when a database restarts, which shows at their first statement."""
        with suppress(IndexError):
            connection = self._idle.pop()
            try:
                return connection, connection(first, *values)
            except self._failure:
                connection.close()
        connection = self._connect()
        try:
            return connection, connection(first, *values)
        except BaseException:
            connection.close()
            raise
