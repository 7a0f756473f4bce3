"""The trajectory model: its public face. Input is checked here, and the work is done below."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from playprint.arguments import checked_choice, checked_name, checked_seed
from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.model import Model
from playprint.progress import counted
from playprint.single_calls import under_our_names
from playprint.tables import (
    Clock,
    RoleOptions,
    Source,
    Table,
    read_objects,
    read_queries,
    read_strokes,
)
from playprint.trajectories.fitted import METHODS, TrajectoryState
from playprint.trajectories.format_1 import UPGRADES
from playprint.trajectories.geometry import PATH_POINTS, goes_somewhere
from playprint.trajectories.giveaways import warn_of_giveaways
from playprint.trajectories.insights import insights
from playprint.trajectories.intake import (
    Intake,
    Objects,
    checked_ends,
    checked_points,
)
from playprint.trajectories.pace import warn_of_another_pace
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.recognition import best_matches
from playprint.trajectories.strokes import Situation, Stroke
from playprint.trajectories.styles import styles


class TrajectoryModel(Model[TrajectoryState]):
    """Predicts the path that a given player would take, and tells players apart by their paths.

    The methods `clusters` and `neighbours` are those of Bindewald, Peterson and Miller,
    "Clustering-Based Real-Time Player Modeling" and "Trajectory Generation with Player Modeling".
    `paper` holds their settings.

    >>> import polars as pl
    >>> arc = pl.DataFrame({"t": [0.0, 0.2, 0.4], "x": [0, 5, 10], "y": [0, 3, 0]})
    >>> model = TrajectoryModel().fit(arc.with_columns(player=pl.lit("p01"), stroke=1))
    >>> path = model.predict_one(player="p01", start=(0, 0), goal=(20, 0))
    >>> path.shape, round(float(path[:, 2].max()))
    ((50, 3), 6)
    """

    kind = "trajectories"
    _layout = TrajectoryState
    _from_format_1 = UPGRADES

    def __init__(
        self,
        *,
        method: str = "auto",
        seed: int = 0,
        paper: PaperSettings | Mapping[str, float | None] | None = None,
    ) -> None:
        super().__init__(seed)
        self.method = checked_choice("method", method, METHODS)
        self.paper = PaperSettings.of(paper)
        if self.method == "auto" and self.paper != PaperSettings():
            raise InputError("the papers' settings need the method clusters or neighbours")
        self._rng = np.random.default_rng(self.seed)

    def fit(
        self, strokes: Source, *, objects: Source | None = None, **roles: Unpack[RoleOptions]
    ) -> Self:
        """Learn the population and each player. Whatever was learned before is replaced."""
        table = read_strokes(strokes, **roles)
        things = objects_beside(table, objects)
        intake = Intake.fit(table, things, with_context=self.method == "auto")
        usable = intake.strokes(table, things)
        warn_of_giveaways(usable, intake.context)
        remembered = table.lasting_roles, table.clock
        del table, things  # They take more memory than all that follows.
        state = TrajectoryState.fit(self.method, usable, intake, self.paper, self.seed)
        self._adopt(state, *remembered)
        self._rng = np.random.default_rng(self.seed)
        return self

    def update(
        self, strokes: Source, *, objects: Source | None = None, **roles: Unpack[RoleOptions]
    ) -> Self:
        """`learn_one` for each stroke of a table, in order of play."""
        state, table = self._fitted, read_strokes(strokes, roles=self._roles, **roles)
        usable = state.intake.strokes(table, objects_beside(table, objects))
        warn_of_another_pace(state.identifier, table)
        for player, stroke in zip(usable.owners, counted("Learning", usable.items), strict=True):
            with self._lock:
                state.learn(player, stroke)
        return self

    def predict(
        self,
        queries: Source,
        *,
        objects: Source | None = None,
        sample: bool = False,
        seed: int | None = None,
        **roles: Unpack[RoleOptions],
    ) -> pl.DataFrame:
        """Return the queries' keys with t, x and y: 50 rows a query.

        A sample depends only on the seed (by default the model's) and on its own query.
        """
        state, table = self._fitted, read_queries(queries, roles=self._roles, **roles)
        seed = self.seed if seed is None else checked_seed(seed)
        situations = state.intake.queries(table, objects_beside(table, objects))
        keys = table.frame.select(table.keys)
        points = np.empty((len(keys), PATH_POINTS, 3))
        for row, key in enumerate(counted("Predicting", keys.rows(named=True))):
            rng = _generator_for(seed, key) if sample else None
            with self._lock:
                points[row] = state.answer(key.get("player"), situations[row], rng)
        seconds, x, y = (pl.Series(column) for column in points.reshape(-1, 3).T)
        clock = Clock.of_unit(unit) if (unit := table.roles.time_unit) else self._clock
        repeated = keys[np.repeat(np.arange(len(keys)), PATH_POINTS)]
        return repeated.with_columns(t=clock.durations(seconds), x=x, y=y)

    def predict_one(
        self,
        *,
        player: str | None = None,
        start: ArrayLike,
        goal: ArrayLike,
        objects: Objects | None = None,
        context: Mapping[str, Any] | None = None,
        sample: bool = False,
        seed: int | None = None,
    ) -> Floats:
        """Return 50 rows of (t, x, y), with t from 0 in the unit of the training table.

        An unknown player, or none, gets the population's answer. Without a seed, each sample is
        the next from the model's own random stream.
        """
        situation = self._situation(checked_ends(start, goal), objects, context)
        rng = self._rng if seed is None else np.random.default_rng(checked_seed(seed))
        name = None if player is None else checked_name(player)
        with self._lock:
            points = self._fitted.answer(name, situation, rng if sample else None)
        points[:, 0] *= self._clock.per_second
        return points

    def learn_one(
        self,
        *,
        player: str,
        points: ArrayLike,
        objects: Objects | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> bool:
        """Learn one stroke, as rows of (t, x, y), or of (x, y) if they are evenly spaced in time.

        Returns False, with a warning, for a stroke of one point or one that ends where it began.
        """
        if player is None or not (name := checked_name(player)):
            raise InputError(f"player is {player!r}; a stroke is learned as some player's")
        stroke = self._stroke(name, points, objects, context)
        if stroke:
            with self._lock:
                self._fitted.learn(name, stroke)
        return stroke is not None

    def forget(self, player: str) -> None:
        """Drop a player's profile, so that they get the population's answer.

        What they added to the population in `fit` stays; to remove that, fit again without them.
        """
        with self._lock:
            self._fitted.put(checked_name(player), None)

    def identify(self, strokes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Return episode, player and probability: the best match for each episode's strokes.

        The probability is among the known players. A `player` column in the input is not looked
        at, except to keep episodes apart, and comes back as `recorded_player`.
        """
        state, table = self._fitted, read_strokes(strokes, roles=self._roles, **roles)
        if not self.players:
            raise InputError("the model has forgotten all its players, so it can name none")
        warn_of_another_pace(state.identifier, table)
        with self._lock:
            return best_matches(state.identifier, table)

    def styles(self) -> pl.DataFrame:
        """One row a player: their typical stroke in figures, and what sets it apart in words."""
        with self._lock:
            return styles(self._fitted)

    def insights(self) -> pl.DataFrame:
        """Which features of a situation go with larger differences between players."""
        with self._lock:
            return insights(self._fitted)

    @property
    def players(self) -> list[str]:
        """The players whom the model has learned from."""
        return list(self._fitted.identifier.players)

    def summary(self) -> dict[str, Any]:
        with self._lock:
            state = self._fitted
            return {
                **self._summary(),
                "players": len(state.identifier.players),
                "strokes": sum(known.strokes for known in state.identifier.players.values()),
                "object_kinds": list(state.intake.kinds),
                "features": state.intake.context.names,
            }

    def _settings(self) -> dict[str, Any]:
        paper = None if self.paper == PaperSettings() else asdict(self.paper)
        return {"method": self.method, "seed": self.seed, "paper": paper}

    def _stroke(
        self,
        player: str,
        points: ArrayLike,
        objects: Objects | None,
        context: Mapping[str, Any] | None,
    ) -> Stroke | None:
        """A single call's stroke, checked and in seconds, or None if it goes nowhere."""
        state, rows = self._fitted, checked_points(points)
        if not goes_somewhere(rows):
            warn("skipped a stroke of one point, or ending where it began")
            return None
        situation = self._situation(rows[[0, -1], -2:].ravel(), objects, context)
        if rows.shape[1] == 2:
            with self._lock:
                expected = state.answer(player, situation)[-1, 0]
            rows = np.column_stack([np.linspace(0, expected, len(rows)), rows])
        else:
            rows[:, 0] = (rows[:, 0] - rows[0, 0]) / self._clock.per_second
        return Stroke(situation, rows)

    def _situation(
        self, ends: Floats, objects: Objects | None, context: Mapping[str, Any] | None
    ) -> Situation:
        if context is not None and not isinstance(context, Mapping):
            raise InputError(f'context is {context!r}, not a mapping such as {{"vx": 1.5}}')
        values = under_our_names(context, self._roles.columns) if context else {}
        return self._fitted.intake.situation(ends, objects, values)


def objects_beside(table: Table, objects: Source | None) -> Table | None:
    """Read objects with the column names of the table that they belong to."""
    return None if objects is None else read_objects(objects, roles=table.roles)


def _generator_for(seed: int, key: dict[str, str]) -> np.random.Generator:
    digest = hashlib.blake2b(repr(list(key.values())).encode(), digest_size=8).digest()
    return np.random.default_rng([seed, int.from_bytes(digest)])
