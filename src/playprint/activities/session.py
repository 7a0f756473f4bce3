"""Recognition as samples arrive, in bounded time and memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from playprint.activities.encoding.encoder import Encoder
from playprint.activities.encoding.samples import FluentSamples, SeriesSamples
from playprint.core.contents import CoreModel
from playprint.core.library import created, ffi, lib
from playprint.errors import InputError
from playprint.single_calls import as_seconds

_observe, _unpack, _NULL = lib.pp_watch_observe, ffi.unpack, ffi.NULL


@dataclass(frozen=True)
class Recognition:
    """What is going on now, as `Watch.observe` returns it.

    Attributes:
        label: The activity, or "none" when nothing that the model knows is likely.
        probability: That of `label`, so for "none" it may well be low.
        probabilities: That of each known activity, and of "none".

    Example:
        >>> Recognition("jump", 0.9, {"jump": 0.9, "none": 0.1}).label
        'jump'
    """

    label: str
    probability: float
    probabilities: dict[str, float]


class Watch:
    """Follows one player. `ActivityModel.watch` makes it; use each from one thread at a time.

    Example:
        >>> import polars as pl
        >>> import playprint as pp
        >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
        >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
        >>> watch = pp.ActivityModel().fit(log).watch()
        >>> list(watch.observe(0, ["up"]).probabilities)
        ['fall', 'jump', 'none']
    """

    def __init__(
        self, core: CoreModel, encoder: Encoder, per_second: float, mapped: Mapping[str, str]
    ) -> None:
        self._arguments, self._per_second = (core, encoder, per_second, mapped), per_second
        self._samples = (
            SeriesSamples(encoder.discretizer.channels, mapped)
            if encoder.discretizer
            else FluentSamples(encoder.observable)
        )
        self._labels = tuple(core.contents.names[lib.PP_LABELS])
        self._label = ffi.new("int32_t *")
        self._probabilities = ffi.new("double[]", len(self._labels))
        self._handle = created(
            "pp_watch", lib.pp_watch_create, lib.pp_watch_destroy, core.handle, needs=core
        )

    def observe(
        self, t: float | datetime, channels: Mapping[str, Any] | Collection[str]
    ) -> Recognition:
        """Take in one sample, and say what is going on now.

        Args:
            t: The time, in the unit of the training table, or as a datetime.
            channels: For a model of series, the value of each observable channel. For one of
                intervals, the names of the fluents that hold from now on, or a mapping from
                names to whether they hold.

        Returns:
            The likeliest activity, and the probability of each.

        Raises:
            InputError: `t` is no time or is before the last sample's, or a channel is missing or
                not a number. The watch is then left as it was.

        Example:
            >>> import polars as pl
            >>> import playprint as pp
            >>> rows = [("a", "jump", "up", 0, 9), ("b", "fall", "down", 0, 9)]
            >>> log = pl.DataFrame(rows, "episode label fluent start end".split(), orient="row")
            >>> watch = pp.ActivityModel().fit(log).watch()
            >>> [watch.observe(t, {"down": True}).label for t in range(5)][-1]
            'fall'
        """
        time, features = as_seconds(t, self._per_second), self._samples.features(channels)
        if _observe(self._handle, time, features, self._label, self._probabilities, _NULL):
            raise InputError(f"t is {t!r}; it must be a number, and not before the last sample's")
        labels, best = self._labels, self._label[0]
        found = _unpack(self._probabilities, len(labels))
        # A keyword would make zip a good deal slower.
        return Recognition(labels[best], found[best], dict(zip(labels, found)))  # noqa: B905

    def __reduce__(self) -> tuple[Any, ...]:
        return Watch, self._arguments, [bytes(part) for part in self._remembered()]

    def __setstate__(self, saved: list[bytes]) -> None:
        for part, own in zip(self._remembered(), saved, strict=True):
            part[:] = own

    def _remembered(self) -> list[Any]:
        """The core's memory of this player, as buffers."""
        watch, watcher = self._handle, self._handle.watcher
        channels = watcher.discretizer.channels.count
        arrays = (
            (ffi.addressof(watch, "clock"), 1),
            (watch.held, watcher.filter.fluents),
            (watch.traces, lib.pp_trace_filter_width(ffi.addressof(watcher, "filter"))),
            (watch.samples, channels),
            (watch.rows, lib.PP_SERIES_HISTORY * channels),
        )
        return [ffi.buffer(own, count * ffi.sizeof(ffi.typeof(own).item)) for own, count in arrays]
