"""Records: what was sent, as it was sent, so that it suits any later model."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from playprint.server.store.database import Connection, Database

TABLES = {
    "stroke": "strokes",
    "decision": "decisions",
    "episode": "episodes",
    "track": "tracks",
    "match": "matches",
    "game": "matches",
}
"""By kind of record, its table. A game is a match that the server itself played."""

ERASURES = ""
"""The name of their counter, which no model can have."""

OF_KEY = "player = ? AND model = ? AND kind = ?"
_PAGE = 200  # records, of up to 1 MB each
_NAMES_A_QUERY = 512


class Key(NamedTuple):
    """One sequence of records, from which one profile is learned."""

    player: str
    model: str
    kind: str


class Head(NamedTuple):
    """How far such a sequence has come. Its `tally` is new after an erasure."""

    tally: int = 0
    records: int = 0


class Record(NamedTuple):
    player: str
    model: str
    kind: str
    id: str
    body: dict[str, Any]


def add(store: Database, records: Sequence[Record]) -> list[Head | None]:
    """In one transaction. One whose id its player has sent before gets None, and the first stays.

    The tally's row is locked first, so a player's records are numbered in the order in which all
    servers come to see them. All take their locks in one order, so that none waits in a circle.
    """
    heads: list[Head | None] = [None] * len(records)
    bodies = [to_json(record.body, inf_nan_mode="null").decode() for record in records]
    games: dict[int, int] = {}
    with store.writing() as sql:
        for at in sorted(range(len(records)), key=lambda at: records[at][:3]):
            key = records[at][:3]
            [head] = sql(
                "INSERT INTO tallies (player, model, kind, records) VALUES (?, ?, ?, 1) "
                "ON CONFLICT (player, model, kind) DO UPDATE SET records = tallies.records + 1 "
                "RETURNING id, records",
                *key,
            )
            if added := sql(
                "INSERT INTO records (player, model, kind, id, body) VALUES (?, ?, ?, ?, ?) "
                "ON CONFLICT DO NOTHING RETURNING number",
                *(*key, records[at].id, bodies[at]),
            ):
                heads[at] = Head(*head)
                # A game in which nothing was seen must not take another's place in the case base.
                if records[at].kind == "game" and records[at].body.get("rows") != []:
                    games[at] = added[0][0]
            else:
                sql("UPDATE tallies SET records = records - 1 WHERE id = ?", head[0])
        for model, at in sorted((records[at].model, at) for at in games):
            queue = "INSERT INTO games (number, model, turn) VALUES (?, ?, ?)"
            sql(queue, games[at], model, next_turn(sql, model))
    return heads


def next_turn(sql: Connection, counter: str) -> int:
    """Its lock lasts until the commit, so no server ever sees a turn before an earlier one."""
    [(turn,)] = sql(
        "INSERT INTO counters VALUES (?, 1) "
        "ON CONFLICT (name) DO UPDATE SET turn = counters.turn + 1 RETURNING turn",
        counter,
    )
    return int(turn)


def heads(store: Database, players: Sequence[str]) -> tuple[dict[Key, Head], dict[str, int]]:
    """Of all that these players have sent, and the counters, mostly in one statement."""
    found, counters = {}, {}
    for first in range(0, len(players) or 1, _NAMES_A_QUERY):
        names = players[first : first + _NAMES_A_QUERY] or [""]
        # With few lengths, the database prepares few statements.
        names = [*names, *names][: 1 << (len(names) - 1).bit_length()]
        for *key, tally, count in store.query(
            "SELECT player, model, kind, id, records FROM tallies "
            f"WHERE player IN ({', '.join('?' * len(names))}) "
            "UNION ALL SELECT '', name, '', 0, turn FROM counters",
            *names,
        ):
            if tally:
                found[Key(*key)] = Head(tally, count)
            else:
                counters[key[1]] = count
    return found, counters


def latest(sql: Connection, key: Key, most: int) -> list[tuple[int, str]]:
    """Each record's number and its body as JSON, oldest first."""
    query = f"SELECT number, body FROM records WHERE {OF_KEY} ORDER BY number DESC LIMIT ?"
    return sql(query, *key, most)[::-1]


def latest_bodies(store: Database, key: Key, most: int) -> list[dict[str, Any]]:
    """Oldest first."""
    with store.reading() as sql:
        return [from_json(body) for _, body in latest(sql, key, most)]


def every(store: Database, player: str | None = None) -> Iterator[Record]:
    """All in order of arrival, or one player's by model and kind, as they stood at the start."""
    with store.reading() as sql:
        own = "SELECT player, model, kind FROM tallies WHERE player = ? ORDER BY id"
        for key in [()] if player is None else sql(own, player):
            where, after = f"{OF_KEY} AND " if key else "", 0
            query = (
                "SELECT number, player, model, kind, id, body FROM records "
                f"WHERE {where}number > ? ORDER BY number LIMIT {_PAGE}"
            )
            while rows := sql(query, *key, after):
                yield from (Record._make([*row[1:5], from_json(row[5])]) for row in rows)
                after = rows[-1][0]


def size(store: Database, player: str) -> int:
    """About how many bytes a player's records take."""
    [(total,)] = store.query("SELECT sum(length(body)) FROM records WHERE player = ?", player)
    return int(total or 0)
