"""Erasing a player, and telling the other servers of it."""

import hashlib
import time
from collections.abc import Iterable

from playprint.errors import warn
from playprint.server.store.database import Connection, Database
from playprint.server.store.records import ERASURES, OF_KEY, next_turn

_AT_ONCE = 100  # records in a transaction, which other players' records have to wait for
_PAUSE_SECONDS = 0.001  # between two of them, so that a waiting writer is next
_NOTICE_SECONDS = 3600  # for which other servers can still hear of an erasure


def erase(store: Database, player: str, *, remember: bool) -> int:
    """Delete a player's records. To `remember` that it was done, keep the name's digest."""
    erased = 0
    for key in store.query("SELECT player, model, kind FROM tallies WHERE player = ?", player):
        oldest = f"SELECT number FROM records WHERE {OF_KEY} ORDER BY number LIMIT {_AT_ONCE}"
        while len(store.query(f"{oldest} OFFSET {_AT_ONCE}", *key)) == _AT_ONCE:
            with store.writing() as sql:
                erased += len(
                    sql(f"DELETE FROM records WHERE number IN ({oldest}) RETURNING 1", *key)
                )
            time.sleep(_PAUSE_SECONDS)
    with store.writing() as sql:
        # With the tally locked, no server can add to its records.
        for key in sql(
            "DELETE FROM tallies WHERE player = ? RETURNING player, model, kind", player
        ):
            erased += len(sql(f"DELETE FROM records WHERE {OF_KEY} RETURNING 1", *key))
        if remember:
            keep_digest(sql, digest(player))
        if store.shared:
            notice = next_turn(sql, ERASURES), digest(player), time.time()
            sql("INSERT INTO erasures VALUES (?, ?, ?)", *notice)
    if not store.overwrite_deleted():
        warn(
            f"the records are deleted, but not yet overwritten, as {store.name} is being read; "
            "erase again when the export has ended"
        )
    return erased


def keep_digest(sql: Connection, erased: bytes) -> None:
    sql("INSERT INTO erased VALUES (?) ON CONFLICT DO NOTHING", erased)


def remembered(store: Database) -> set[bytes]:
    """The digests of the erased players whom a model file knew."""
    return {each for (each,) in store.query("SELECT digest FROM erased")}


def notices(store: Database, after: int, last: int) -> set[bytes]:
    """The digests of the players who were erased between two turns."""
    query = "SELECT digest FROM erasures WHERE turn > ? AND turn <= ?"
    return {each for (each,) in store.query(query, after, last)}


def drop_old_notices(store: Database) -> None:
    with store.writing() as sql:
        sql("DELETE FROM erasures WHERE time < ?", time.time() - _NOTICE_SECONDS)


def among(players: Iterable[str], digests: set[bytes]) -> list[str]:
    return [player for player in players if digest(player) in digests] if digests else []


def digest(player: str) -> bytes:
    return hashlib.sha256(player.encode(errors="surrogatepass")).digest()
