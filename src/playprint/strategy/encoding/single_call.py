"""From the arguments of `Match.observe` to the raw values that the core takes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, NoReturn

from playprint.core.library import ffi, lib
from playprint.errors import InputError, warn
from playprint.messages import listing
from playprint.single_calls import as_category, as_seconds, under_our_names
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.match_history import MatchHistory

_SIDES = ("own", "theirs")
_NONE: int = lib.PP_NONE
_KEPT: int = lib.PP_MATCH_KEPT
_PLAIN = (int, str)  # whose text is the name of their category
_DOUBLES = ffi.typeof("double[]")
_record = lib.pp_match_record

_Layout = tuple[Callable[[Any], Any], Any]
"""What takes the features out of a side's mapping, and the key of its phase, if it has one."""


class CallEncoder:
    """Fills one `history`. `mapped` has the user's names for ours; `per_second` is their rate."""

    def __init__(
        self, encoder: Encoder, history: MatchHistory, per_second: float, mapped: Mapping[str, str]
    ) -> None:
        self.history, self.per_second = history, per_second
        self._encoder, self._mapped = encoder, tuple(mapped.items())
        self._count = len(encoder.features)
        self._own, self._theirs = (ffi.new(_DOUBLES, self._count) for _ in _SIDES)
        self._keys: list[tuple[Any, ...] | None] = [None, None]
        self._layouts: list[_Layout] = [(tuple, None)] * len(_SIDES)

    def add(self, t: Any, own: object, theirs: object) -> bool:
        """Returns whether the core keeps the observation. A bad one changes nothing."""
        history, rate = self.history, self.per_second
        now = t / rate if type(t) is float else as_seconds(t, rate)
        own_phase = self._side(0, own, self._own)
        # A model that never saw the other side is not shown it now.
        their_phase = _NONE if history.one_sided else self._side(1, theirs, self._theirs)
        recorded: int = _record(history.match, now, own_phase, their_phase, self._own, self._theirs)
        if recorded <= _KEPT:
            return recorded == _KEPT
        if recorded == lib.PP_MATCH_NO_TIME:
            raise InputError(f"t is {t!r}, not a time")
        raise InputError(f"t is {t!r}, which is before the last observation; start a new match")

    def _side(self, at: int, given: Any, numbers: Any) -> int:
        """Write a side's `numbers`, and return its phase."""
        if type(given) is not dict and not isinstance(given, Mapping):
            raise InputError(f"{_SIDES[at]} is {given!r}, not a mapping of features to values")
        encoder = self._encoder
        if (keys := tuple(given)) != self._keys[at]:
            try:
                self._layouts[at] = _layout(keys, self._mapped, encoder.columns)
            except KeyError:
                self._refuse(at, given)
            self._keys[at] = keys
        features, phase_key = self._layouts[at]
        values = features(given)
        try:
            numbers[0 : self._count] = encoder.with_text_coded(values) if encoder.texts else values
        except (TypeError, ValueError, OverflowError):
            numbers[0 : self._count] = self._one_by_one(at, values)
        if not encoder.phases or (phase_key is None and at):
            return _NONE
        if phase_key is None:
            raise InputError("own has no phase, which the matches had")
        phase = given[phase_key]
        code = encoder.phase_codes.get(str(phase)) if type(phase) in _PLAIN else None
        return self._unusual_phase(phase) if code is None else code

    def _one_by_one(self, at: int, values: Any) -> list[float]:
        """For values that are not all plain numbers, such as None or "12"."""
        numbers = []
        for column, value in zip(self._encoder.features, values, strict=True):
            try:
                numbers.append(column.number(value))
            except (TypeError, ValueError, OverflowError):
                found = f"{_SIDES[at]}: {column.name} is {value!r}"
                raise InputError(f"{found}, not a number") from None
        return numbers

    def _unusual_phase(self, phase: object) -> int:
        """A phase that was never seen leaves the side in the one that it was in."""
        if (name := as_category(phase)) in (names := self._encoder.phases):
            return names.index(name)
        if name not in ("None", "nan", ""):
            warn(f"passed over the phase {name!r}, as the matches had only {listing(names)}")
        return _NONE

    def _refuse(self, at: int, given: Mapping[Any, Any]) -> NoReturn:
        side = under_our_names(given, dict(self._mapped))
        missing = (name for name in self._encoder.columns if name not in side)
        raise InputError(f"{_SIDES[at]} has no {listing(missing)}") from None


@lru_cache(maxsize=256)
def _layout(
    keys: tuple[Any, ...], mapped: tuple[tuple[str, str], ...], columns: tuple[str, ...]
) -> _Layout:
    key_of = under_our_names({key: key for key in keys}, dict(mapped))
    wanted = [key_of[name] for name in columns]
    features = itemgetter(*wanted) if len(wanted) > 1 else lambda given: (given[wanted[0]],)
    return features, key_of.get("phase")
