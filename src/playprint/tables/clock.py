"""How a table told time, so that results can be given on the same clock."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from playprint.errors import InputError

PER_SECOND: dict[str, float] = {
    "s": 1,
    "ms": 10**3,
    "us": 10**6,
    "100ns": 10**7,
    "ns": 10**9,
    "days": 1 / 86_400,
}
_UNITS = (*PER_SECOND, "tick", "timestamp")
# Converting to seconds and back is off by a few units in the last place of a float.
_ROUNDING = 4 * np.finfo(np.float64).eps


@dataclass(frozen=True, kw_only=True)
class Clock:
    """The input's clock. A checked table holds seconds since `origin`.

    >>> clock = Clock(unit="ms", origin=1_700_000_000_000, whole=True)
    >>> clock.restore(pl.Series([0.0, 0.016])).to_list()
    [1700000000000, 1700000000016]
    """

    unit: str = "s"
    """One of s, ms, us, 100ns, ns, days, tick and timestamp."""
    tick_rate: float | None = None
    origin: int = 0
    """In the input's unit; for timestamps, in nanoseconds since 1970."""
    zone: str | None = None
    whole: bool = False
    """Whether the input's times were integers."""

    def __post_init__(self) -> None:
        rate = self.tick_rate
        has_rate = isinstance(rate, int | float) and 0 < rate < math.inf
        if (
            self.unit not in _UNITS
            or has_rate != (self.unit == "tick")
            or not isinstance(self.origin, int)
        ):
            raise InputError(f"{self!r} is not a valid clock")

    @classmethod
    def of_unit(cls, unit: str | float) -> Self:
        """The clock of a checked time unit: a name, or a tick rate."""
        return cls(unit=unit) if isinstance(unit, str) else cls(unit="tick", tick_rate=unit)

    @property
    def per_second(self) -> float:
        """How many of the input's units make a second; 1 for timestamps."""
        return self.tick_rate or PER_SECOND.get(self.unit, 1)

    def durations(self, seconds: pl.Series) -> pl.Series:
        """Express time that starts at 0 in the input's unit, or in seconds for timestamps."""
        return seconds.cast(pl.Float64) * self.per_second

    def restore(self, seconds: pl.Series) -> pl.Series:
        """Put a table's times back on the input's clock. Integers stay so if all values allow."""
        values = self.durations(seconds).fill_nan(None)
        if self.unit == "timestamp":
            nanoseconds = (values * PER_SECOND["ns"]).round().cast(pl.Int64) + self.origin
            instants = nanoseconds.cast(pl.Datetime("ns"))
            if self.zone is None:
                return instants
            return instants.dt.replace_time_zone("UTC").dt.convert_time_zone(self.zone)
        if self.whole and ((values - values.round()).abs() <= values.abs() * _ROUNDING).all():
            return values.round().cast(pl.Int64) + self.origin
        return values + float(self.origin)

    def to_dict(self) -> dict[str, Any]:
        """Return the clock as plain JSON values."""
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Rebuild a clock from `to_dict`."""
        try:
            return cls(**values)
        except TypeError:
            raise InputError(f"{values!r} is not a valid clock") from None
