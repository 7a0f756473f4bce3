"""Checked tables and single calls, turned into situations and strokes."""

import math
import struct
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import repeat
from typing import Any, Self, cast

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from playprint.core.library import lib
from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.messages import count_of, listing
from playprint.storage.layout import storable, stored
from playprint.tables import RoleOptions, Source, Table, join_objects, read_objects, warn_of_units
from playprint.trajectories.encoding.context import ContextEncoder
from playprint.trajectories.encoding.objects import (
    MAX_COORDINATE,
    NO_DEMANDS,
    Demands,
    Objects,
    checked_object,
    with_radii,
)
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.binding import as_doubles
from playprint.trajectories.live.geometry import goes_somewhere
from playprint.trajectories.live.stroke import NO_DISCS, Situation, Stroke

MAX_KINDS = 32  # Each adds features to every stroke.

_PLAIN = MAX_COORDINATE / 4  # No distance or duration between smaller values is beyond the limit.
_NO_OBJECTS = np.zeros((0, 4))
_ENDS = ["start_x", "start_y", "goal_x", "goal_y"]


@storable
class Encoder:
    """The kinds of object and the context columns that a model knows.

    `radii` has each kind's usual radius, for objects that come without one.
    """

    kinds: tuple[str, ...] = stored("kinds")
    context: ContextEncoder = stored("context")
    radii: tuple[float, ...] = stored("radii", default=())

    @classmethod
    def fit(cls, table: Table, objects: Table | None, *, with_context: bool) -> Self:
        warn_of_units(table)
        kinds: list[str] = []
        radii: dict[str, float] = {}
        if objects is not None:
            joined = with_radii(join_objects(table, objects), objects.source, None)
            radii = dict(joined.group_by("kind").agg(pl.median("radius").fill_null(0)).iter_rows())
            counts = joined["kind"].value_counts()
            kinds = counts.sort("count", "kind", descending=[True, False])["kind"].to_list()
        if rare := kinds[MAX_KINDS:]:
            warn(f"only the {MAX_KINDS} commonest kinds of object are used, not {listing(rare)}")
        features = [name for name in table.features if with_context and name not in _ENDS]
        firsts = table.firsts().select(features)
        kept = tuple(sorted(kinds[:MAX_KINDS]))
        return cls(
            kept, ContextEncoder.fit(firsts, table.angles), tuple(map(radii.__getitem__, kept))
        )

    def radius_of(self, kind: int) -> float:
        return self.radii[kind] if kind < len(self.radii) else 0.0

    def strokes(self, table: Table, objects: Table | None) -> Strokes:
        """The strokes that can be learned from. The others are counted in a warning."""
        table.require("player", why="each stroke is learned as some player's")
        found = usable_points(table)
        firsts = table.firsts()
        ends = np.zeros((len(firsts), 4))
        for group, points in found.items():
            ends[group] = points[[0, -1], 1:].ravel()
        situations = self._situations(table, firsts, ends, objects, NO_DEMANDS)
        strokes = [Stroke(situations[group], points) for group, points in found.items()]
        return Strokes(
            strokes, firsts["player"].gather(list(found)).to_list(), np.array(list(found))
        )

    def queries(self, table: Table, objects: Table | None, demands: Demands) -> list[Situation]:
        return self._situations(table, table.frame, _coordinates(table, _ENDS), objects, demands)

    def situation(
        self,
        ends: Floats,
        objects: Objects | None,
        context: Mapping[str, Any],
        demands: Demands = NO_DEMANDS,
    ) -> Situation:
        """The situation of a single call, whose `context` is under our names."""
        placed = None if demands.margins else self._plain_objects(objects)
        discs = NO_DISCS
        if placed is None:
            placed, discs = self._checked_objects(objects, demands)
        try:
            numbers = self.context.encode(context)
        except (KeyError, InputError):
            if not (missing := [name for name in self.context.names if name not in context]):
                raise
            raise InputError(
                f"context lacks {listing(missing)}, which the model was fitted with; "
                "give None (null) for a value that is not known"
            ) from None
        return Situation(ends, placed, numbers, discs, demands.bounds)

    @cached_property
    def _known(self) -> dict[str, tuple[float, float]]:
        return {name: (float(kind), self.radius_of(kind)) for kind, name in enumerate(self.kinds)}

    def _plain_objects(self, objects: Any) -> Floats | None:
        """The quick way, for a list of (kind, x, y) in which nothing is unknown or amiss."""
        if objects is None:
            return _NO_OBJECTS
        if not isinstance(objects, (list, tuple)):
            return None
        known, count = self._known, len(objects)
        values: list[float] = []
        placed: Any = np.empty((count, 4))  # NumPy declares it a buffer only from Python 3.12.
        try:
            for name, x, y in objects:
                kind, radius = known[name]
                values += kind, x, y, radius
            struct.pack_into(f"{4 * count}d", placed, 0, *values)
        except (KeyError, TypeError, ValueError, OverflowError, struct.error):
            return None
        if not lib.pp_all_within(rows := as_doubles(placed), 4 * count, _PLAIN):
            return None
        lib.pp_path_sort(rows, count, 4)
        return cast("Floats", placed)

    def _checked_objects(self, objects: Objects | None, demands: Demands) -> tuple[Floats, Floats]:
        """The objects that the model knows, and the discs that are forbidden."""
        rows, forbidden = [], []
        given = list(map(checked_object, () if objects is None else objects))
        self._warn_of_absent(demands, (name for name, *_ in given))
        for name, x, y, radius in given:
            if known := name in self.kinds:
                kind = self.kinds.index(name)
                radius = self.radius_of(kind) if radius is None else radius
                rows.append((kind, x, y, radius))
            if name in demands.margins:
                forbidden.append((x, y, demands.reach(name, radius or 0.0)))
            elif not known:
                warn(f"left out an object of a kind the model lacks: {name}")
        placed = np.array(sorted(rows), dtype=np.float64) if rows else _NO_OBJECTS
        return placed, np.array(sorted(forbidden)) if forbidden else NO_DISCS

    def _warn_of_absent(self, demands: Demands, present: Iterable[str]) -> None:
        """A misspelt kind would take away the guarantee without a sign."""
        if demands.margins and (absent := set(demands.margins).difference(self.kinds, present)):
            warn(
                f"never_touch has no effect for {listing(sorted(absent))}, which is in neither "
                f"the objects nor the model; the model's kinds are: {listing(self.kinds) or 'none'}"
            )

    def _situations(
        self,
        table: Table,
        firsts: pl.DataFrame,
        ends: Floats,
        objects: Table | None,
        demands: Demands,
    ) -> list[Situation]:
        names = self.context.names
        table.require(*names, why="the model was fitted with it; fit with --ignore to do without")
        rows = firsts.select(names).iter_rows(named=True) if names else [{}] * len(firsts)
        try:
            contexts = [self.context.encode(row) for row in rows]
        except InputError as error:
            raise InputError(f"{table.source}: {error}") from None
        known, forbidden = self._objects(table, len(firsts), objects, demands)
        return list(map(Situation, ends, known, contexts, forbidden, repeat(demands.bounds)))

    def _objects(
        self, table: Table, groups: int, objects: Table | None, demands: Demands
    ) -> tuple[list[Floats], list[Floats]]:
        """For each stroke, the objects that the model knows, and the discs that are forbidden."""
        if objects is None:
            if self.kinds:
                warn(f"the model knows objects ({listing(self.kinds)}), but none were given")
            if demands.margins:
                raise InputError("kinds that must never be touched were named, but no objects")
            return [np.zeros((0, 4))] * groups, [NO_DISCS] * groups
        _coordinates(objects, ["x", "y"])
        self._warn_of_absent(demands, objects.frame["kind"].unique())
        usual = dict(zip(self.kinds, self.radii, strict=False))
        joined = with_radii(join_objects(table, objects), objects.source, usual)
        demanded = joined["kind"].is_in(list(demands.margins))
        known = joined["kind"].is_in(self.kinds)
        if not (strange := joined["kind"].filter(~known & ~demanded)).is_empty():
            count, names = count_of(len(strange), "object"), listing(strange.unique().sort())
            warn(f"{objects.source}: left out {count} of kinds the model lacks: {names}")

        def by_stroke(frame: pl.DataFrame, *columns: str | pl.Expr) -> list[Floats]:
            rows = frame.select(columns).to_numpy(order="c", writable=True)
            firsts = np.searchsorted(frame["group"].to_numpy(), np.arange(1, groups))
            return np.split(rows.reshape(-1, len(columns)), firsts)

        index = pl.col("kind").cast(pl.Enum(self.kinds)).to_physical().cast(pl.Float64)
        discs = joined.filter(demanded)
        reach = pl.Series("reach", map(demands.reach, discs["kind"], discs["radius"]), pl.Float64)
        return (
            by_stroke(joined.filter(known), index, "x", "y", "radius"),
            by_stroke(discs.with_columns(reach), "x", "y", "reach"),
        )


