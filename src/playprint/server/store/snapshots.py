"""Profiles as one fit of a model has learned them, and the records that it could not learn."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playprint.server.store import records
from playprint.server.store.database import Database
from playprint.server.store.records import OF_KEY, Head, Key

WHOLE, BRIEF = "whole", "brief"
"""The parts: all of a profile, and as much of it as tells its player from others."""

_PAGE = 200
_REASONS = 20  # that are shown for one model, the commonest first
# A replay starts at a multiple of this, so that two servers that begin one at once agree.
_START_STEP = 100


class Snapshot(NamedTuple):
    head: Head
    part: str
    body: bytes


class Fault(NamedTuple):
    """The record `number` was `lost`, or it and so many more were learned without some value."""

    number: int
    lost: bool
    records: int
    reason: str


class History(NamedTuple):
    """What leads to `head`: the `snapshot` or else what the server has, and then the `records`.

    It starts `afresh` if what the server has is of no use. The stored `brief` has so many records.
    """

    head: Head
    afresh: bool
    snapshot: Snapshot | None
    records: list[tuple[int, str]]
    brief: int


def history(store: Database, key: Key, fit: str | None, known: Head | None, most: int) -> History:
    """For a server that has learned up to `known`. With no `fit`, any snapshot is passed over.

    With nothing to go on from, about the latest `most` records are given.
    """
    with store.reading() as sql:
        found = sql(f"SELECT id, records FROM tallies WHERE {OF_KEY}", *key)
        head = Head(*found[0]) if found else Head()
        afresh = known is None or known.tally != head.tally
        done, snapshot = 0 if afresh or known is None else known.records, None
        brief = 0
        if head.records > done and fit is not None:
            for part, upto, body in sql(
                "SELECT part, upto, CASE WHEN part = ? AND upto > ? THEN body END FROM snapshots "
                "WHERE tally = ? AND fit = ?",
                *(WHOLE, done, head.tally, fit),
            ):
                if body is not None:
                    done, snapshot = upto, Snapshot(Head(head.tally, upto), WHOLE, body)
                brief = upto if part == BRIEF else brief
        done = done or max(head.records - most, 0) // _START_STEP * _START_STEP
        newer = records.latest(sql, key, head.records - done) if head.records > done else []
    return History(head, afresh, snapshot, newer, brief)


def keep(store: Database, fit: str, snapshots: Sequence[Snapshot]) -> None:
    """None replaces a later one of the same fit, and none outlasts an erasure."""
    with store.writing() as sql:
        for (tally, upto), part, body in sorted(snapshots):
            sql(
                "INSERT INTO snapshots SELECT id, ?, ?, ?, ? FROM tallies WHERE id = ? "
                "ON CONFLICT (tally, part) DO UPDATE "
                "SET fit = excluded.fit, upto = excluded.upto, body = excluded.body "
                "WHERE snapshots.fit <> excluded.fit OR snapshots.upto <= excluded.upto",
                *(part, fit, upto, body, tally),
            )


def behind(
    store: Database, model: str, kind: str, fit: str, after: int
) -> list[tuple[str, Head, int]]:
    """The next players whose brief lacks records, each with how many it has. `after` is a tally."""
    rows = store.query(
        "SELECT player, id, records, coalesce(upto, 0) FROM tallies LEFT JOIN snapshots "
        "ON tally = id AND part = ? AND fit = ? "
        "WHERE id > ? AND model = ? AND kind = ? AND coalesce(upto, 0) < records "
        f"ORDER BY id LIMIT {_PAGE}",
        *(BRIEF, fit, after, model, kind),
    )
    return [(player, Head(tally, count), upto) for player, tally, count, upto in rows]


def briefs(store: Database, model: str, fit: str) -> Iterator[dict[str, bytes]]:
    """Every player's, a page at a time."""
    after = 0
    while rows := store.query(
        "SELECT tally, player, body FROM snapshots JOIN tallies ON tally = id "
        f"WHERE tally > ? AND part = ? AND fit = ? AND model = ? ORDER BY tally LIMIT {_PAGE}",
        *(after, BRIEF, fit, model),
    ):
        yield {player: body for _, player, body in rows}
        after = rows[-1][0]


def note_faults(store: Database, fit: str, faults: Sequence[Fault]) -> None:
    with store.writing() as sql:
        for number, lost, count, reason in sorted(faults):
            sql(
                "INSERT INTO faults SELECT number, model, ?, ?, ?, ? FROM records WHERE number = ? "
                "ON CONFLICT DO NOTHING",
                *(fit, int(lost), count, reason, number),
            )


def count_faults(store: Database, model: str, fit: str) -> tuple[int, int]:
    """How many records were set aside, and how many were learned without some value."""
    query = "SELECT lost, sum(records) FROM faults WHERE model = ? AND fit = ? GROUP BY lost"
    found = {row[0]: row[1] for row in store.query(query, model, fit)}
    return int(found.get(1, 0)), int(found.get(0, 0))


def commonest_faults(store: Database, model: str, fit: str) -> list[dict[str, Any]]:
    """Each reason, with one record that it was given for."""
    rows = store.query(
        "SELECT reason, lost, total, player, id FROM records JOIN ("
        "SELECT reason, lost, sum(records) AS total, min(number) AS first FROM faults "
        "WHERE model = ? AND fit = ? GROUP BY reason, lost ORDER BY total DESC LIMIT ?"
        ") AS grouped ON number = first ORDER BY total DESC",
        *(model, fit, _REASONS),
    )
    return [
        {"reason": reason, "set_aside": bool(lost), "records": int(total), "player": who, "id": id}
        for reason, lost, total, who, id in rows
    ]
