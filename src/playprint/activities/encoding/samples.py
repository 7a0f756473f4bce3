"""The sample of one live call, as the features that the core takes."""

import math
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
        values = [sample[key] for key in self._keys]
        for slot, numbers in self._categories:
            value = values[slot]
            if value is not None and not (type(value) is str and value in numbers):
                value = as_category(value)
            values[slot] = numbers.get(value, math.nan)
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
        self._slots = {name: slot for slot, name in enumerate(fluents)}
        self._array = ffi.typeof(f"double[{len(fluents)}]")

    def features(self, sample: Any) -> Any:
        """Whether each fluent holds. One that the model does not know is left out."""
        names = sample if type(sample) is list else _holding(sample)
        features, slots = ffi.new(self._array), self._slots
        for name in names:
            if type(name) is str and name in slots:
                features[slots[name]] = 1.0
            elif (slot := slots.get(checked_name(name))) is not None:
                features[slot] = 1.0
        return features


def _holding(sample: Any) -> Collection[Any]:
    if isinstance(sample, Mapping):
        return [name for name, holds in sample.items() if holds]
    if isinstance(sample, str) or not isinstance(sample, Collection):
        raise InputError(f"channels is {sample!r}, not the names of fluents")
    return sample


def _number(channel: str, value: Any) -> float:
    if value is None:
        return math.nan
    try:
        return float(FLAG_WORDS.get(value.lower(), value) if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"channel {channel} is {value!r}, not a number") from None
