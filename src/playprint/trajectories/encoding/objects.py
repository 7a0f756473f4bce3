"""Objects and their radii, and a designer's demands about them, as a caller gives them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from playprint.arguments import checked_name
from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.messages import count_of
from playprint.trajectories.live.stroke import UNBOUNDED

MAX_COORDINATE = 1e15  # Beyond it, floats no longer hold whole units.

Objects = Iterable[tuple[str, float, float] | tuple[str, float, float, float | None]]
NeverTouch = str | Iterable[str] | Mapping[str, float]


class Demands(NamedTuple):
    """`margins` has the distance to keep from the edge of each kind that must not be touched."""

    margins: Mapping[str, float]
    bounds: Floats

    def reach(self, kind: str, radius: float) -> float:
        """The distance to keep from an object's centre."""
        if not (reach := radius + self.margins[kind]) > 0:
            raise InputError(
                f"an object of the kind {kind} has no radius, so it cannot be touched; give it "
                f"one, or a distance to keep from that kind, as in {kind}=0.5"
            )
        return reach


NO_DEMANDS = Demands({}, UNBOUNDED)


def checked_demands(never_touch: NeverTouch | None, bounds: ArrayLike | None) -> Demands:
    if never_touch is None and bounds is None:
        return NO_DEMANDS
    named = [never_touch] if isinstance(never_touch, str) else never_touch or ()
    try:
        pairs = named.items() if isinstance(named, Mapping) else ((kind, 0) for kind in named)
        margins = {checked_name(kind): float(margin) for kind, margin in pairs}
    except (TypeError, ValueError, OverflowError):
        margins = {"": math.nan}
    if not all(0 <= margin < MAX_COORDINATE for margin in margins.values()):
        raise InputError(
            f"never_touch is {never_touch!r}, not kinds, or a distance from 0 up for each kind"
        )
    return Demands(margins, UNBOUNDED if bounds is None else _checked_bounds(bounds))


def _checked_bounds(bounds: ArrayLike) -> Floats:
    try:
        box = np.array(bounds, dtype=np.float64).ravel()
    except (TypeError, ValueError, OverflowError):
        box = np.zeros(0)
    if len(box) != 4 or not (box[:2] < box[2:]).all():
        raise InputError(f"bounds is {bounds!r}, not (least x, least y, greatest x, greatest y)")
    return box


def checked_object(thing: Any) -> tuple[str, float, float, float | None]:
    """One object of a single call. Its radius is None if it has none."""
    try:
        kind, x, y, *rest = thing
        (size,) = rest or (None,)
        x, y, radius = float(x), float(y), None if size is None else float(size)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"an object is {thing!r}, not (kind, x, y) or (kind, x, y, radius)"
        ) from None
    if not math.hypot(x, y) < MAX_COORDINATE:
        raise InputError(f"an object is {thing!r}, which is at no finite place")
    if radius is not None and not 0 <= radius < MAX_COORDINATE:
        raise InputError(f"an object is {thing!r}, whose radius is not a number from 0 up")
    return checked_name(kind), x, y, radius


def with_radii(
    objects: pl.DataFrame, source: str, usual: Mapping[str, float] | None
) -> pl.DataFrame:
    """Make `radius` numbers. An object without one gets its kind's `usual` one, or else 0."""
    given = objects.get_column("radius", default=pl.Series([None] * len(objects), dtype=pl.Float64))
    numbers = given.cast(pl.Float64, strict=False)
    radii = numbers.set(~numbers.is_between(0, MAX_COORDINATE).fill_null(True), None)
    if unusable := radii.null_count() - given.null_count():
        count = count_of(unusable, "object")
        warn(f"{source}: passed over the radius of {count}, as it is not a number from 0 up")
    if usual is not None:
        kinds = objects["kind"]
        radii = radii.fill_null(kinds.replace_strict(usual, default=0.0, return_dtype=pl.Float64))
    return objects.with_columns(radius=radii)
