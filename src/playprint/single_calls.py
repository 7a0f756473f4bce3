"""The values of a single call during play, read as a table's cells would be."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np

from playprint.arguments import checked_name
from playprint.names import standard_name


def under_our_names(values: Mapping[Any, Any], mapped: Mapping[str, str]) -> dict[str, Any]:
    """`mapped` has the user's names for ours. A mapped value goes before its namesake.

    >>> under_our_names({"Pos X": 1, "x": 2, "HP": 3}, {"x": "pos_x"})
    {'x': 1, 'hp': 3}
    """
    return {name: values[key] for name, key in _keys(tuple(values), tuple(mapped.items()))}


@lru_cache(maxsize=256)
def _keys(given: tuple[Any, ...], mapped: tuple[tuple[str, str], ...]) -> list[tuple[str, Any]]:
    named = {standard_name(str(key)): key for key in given}
    theirs = {ours: standard_name(name) for ours, name in mapped}
    plain = {name: key for name, key in named.items() if name not in theirs.values()}
    return list((plain | {ours: named[n] for ours, n in theirs.items() if n in named}).items())


def as_seconds(t: Any, per_second: float) -> float:
    """A number on a clock of this rate, a timestamp or a duration. NaN if it is none of them.

    >>> as_seconds(1500, 1000), as_seconds("1970-01-01T00:00:02Z", 1000), as_seconds("soon", 1)
    (1.5, 2.0, nan)
    """
    try:
        if isinstance(t, np.datetime64 | np.timedelta64):
            t = t.astype(f"{t.dtype.kind}8[us]").item()
        elif isinstance(t, str) and ":" in t:
            t = datetime.fromisoformat(t.strip())
        if isinstance(t, datetime):
            # Local time would leap when the clocks change.
            return t.replace(tzinfo=t.tzinfo or UTC).timestamp()
        return t.total_seconds() if isinstance(t, timedelta) else float(t) / per_second
    except (TypeError, ValueError, OverflowError):
        return math.nan


def as_category(value: object) -> str:
    """Some engines send every number as a float, and still mean the weapon 3.

    >>> as_category(3.0), as_category("007")
    ('3', '007')
    """
    return checked_name(int(value) if isinstance(value, float) and value.is_integer() else value)
