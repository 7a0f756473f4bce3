"""The activity model: its public face. Input is checked here, and the work is done below."""

from contextlib import nullcontext
from itertools import islice
from numbers import Real
from typing import Any, Self, Unpack

import numpy as np
import polars as pl

from playprint.activities.answers import keyed, spans
from playprint.activities.cave.allen import RELATIONS, WINDOW, decode
from playprint.activities.cave.recogniser import CaveRecogniser
from playprint.activities.episodes import NONE, Episode
from playprint.activities.fitted import METHODS, ActivityState
from playprint.activities.format_1 import UPGRADES
from playprint.activities.giveaways import warn_of_giveaways
from playprint.activities.intake import Intake
from playprint.activities.sensor import LEVELS
from playprint.activities.session import Watch
from playprint.arguments import checked_choice
from playprint.errors import InputError, warn
from playprint.files import StrPath
from playprint.messages import count_of
from playprint.model import Model
from playprint.progress import counted
from playprint.tables import RoleOptions, Source, Table, read_episodes

REASONS = 4


class ActivityModel(Model[ActivityState]):
    """Recognises what a player is doing, and infers what cannot be seen, such as their goal.

    It learns from intervals or from series. The method `cave` is that of Kerr, Cohen and Adams,
    "Recognizing Players' Activities and Hidden State". `window` is how many ticks apart two
    intervals may be and still be related, and `levels` (3 or 5) how finely numbers are graded.

    >>> import polars as pl
    >>> rows = [("a", "jump", "up", 0, 3), ("a", "jump", "down", 3, 6), ("b", "fall", "down", 0, 6)]
    >>> episodes = pl.DataFrame(rows, ["episode", "label", "fluent", "start", "end"], orient="row")
    >>> ActivityModel().fit(episodes).predict(episodes.drop("label"))["label"].to_list()
    ['jump', 'fall']
    """

    kind = "activities"
    _layout = ActivityState
    _from_format_1 = UPGRADES

    def __init__(
        self, *, method: str = "auto", seed: int = 0, window: float = WINDOW, levels: int = 5
    ) -> None:
        super().__init__(seed)
        self.method = checked_choice("method", method, METHODS)
        if not isinstance(window, Real) or not window >= 0:
            raise InputError(f"window is {window!r}, not a number of ticks from 0 up")
        if levels not in LEVELS:
            raise InputError(f"levels is {levels!r}; choose 3 or 5")
        # JSON has no infinity, and no episode is this long.
        self.window: float = min(float(window), 1e18)
        self.levels: int = int(levels)

    def fit(self, episodes: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Learn from labelled episodes, or from long recordings whose label changes.

        The parts for `explain`, `infer`, `segment` and `watch` are fitted when first needed, or by
        `save`. Each takes some seconds.
        """
        table = read_episodes(episodes, **roles)
        intake, labelled = self._labelled(table)
        state = ActivityState.fit(self.method, labelled, intake, self.window, self.seed)
        if len(state.labels) == 1:
            warn(f"{table.source} has one label, so predict always gives it; add other activities")
        if state.training:
            warn_of_giveaways(state.training.examples, state.training.classes, intake)
        self._adopt(state, table.lasting_roles, table.clock)
        return self

    def predict(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Return the keys, the likeliest label and its probability: one row an episode."""
        table, found = self._read(episodes, roles)
        odds = self._fitted.recogniser.judge(found).probabilities
        labels = pl.Series(self._fitted.labels).gather(odds.argmax(axis=1))
        return keyed(table).with_columns(label=labels, probability=odds.max(axis=1))

    def explain(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Return the keys, label, reason, start and end: what each episode shares with the
        signature of the label that it is given, in words and in time.
        """
        (table, found), state = self._read(episodes, roles), self._fitted
        with self._lock:
            portraits = state.need_portraits()
        rows = []
        for episode, label in zip(
            found, state.recogniser.judge(found).probabilities.argmax(1), strict=True
        ):
            evidence = list(islice(portraits[label].evidence(episode, state.intake.seen), REASONS))
            nothing = [("no part of the signature stands out", episode.first, episode.last)]
            rows += [(episode.row, state.labels[label], *each) for each in evidence or nothing]
        return spans(table, state.intake.tick, ["label", "reason"], rows)

    def infer(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Return the keys, fluent, start and end of hidden fluents, from observable ones alone."""
        (table, found), state = self._read(episodes, roles), self._fitted
        # Only training needs the lock, and `watch` would have to wait for it.
        with self._lock if state.training else nullcontext():
            timelines = state.infer(found)
        rows = [
            (episode.row, state.intake.hidden[fluent], start, end)
            for episode, timeline in zip(found, timelines, strict=True)
            for start, end, fluent in sorted(
                zip(timeline.start, timeline.end, timeline.fluent, strict=True)
            )
        ]
        return spans(table, state.intake.tick, ["fluent"], rows)

    def segment(self, episodes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Return the keys, label, start and end of consecutive activities, or of "none"."""
        (table, found), state = self._read(episodes, roles), self._fitted
        with self._lock:
            segmenter, labels = state.need_segmenter(), (*state.labels, NONE)
        rows = [
            (episode.row, labels[label], start, end)
            for episode in counted("Segmenting", found)
            for label, start, end in segmenter.segment(episode, state.recogniser.judge)
        ]
        return spans(table, state.intake.tick, ["label"], rows)

    def watch(self) -> Watch:
        """Start to follow one player. A model can serve any number of watches at once."""
        with self._lock:
            state = self._fitted
            return Watch(
                state.intake,
                state.need_watcher(),
                state.labels,
                self._clock.per_second,
                self._roles.columns,
            )

    def signatures(self) -> pl.DataFrame:
        """Return label, first, relation, second, share and hidden: each activity's relations.

        For `auto` they are the few that tell it apart. For `cave` they are its whole signature, in
        order, and then the hidden relations that it infers, which have no share.
        """
        with self._lock:
            state = self._fitted
            if isinstance(state.recogniser, CaveRecogniser):
                parts = [
                    (s.relations, s.weights / s.episodes, False)
                    for s in state.recogniser.signatures
                ]
                parts += [
                    (r.codes, np.full(len(r.codes), np.nan), True)
                    for r in state.need_inferred_relations()
                ]
            else:
                parts = [(p.reasons, p.shares[:, 0], False) for p in state.need_portraits()]
        names, frames = pl.Series([*state.intake.seen, *state.intake.hidden]), []
        for at, (codes, shares, hidden) in enumerate(parts):
            first, relation, second = decode(codes)
            columns = {
                "first": names.gather(first),
                "relation": pl.Series(RELATIONS).gather(relation),
                "second": names.gather(second),
                "share": pl.Series(shares, nan_to_null=True),
            }
            label = pl.lit(state.labels[at % len(state.labels)]).alias("label")
            frames.append(pl.DataFrame(columns).select(label, pl.all(), hidden=hidden))
        return pl.concat(frames)

    @property
    def labels(self) -> list[str]:
        """The activities that the model knows."""
        return list(self._fitted.labels)

    def summary(self) -> dict[str, Any]:
        state = self._fitted
        sensor, inner = state.intake.sensor, state.intake.hidden_sensor
        return {
            **self._summary(),
            "takes": state.intake.kind,
            "labels": self.labels,
            "examples": int(state.counts.sum()),
            "tick": float(f"{state.intake.tick * self._clock.per_second:.6g}"),
            "fluents": len(state.intake.seen),
            "hidden_fluents": len(state.intake.hidden),
            "features": sensor.channels.names if sensor else [],
            "hidden_features": inner.channels.names if inner else [],
            "bodies": list(sensor.motion.names) if sensor else [],
        }

    def _settings(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "seed": self.seed,
            "window": self.window,
            "levels": self.levels,
        }

    def save(self, path: StrPath) -> None:
        with self._lock:
            self._fitted.complete()
        super().save(path)

    def _intake(self, table: Table) -> Intake:
        return Intake.fit(table, levels=self.levels, derive=self.method == "auto")

    def _labelled(self, table: Table, intake: Intake | None = None) -> tuple[Intake, list[Episode]]:
        table.require("label", why="to find activities without labels, use discover")
        intake = intake or self._intake(table)
        episodes = intake.episodes(table, training=True)
        blank = sum(all(each.label is None for each in e.activities) for e in episodes)
        if blank == len(episodes):
            raise InputError(f"{table.source}: label is empty; to do without labels, use discover")
        if blank:
            warn(f"{table.source}: found no activity in {count_of(blank, 'unlabelled episode')}")
        return intake, episodes

    def _read(self, episodes: Source, roles: RoleOptions) -> tuple[Table, list[Episode]]:
        intake = self._fitted.intake
        table = read_episodes(episodes, roles=self._roles, **roles)
        return table, intake.episodes(table)
