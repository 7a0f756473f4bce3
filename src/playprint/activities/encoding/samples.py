"""The sample of one live call, as the features that the core takes."""

import struct
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from playprint.activities.live.channels import CATEGORY, Channels
from playprint.arguments import checked_name
from playprint.core.library import ffi
from playprint.errors import InputError
from playprint.messages import listing
from playprint.single_calls import as_category, under_our_names
from playprint.tables import FLAG_WORDS

_MISSING = float("nan")


class SeriesSamples:
    """Reads the samples of one watch. `mapped` has the user's names for ours."""

    def __init__(self, channels: Channels, mapped: Mapping[str, str]) -> None:
        self._names, self._mapped = channels.names, mapped
        self._categories = [
            (slot, {name: number for number, name in enumerate(channel.categories)})
            for slot, channel in enumerate(channels.items)
            if channel.type == CATEGORY
        ]
        self._features = ffi.new("double[]", len(self._names))
        self._buffer = ffi.buffer(self._features)
        self._write = struct.Struct(f"{len(self._names)}d").pack_into
        # A game sends the same keys on every tick, so they are only matched when they change.
        self._given: tuple[Any, ...] | None = None
        self._keys: list[Any] = []

    def features(self, sample: Any) -> Any:
        """The value of each channel. They last until the next call."""
        if type(sample) is not dict and not isinstance(sample, Mapping):
            raise InputError(f"channels is {sample!r}, not a mapping of names to values")
        if (given := tuple(sample)) != self._given:
            self._keys, self._given = self._matched(given), given
        values = [_MISSING if (own := sample[key]) is None else own for key in self._keys]
        for slot, numbers in self._categories:
            value = values[slot]
            if value is not _MISSING and not (type(value) is str and value in numbers):
                value = as_category(value)
            values[slot] = numbers.get(value, _MISSING)
        try:
            self._write(self._buffer, 0, *values)
        except struct.error:
            self._write(self._buffer, 0, *map(_number, self._names, values))
        return self._features

    def _matched(self, given: tuple[Any, ...]) -> list[Any]:
        """The user's key for each channel."""
        keys = under_our_names({key: key for key in given}, self._mapped)
        if missing := [name for name in self._names if name not in keys]:
            raise InputError(
                f"channels lacks {listing(missing)}, which the model was fitted with; "
                "give None (null) for a value that is not known"
            )
        return [keys[name] for name in self._names]


class FluentSamples:
    """Reads the samples of one watch, for a model of intervals."""

    def __init__(self, fluents: Sequence[str]) -> None:
        self._slots = _Slots((name, slot) for slot, name in enumerate(fluents))
        self._features = ffi.new("double[]", len(fluents) + 1)
        self._buffer = ffi.buffer(self._features)
        # Items are set several times faster through a view than through cffi.
        self._view, self._zeros = memoryview(self._buffer).cast("d"), bytes(self._buffer)

    def features(self, sample: Any) -> Any:
        """Whether each fluent holds. They last until the next call."""
        names, slots = sample if type(sample) is list else _holding(sample), self._slots
        self._buffer[:], view = self._zeros, self._view
        for name in names:
            view[slots[name if type(name) is str else checked_name(name)]] = 1.0
        return self._features


class _Slots(dict[str, int]):
    """A fluent that the model does not know has a spare slot, after the others."""

    def __missing__(self, name: str) -> int:
        return self.get(checked_name(name), len(self))


def _holding(sample: Any) -> Collection[Any]:
    if isinstance(sample, Mapping):
        return [name for name, holds in sample.items() if holds]
    if isinstance(sample, str) or not isinstance(sample, Collection):
        raise InputError(f"channels is {sample!r}, not the names of fluents")
    return sample


def _number(channel: str, value: Any) -> float:
    try:
        return float(FLAG_WORDS.get(value.lower(), value) if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"channel {channel} is {value!r}, not a number") from None
