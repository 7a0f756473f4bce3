"""Recognition as samples arrive, in bounded time and memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from playprint.activities.encoding.channels import sample_values
from playprint.activities.fitted import FittedActivities
from playprint.activities.live.episodes import NONE
from playprint.activities.live.watcher import WatchState
from playprint.arguments import checked_name
from playprint.errors import InputError
from playprint.single_calls import as_seconds, under_our_names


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
        self, fitted: FittedActivities, per_second: float, mapped: Mapping[str, str]
    ) -> None:
        assert fitted.watcher
        self._encoder, self._labels = fitted.encoder, (*fitted.labels, NONE)
        self._per_second, self._mapped = per_second, mapped
        self._fluents = {name: at for at, name in enumerate(fitted.encoder.observable)}
        self._state = WatchState(fitted.watcher)
        self._origin: float | None = None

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
        time, discretizer = as_seconds(t, self._per_second), self._encoder.discretizer
        origin = time if self._origin is None else self._origin
        now = round((time - origin) / self._encoder.tick, 5)
        if not self._state.now <= now < 1e15:
            raise InputError(f"t is {t!r}; it must be a number, and not before the last sample's")
        if isinstance(channels, str) or not isinstance(
            channels, Mapping if discretizer else Collection
        ):
            wanted = "a mapping of names to values" if discretizer else "the names of fluents"
            raise InputError(f"channels is {channels!r}, not {wanted}")
        if discretizer and isinstance(channels, Mapping):
            values = under_our_names(channels, self._mapped)
            self._state.follow_series(discretizer, now, sample_values(discretizer.channels, values))
        else:
            names = (
                (n for n in channels if channels[n]) if isinstance(channels, Mapping) else channels
            )
            self._state.follow_fluents(now, [self._fluents.get(checked_name(n), -1) for n in names])
        self._origin = origin
        best, probabilities = self._state.predict()
        by_label = dict(zip(self._labels, probabilities.tolist(), strict=True))
        return Recognition(self._labels[best], float(probabilities[best]), by_label)
