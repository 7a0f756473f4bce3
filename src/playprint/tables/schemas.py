"""The kinds of table, and the columns that each has."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class Schema:
    """One kind of table. A row needs a value in every key and every required column."""

    kind: str
    keys: tuple[str, ...]
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    row_order: tuple[str, ...] = ()
    """What the rows of one key are sorted by. With nothing, the table keeps the file's order."""
    may_be_empty: bool = False
    may_be_null: tuple[str, ...] = ()
    """Keys that a row may lack."""
    texts: tuple[str, ...] = ()
    """Columns that are text in this kind of table, though they may be numbers in another."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.keys + self.required + self.optional))

    @property
    def times(self) -> tuple[str, ...]:
        return tuple(name for name in self.required if name in TIME_COLUMNS)


STROKES = Schema(
    kind="strokes",
    keys=("player", "episode", "stroke"),
    required=("stroke", "t", "x", "y"),
    row_order=("t",),
)
TRACKS = Schema(
    kind="tracks",
    keys=("player", "episode"),
    required=("t", "x", "y"),
    optional=("map", "alive", "game", "sees"),
    row_order=("t",),
    texts=("sees",),
)
OBJECTS = Schema(
    kind="objects",
    keys=("player", "episode", "stroke"),
    required=("stroke", "kind", "x", "y"),
    row_order=("kind", "x", "y"),
    may_be_empty=True,
)
QUERIES = Schema(
    kind="queries",
    keys=("player", "episode", "stroke"),
    required=("stroke", "start_x", "start_y", "goal_x", "goal_y"),
    may_be_null=("player",),
)
INTERVALS = Schema(
    kind="intervals",
    keys=("player", "episode"),
    required=("episode", "fluent", "start", "end"),
    optional=("label", "hidden"),
    row_order=("start", "end", "fluent"),
)
SERIES = Schema(
    kind="series",
    keys=("player", "episode"),
    required=("episode", "t"),
    optional=("label",),
    row_order=("t",),
)
MATCHES = Schema(
    kind="matches",
    keys=("game", "player"),
    required=("game", "player", "t"),
    optional=("map", "outcome", "phase", "strategy", "mode"),
    row_order=("t",),
    texts=("phase", "strategy", "mode"),
)
DECISIONS = Schema(
    kind="decisions",
    keys=("player", "episode"),
    required=("t",),
    optional=("action", "legal", "chosen"),
    row_order=("t",),
    texts=("action", "legal"),
)
UNTIMED_DECISIONS = replace(DECISIONS, required=(), row_order=())
SCHEMAS = (STROKES, TRACKS, OBJECTS, QUERIES, INTERVALS, SERIES, MATCHES)

# A name has one type in every kind of table. A declared column not listed here holds numbers.
TEXT_COLUMNS = frozenset({"player", "episode", "stroke", "game", "label", "map", "kind", "fluent"})
TIME_COLUMNS = frozenset({"t", "start", "end"})
FLAG_DEFAULTS = {"alive": True, "hidden": False, "chosen": False}
"""The true-or-false columns, and what an empty cell in each means."""

KNOWN_COLUMNS = TEXT_COLUMNS.union(*(schema.columns for schema in (*SCHEMAS, DECISIONS)))
