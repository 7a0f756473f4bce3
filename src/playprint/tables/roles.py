"""What the user says about a table's columns, which a model remembers."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self, TypedDict, Unpack

from playprint.arguments import checked_choice
from playprint.errors import InputError
from playprint.messages import listing
from playprint.names import standard_name

_UNIT_NAMES = {
    "s": ("sec", "secs", "second", "seconds"),
    "ms": ("msec", "millis", "millisecond", "milliseconds"),
    "us": ("\N{MICRO SIGN}s", "\N{GREEK SMALL LETTER MU}s", "microsecond", "microseconds"),
    "100ns": ("dotnet", ".net", "filetime", "timespan", "fdatetime"),
    "ns": ("nanosecond", "nanoseconds"),
    "days": ("day", "excel", "oadate"),
}


class RoleOptions(TypedDict, total=False):
    """The keywords that say how to read a table. `None` is the same as leaving one out.

    From `features` to `parameters`, each takes a list of names, or one text with commas between
    them. `*` and `?` are wildcards.

    Attributes:
        columns: Our name for each of yours, as in `{"player": "user_id"}`. `"@file"` and
            `"@folder"` take an id from the path, and `"@folder2"` from the folder above that.
        object_columns: The same for a table of objects alone, where its names differ from those
            of the strokes, as in `{"kind": "hazard", "x": "hazard_x"}`.
        time_unit: `"s"` (the default), `"ms"`, `"us"`, `"ns"`, `"100ns"` (ticks of .NET, Unreal
            and Windows), `"days"` (a spreadsheet's dates), or a tick rate such as 64.
        time_deltas: True if `t` is the time since the row before. False if it is a clock,
            though it looks like deltas.
        features: The further columns to use; by default all. In intervals, it picks fluents.
        ignore: The columns, or in intervals the fluents, to leave out.
        angles: Features in degrees; by default `yaw*` and `pitch*`.
        hidden: Fluents or channels that are known in training only.
        categories: Features to read as text, though they look like numbers.
        units: In matches, the counts of units; by default `n_*`.
        safety: In matches, a side's safety; by default `safety*`.
        parameters: In matches, what makes up a strategy; by default `strategy*`.
        decimal: `"."` or `","`, for a column whose cells do not show its decimal mark.
        format: `"csv"`, `"json"`, `"parquet"` or `"xlsx"`, for files whose extension does not say.
        y_down: True if y grows downward, as on a screen. Only the pictures of paths and maps, and
            the words left and right in a stroke's style, change.
    """

    columns: Mapping[str, str] | None
    time_unit: str | float | None
    features: str | Sequence[str] | None
    ignore: str | Sequence[str] | None
    angles: str | Sequence[str] | None
    hidden: str | Sequence[str] | None
    categories: str | Sequence[str] | None
    units: str | Sequence[str] | None
    safety: str | Sequence[str] | None
    parameters: str | Sequence[str] | None
    decimal: str | None
    format: str | None
    time_deltas: bool | None
    y_down: bool | None
    object_columns: Mapping[str, str] | None


@dataclass(frozen=True, kw_only=True)
class Roles:
    """How to read a table. `features=None` means every further column.

    >>> roles = Roles().updated(columns={"player": "user_id"}, time_unit="64hz")
    >>> roles.time_unit, Roles.from_dict(roles.to_dict()) == roles
    (64.0, True)
    """

    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    time_unit: str | float | None = None
    features: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    angles: tuple[str, ...] = ("yaw*", "pitch*")
    hidden: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    units: tuple[str, ...] = ("n_*",)
    safety: tuple[str, ...] = ("safety*",)
    parameters: tuple[str, ...] = ("strategy*",)
    decimal: str | None = None
    format: str | None = None
    whole_vectors: bool = False
    """Set for a model from before vectors were split, which may know one as a text feature."""
    time_deltas: bool | None = None
    y_down: bool = False
    object_columns: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for role in fields(self):
            value = getattr(self, role.name)
            if value is not None or role.default is not None:
                check = _CHECKS.get(role.name, _patterns)
                object.__setattr__(self, role.name, check(role.name, value))

    def updated(self, **options: Unpack[RoleOptions]) -> Self:
        """Return these roles with the options on top. Column mappings add up; the rest replace."""
        known = [role.name for role in fields(self)]
        if unknown := [name for name in options if name not in known]:
            raise InputError(f"{listing(unknown)}: no such option; there are {listing(known)}")
        given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
        for role in ("columns", "object_columns"):
            given[role] = {**getattr(self, role), **_mapping(role, given.get(role, {}))}
        return replace(self, **given)

    def to_dict(self) -> dict[str, Any]:
        """Return the roles as plain JSON values."""
        values = asdict(self).items()
        return {key: list(each) if isinstance(each, tuple) else each for key, each in values}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Rebuild roles from `to_dict`."""
        if not isinstance(values, Mapping):
            raise InputError(f"roles are {values!r}, not a mapping")
        return cls().updated(**values)


@dataclass(frozen=True)
class ReadRequest:
    """The roles of one read, and which of them the caller gave rather than a model remembered.

    A `given` role that does not fit the table is reported. A remembered one is passed over.
    """

    roles: Roles
    given: frozenset[str]
    given_columns: frozenset[str]

    @classmethod
    def of(cls, remembered: Roles | None, options: RoleOptions) -> Self:
        return cls(
            (remembered or Roles()).updated(**options),
            frozenset(name for name, value in options.items() if value is not None),
            frozenset(map(standard_name, options.get("columns") or ())),
        )

    @classmethod
    def of_objects(cls, remembered: Roles | None, options: RoleOptions) -> Self:
        """Objects have the columns of their strokes, except where `object_columns` says others."""
        earlier = remembered or Roles()
        request = cls.of(earlier.updated(columns=earlier.object_columns), options)
        own = options.get("object_columns") or {}
        roles = request.roles.updated(columns=own)
        if roles.features is not None:
            # Picking the strokes' context must not drop a radius that was asked for by name.
            roles = roles.updated(features=(*roles.features, *roles.object_columns))
        return cls(roles, request.given, request.given_columns.union(map(standard_name, own)))


def _mapping(role: str, value: object) -> dict[str, str]:
    if not isinstance(value, Mapping) or not all(
        isinstance(name, str) and name.strip() for pair in value.items() for name in pair
    ):
        raise InputError(f'{role} is {value!r}; map our names to yours: {{"player": "user_id"}}')
    return {standard_name(ours): theirs.strip() for ours, theirs in value.items()}


def _patterns(role: str, value: object) -> tuple[str, ...]:
    # Commas part the names in one text, except within brackets, as in "near(ball,goal)".
    parts = re.split(r",(?![^(\[]*[)\]])", value) if isinstance(value, str) else None
    patterns = value if parts is None else [part.strip() for part in parts if part.strip()]
    if not isinstance(patterns, Sequence) or not all(isinstance(each, str) for each in patterns):
        raise InputError(f'{role} is {value!r}; give names or patterns, such as ["hp", "n_*"]')
    return tuple(patterns)


def _time_unit(role: str, value: object) -> str | float:
    text = str(value).strip().lower()
    for unit, names in _UNIT_NAMES.items():
        if text == unit or text in names:
            return unit
    try:
        rate = float(text.removesuffix("hz"))
    except ValueError:
        rate = math.nan
    if not 0 < rate < math.inf:
        raise InputError(
            f"{role} is {value!r}; give {listing(_UNIT_NAMES)}, or a tick rate such as 64"
        )
    return rate


def _decimal(role: str, value: object) -> object:
    if value not in (".", ","):
        raise InputError(f'{role} is {value!r}; give "." or ","')
    return value


def _flag(role: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{role} is {value!r}; give True or False")
    return value


def _format(role: str, value: object) -> str:
    formats = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx")
    return checked_choice(role, str(value).lower().removeprefix("."), formats)


# A role that is not listed here is a list of patterns.
_CHECKS: dict[str, Callable[[str, object], object]] = {
    "columns": _mapping,
    "object_columns": _mapping,
    "time_unit": _time_unit,
    "time_deltas": _flag,
    "y_down": _flag,
    "decimal": _decimal,
    "format": _format,
    "whole_vectors": lambda role, value: bool(value),
}
