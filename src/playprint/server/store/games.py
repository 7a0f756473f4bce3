"""The games that the server played, in the one order in which all servers learn them."""

from collections.abc import Mapping
from typing import NamedTuple

from playprint.server.store.database import Database


class StoredGame(NamedTuple):
    """`learned` is what this fit made of it, if it has met it. If not, `record` is its JSON."""

    turn: int
    number: int
    learned: bytes | None
    record: str | None


def between(store: Database, model: str, fit: str, after: int, last: int) -> list[StoredGame]:
    rows = store.query(
        "SELECT turn, number, CASE WHEN fit = ? THEN games.body END, "
        "CASE WHEN fit = ? THEN NULL ELSE records.body END FROM games JOIN records USING (number) "
        "WHERE games.model = ? AND turn > ? AND turn <= ? ORDER BY turn",
        *(fit, fit, model, after, last),
    )
    return [StoredGame(*row) for row in rows]


def turns(store: Database, model: str, after: int, last: int) -> set[int]:
    """Those that have not been erased."""
    query = "SELECT turn FROM games WHERE model = ? AND turn > ? AND turn <= ?"
    return {turn for (turn,) in store.query(query, model, after, last)}


def keep(store: Database, model: str, fit: str, learned: Mapping[int, bytes]) -> None:
    """By turn. Where another server was first, its version stays."""
    with store.writing() as sql:
        for turn, body in sorted(learned.items()):
            sql(
                "UPDATE games SET fit = ?, body = ? "
                "WHERE model = ? AND turn = ? AND coalesce(fit, '') <> ?",
                *(fit, body, model, turn, fit),
            )
