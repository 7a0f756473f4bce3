"""Who has records, and how many."""

from collections.abc import Sequence
from typing import Any

from playprint.server.store.database import Database
from playprint.server.store.records import TABLES, heads


def counts(store: Database, player: str) -> dict[str, int]:
    """By table."""
    found = dict.fromkeys(TABLES.values(), 0)
    for kind, count in store.query("SELECT kind, records FROM tallies WHERE player = ?", player):
        found[TABLES[kind]] += count
    return found


def page(store: Database, search: str, after: str, most: int) -> list[dict[str, Any]]:
    """The next players whose names hold `search`, each with their `counts` and their models."""
    # Both databases know the case of ASCII letters alone.
    lowered = search.encode().lower().decode()
    pattern = "".join(f"!{each}" if each in "!%_" else each for each in lowered)
    found: dict[str, dict[str, Any]] = {}
    for player, model, kind, count in store.query(
        "SELECT player, model, kind, records FROM tallies WHERE player IN ("
        "SELECT DISTINCT player FROM tallies WHERE player > ? "
        "AND lower(player) LIKE ? ESCAPE '!' ORDER BY player LIMIT ?"
        ") ORDER BY player, model",
        *(after, f"%{pattern}%", most),
    ):
        nothing = {"player": player, **dict.fromkeys(TABLES.values(), 0), "models": []}
        own = found.setdefault(player, nothing)
        own[TABLES[kind]] += count
        own["models"] = list(dict.fromkeys([*own["models"], model]))
    return list(found.values())


def totals(store: Database, model: str, kind: str, known: Sequence[str]) -> tuple[int, int]:
    """How many players have such records, beside the `known` ones, and the records of all."""
    query = "SELECT count(*), sum(records) FROM tallies WHERE model = ? AND kind = ?"
    [(people, stored)] = store.query(query, model, kind)
    among_them = sum(key[1:] == (model, kind) for key in heads(store, known)[0]) if people else 0
    return people - among_them, int(stored or 0)
