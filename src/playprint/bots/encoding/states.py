"""The states and opponents of single calls, as the numbers that the core takes."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from playprint.bots.encoding.encoder import POSE, TEAM, Encoder
from playprint.bots.world import State
from playprint.core.library import lib
from playprint.errors import InputError
from playprint.messages import listing, shown
from playprint.single_calls import as_category, as_seconds, under_our_names
from playprint.tables import FLAG_WORDS

_OTHER = '{"id": "b", "x": 64, "y": 128}'
_LARGEST_POSE = 1e100  # squares of a state's numbers are taken, and must be finite too
_ABSENT = object()  # the key of a column that a state does not have
_REMEMBERED_FORMS = 256  # of states; a game has one or two

Opponent = tuple[float, float, float, int]
"""As a `pp_opponent`."""


class StateReader:
    """`mapped` has the user's names for ours, and `per_second` is the rate of their clock.

    A state's numbers are its seconds, each part of `POSE`, and its conditions. NaN is for missing.
    """

    def __init__(self, encoder: Encoder, mapped: Mapping[str, str], per_second: float) -> None:
        self._encoder, self._mapped, self._per_second = encoder, mapped, per_second
        pose = (name if name in encoder.pose else None for name in POSE)
        self._names = ("t", *pose, *(column.name for column in encoder.conditions))
        self._missing = (None, *[math.nan] * (len(self._names) - 1))
        placed = enumerate(encoder.conditions, 1 + len(POSE))
        self._texts = [(at, column) for at, column in placed if column.kind == "text"]
        self._renames = tuple(mapped.items())
        self._keys: dict[tuple[Any, ...], tuple[Any, ...]] = {}

    def unchecked(self, state: dict[str, Any]) -> list[Any]:
        """The quick way, for a state of plain numbers. With any other, something fails later."""
        if (keys := self._keys.get(given := tuple(state))) is None:
            if len(self._keys) >= _REMEMBERED_FORMS:
                self._keys.clear()
            keys = self._keys[given] = _keys_for(given, self._renames, self._names)
        values = list(map(state.get, keys, self._missing))
        if (time := values[0]) is None:
            values[0] = math.nan
        else:
            is_plain = type(time) in (float, int)
            seconds = time / self._per_second if is_plain else as_seconds(time, self._per_second)
            # The core would take NaN for no time at all.
            values[0] = math.inf if math.isnan(seconds) else seconds
        for at, column in self._texts:
            values[at] = column.number(state.get(keys[at]))
        return values

    def checked(self, state: State) -> list[float]:
        """The numbers of any state, or an error that says what is wrong with it."""
        needed = self._encoder.pose
        if not isinstance(state, Mapping):
            raise InputError(f"the state is {state!r}, not a mapping of {listing(needed)}")
        values = under_our_names(state, self._mapped)
        if missing := [name for name in needed if name not in values]:
            raise InputError(f"the state has no {listing(missing)}; it has {listing(values)}")
        pose, conditions = dict.fromkeys(POSE, math.nan), []
        try:
            for name in needed:
                pose[name] = _finite(values[name])
            for column in self._encoder.conditions:
                conditions.append(column.number(values.get(name := column.name)))
            time = values.get(name := "t")
            seconds = math.nan if time is None else _finite(as_seconds(time, self._per_second))
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"the state's {name} is {values[name]!r}, not a number") from None
        return [seconds, *pose.values(), *conditions]

    def opponents(self, others: object, state: State) -> list[Opponent]:
        """Those who are alive and not of the state's team. With no id, the index stands in."""
        if not isinstance(others, list | Sequence) or isinstance(others, str):
            raise InputError(f"others is {shown(others)}, not a list such as [{_OTHER}]")
        if (count := len(others)) > lib.PP_MAX_OPPONENTS:
            most = lib.PP_MAX_OPPONENTS
            raise InputError(f"others has {count:,} entries, but the most is {most:,}")
        if not count:
            return []
        own_team, found = state.get(_keys_for(tuple(state), self._renames, (TEAM,))[0]), []
        for at, other in enumerate(others):
            if not isinstance(other, dict) and not isinstance(other, Mapping):
                raise InputError(f"others[{at}] is {shown(other)}, not a mapping such as {_OTHER}")
            x, y, z, key, alive, team = map(other.get, _other_keys(tuple(other), self._renames))
            if alive is not None and FLAG_WORDS.get(str(alive).lower(), alive) in (False, "0"):
                continue
            if own_team is not None and _same(team, own_team):
                continue
            has_z = z is not None and self._encoder.has_z
            try:
                position = (_finite(x), _finite(y), _finite(z) if has_z else math.nan)
            except (TypeError, ValueError, OverflowError):
                raise _bad_position(under_our_names(other, self._mapped), at) from None
            # Ids are only compared with each other, so it is no matter that hashes vary by process.
            found.append((*position, at if key is None else hash(as_category(key))))
        return found


_Renames = tuple[tuple[str, str], ...]


@lru_cache(maxsize=_REMEMBERED_FORMS)
def _keys_for(
    given: tuple[Any, ...], renames: _Renames, names: tuple[str | None, ...]
) -> tuple[Any, ...]:
    """Which of the given keys holds each of our names."""
    keys = under_our_names({key: key for key in given}, dict(renames))
    return tuple(_ABSENT if name is None else keys.get(name, _ABSENT) for name in names)


@lru_cache(maxsize=_REMEMBERED_FORMS)
def _other_keys(given: tuple[Any, ...], renames: _Renames) -> tuple[Any, ...]:
    names = ("x", "y", "z", "id", "player", "alive", TEAM)
    x, y, z, key, player, alive, team = _keys_for(given, renames, names)
    return x, y, z, player if key is _ABSENT else key, alive, team


def _finite(value: Any) -> float:
    if not abs(number := float(value)) < _LARGEST_POSE:
        raise ValueError
    return number


def _bad_position(other: Mapping[str, Any], at: int) -> InputError:
    for name in "xyz":
        if name not in other:
            return InputError(f"others[{at}] has no {name}; it has {listing(other)}")
        try:
            _finite(other[name])
        except (TypeError, ValueError, OverflowError):
            break
    return InputError(f"the {name} of others[{at}] is {other[name]!r}, not a number")


def _same(one: object, other: object) -> bool:
    return one is not None and (one == other or as_category(one) == as_category(other))