def objects_beside(
    table: Table, objects: Source | None, given: RoleOptions | None = None
) -> Table | None:
    """Read objects with the roles of their table. Only their own columns, if `given`, must fit."""
    own = given.get("object_columns") if given else None
    return None if objects is None else read_objects(objects, roles=table.roles, object_columns=own)


def usable_points(table: Table) -> dict[int, Floats]:
    """The points of each stroke that goes somewhere, by its position in the table."""
    strokes = np.split(_coordinates(table, ["t", "x", "y"]), table.offsets()[1:-1])
    found = {group: points for group, points in enumerate(strokes) if goes_somewhere(points)}
    if not found:
        raise InputError(
            f"{table.source} has no stroke of two or more points that ends away from its start. "
            "Check which columns are the stroke's id, x and y"
        )
    if skipped := len(strokes) - len(found):
        count = count_of(skipped, "stroke")
        warn(f"{table.source}: skipped {count} of one point, or ending where it began")
    return found


def checked_ends(start: ArrayLike, goal: ArrayLike) -> Floats:
    try:
        ends = np.array([start, goal], dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        ends = np.zeros(0)
    flat = ends.ravel()
    if ends.shape != (2, 2) or not _is_within_limit(flat):
        raise InputError(f"start is {start!r} and goal is {goal!r}; each must be a finite (x, y)")
    return flat


def _is_within_limit(ends: Floats) -> bool:
    """For so few values, the first test is much the quicker."""
    return math.hypot(*ends.tolist()) < MAX_COORDINATE or bool(np.abs(ends).max() < MAX_COORDINATE)


def checked_points(points: Any) -> Floats:
    """Rows of (t, x, y) in order of time, or of (x, y). Rows with an empty cell are dropped."""
    try:
        if hasattr(points, "columns") and {"x", "y"} <= set(points.columns):
            points = points[[name for name in "txy" if name in points.columns]]
        rows = np.array(points, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"points must be rows of numbers (t, x, y): {error}") from None
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        raise InputError(f"points has the shape {rows.shape}; give rows of (t, x, y) or (x, y)")
    # Two quick tests pass nearly all strokes. The first fails for NaN too.
    if not lib.pp_all_within(values := as_doubles(rows), rows.size, _PLAIN):
        values = as_doubles(rows := _finite_points(rows))
    if rows.shape[1] == 2 or lib.pp_path_is_in_order(values, len(rows), 3):
        return rows
    return rows.take(rows[:, 0].argsort(kind="stable"), axis=0)


def _finite_points(rows: Floats) -> Floats:
    if not (finite := np.isfinite(rows)).all():
        warn(f"dropped {count_of(int((~finite.all(axis=1)).sum()), 'point')} with an empty cell")
        rows = rows[finite.all(axis=1)]
    if len(rows) and max(np.abs(rows[:, -2:]).max(), np.ptp(rows[:, 0])) >= MAX_COORDINATE:
        raise InputError(
            f"points has a coordinate or a duration beyond the limit of {MAX_COORDINATE:g}"
        )
    return rows


def _coordinates(table: Table, names: list[str]) -> Floats:
    rows = np.empty((len(table), len(names)))
    for column, name in enumerate(names):
        rows[:, column] = table.frame[name].to_numpy()
    if max(rows.max(initial=0), -rows.min(initial=0)) >= MAX_COORDINATE:
        row, column = divmod(int(np.abs(rows).argmax()), len(names))
        raise InputError(
            f"{table.source}, stroke {table.frame['stroke'][row]}: {names[column]} is "
            f"{rows[row, column]:g}, beyond the limit of {MAX_COORDINATE:g}"
        )
    return rows
