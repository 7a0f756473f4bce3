"""The public class of trajectories, which checks its input and calls the fitted model."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, Self, Unpack

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from playprint.arguments import checked_choice, checked_name, checked_seed
from playprint.core.contents import Contents
from playprint.core.library import seed_of
from playprint.errors import InputError, warn
from playprint.kernels import Floats
from playprint.model import Model, Origin, checked_players
from playprint.progress import counted
from playprint.single_calls import under_our_names
from playprint.tables import Clock, RoleOptions, Source, Table, read_queries, read_strokes
from playprint.trajectories.analysis.identification import best_matches, warn_of_sampling_rate
from playprint.trajectories.analysis.insights import insights
from playprint.trajectories.analysis.packing import pack_contents
from playprint.trajectories.analysis.paths import path_table
from playprint.trajectories.analysis.reactions import reactions
from playprint.trajectories.analysis.styles import styles
from playprint.trajectories.analysis.vectors import episode_vectors, player_vectors
from playprint.trajectories.encoding.encoder import (
    Encoder,
    checked_ends,
    checked_points,
    objects_beside,
)
from playprint.trajectories.encoding.objects import (
    NO_DEMANDS,
    Demands,
    NeverTouch,
    Objects,
    checked_demands,
)
from playprint.trajectories.fitted import FittedTrajectories
from playprint.trajectories.format_1 import UPGRADES
from playprint.trajectories.live.geometry import goes_somewhere
from playprint.trajectories.live.stroke import Situation, Stroke
from playprint.trajectories.papers.settings import PaperSettings
from playprint.trajectories.training.checks import warn_of_leakage
from playprint.trajectories.training.pipeline import METHODS, fit_method, fit_model


class TrajectoryModel(Model[FittedTrajectories]):
    """Predicts the path that a given player would take, and tells players apart by their paths.

    Args:
        method: "auto", or a method of Bindewald, Peterson and Miller: "clusters", from
            "Clustering-Based Real-Time Player Modeling", or "neighbours", from "Trajectory
            Generation with Player Modeling".
        seed: The same seed and input give the same model.
        paper: The settings of the papers' methods, such as `{"k": 3}`. See `PaperSettings`.

    Raises:
        InputError: A value is not allowed, or `paper` is given for "auto".

    Example:
        >>> arc = pl.DataFrame({"t": [0.0, 0.2, 0.4], "x": [0, 5, 10], "y": [0, 3, 0]})
        >>> strokes = arc.with_columns(player=pl.lit("p01"), stroke=1)
        >>> model = TrajectoryModel().fit(strokes)
        >>> path = model.predict_one(player="p01", start=(0, 0), goal=(20, 0))
        >>> path.shape, round(float(path[:, 2].max()))
        ((50, 3), 6)
    """

    kind = "trajectories"
    _layout = FittedTrajectories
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
        """Learn the population and each player. Whatever was learned before is replaced.

        Args:
            strokes: Files or a frame, with a row for each point: player, stroke, t, x and y.
                Further columns, read at a stroke's first point, are context for "auto".
            objects: What was in view when each stroke began: stroke, kind, x, y and [radius].
                Where its names differ from the strokes', map them with `object_columns`.
            **roles: How to read the table, such as `columns={"player": "user_id"}` or
                `time_unit="ms"`. The model remembers them. `playprint.tables.RoleOptions` has all.

        Returns:
            The model itself.

        Raises:
            InputError: A table cannot be read, lacks a column, or has no usable stroke.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> TrajectoryModel().fit(strokes).players
            ['a']
        """
        table = read_strokes(strokes, **roles)
        objects_table = objects_beside(table, objects, roles)
        encoder = Encoder.fit(table, objects_table, with_context=self.method == "auto")
        usable = encoder.strokes(table, objects_table)
        warn_of_leakage(usable, encoder.context)
        origin = Origin.of(table)
        del table, objects_table  # They take more memory than all that follows.
        trained = fit_method(self.method, usable, encoder, self.paper, self.seed)
        self._adopt(fit_model(trained, usable, encoder, self.seed), origin)
        self._rng = np.random.default_rng(self.seed)
        return self

    def update(
        self, strokes: Source, *, objects: Source | None = None, **roles: Unpack[RoleOptions]
    ) -> Self:
        """Do `learn_one` for each stroke of a table, in order of play.

        Args:
            strokes: As for `fit`. Strokes that the model has already learned count again.
            objects: What was in view when each stroke began: stroke, kind, x, y and [radius].
            **roles: How to read the table, where that differs from training. See `fit`.

        Returns:
            The model itself.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: A table cannot be read, lacks a column, or has no usable stroke.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.update(strokes.with_columns(player=pl.lit("b"))).players
            ['a', 'b']
        """
        fitted, table = self._fitted, read_strokes(strokes, roles=self._roles, **roles)
        usable = fitted.encoder.strokes(table, objects_beside(table, objects, roles))
        warn_of_sampling_rate(fitted.identifier, table)
        for player, stroke in zip(usable.owners, counted("Learning", usable.items), strict=True):
            self._learn(player, stroke)
        return self

    def predict(
        self,
        queries: Source,
        *,
        objects: Source | None = None,
        sample: bool = False,
        seed: int | None = None,
        never_touch: NeverTouch | None = None,
        bounds: ArrayLike | None = None,
        **roles: Unpack[RoleOptions],
    ) -> pl.DataFrame:
        """Predict a path for each query of a table.

        Args:
            queries: Files or a frame, with a row for each path: stroke, [player], start_x,
                start_y, goal_x, goal_y, and the model's context columns.
            objects: What was in view when each stroke began: stroke, kind, x, y and [radius].
            sample: Draw a varied, human-like path in place of the best guess.
            seed: By default the model's. A sample depends only on it and on its own query.
            never_touch: Kinds that a path must not touch, or a mapping from each to the distance
                to keep from its objects' edges. The model need not know them.
            bounds: The box that a path must keep within: least x and y, then greatest x and y.
            **roles: How to read the table, where that differs from training. See `fit`.

        Returns:
            The queries' keys with t, x and y: 50 rows a query. Where no path meets the demands,
            t, x and y are null, and a warning says so.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: A table cannot be read, or lacks a column.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> query = {"stroke": [1], "start_x": 0, "start_y": 0, "goal_x": 20, "goal_y": 0}
            >>> model.predict(pl.DataFrame(query)).select("t", "x", "y").shape
            (50, 3)
        """
        fitted, table = self._fitted, read_queries(queries, roles=self._roles, **roles)
        seed = self.seed if seed is None else checked_seed(seed)
        demands = checked_demands(never_touch, bounds)
        situations = fitted.encoder.queries(table, objects_beside(table, objects, roles), demands)
        clock = Clock.of_unit(unit) if (unit := table.roles.time_unit) else self._clock
        return path_table(table, situations, self._answer, clock, seed if sample else None)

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
        never_touch: NeverTouch | None = None,
        bounds: ArrayLike | None = None,
    ) -> Floats:
        """Predict one path. Any thread may call this.

        Args:
            player: Whose path. An unknown player, or None, gets the population's.
            start: Where the path begins, as (x, y).
            goal: Where it ends, as (x, y).
            objects: What is in view at the start, as (kind, x, y) or (kind, x, y, radius).
                Unknown kinds are left out.
            context: A value, or None, for each of `summary()["features"]`.
            sample: Draw a varied, human-like path in place of the best guess.
            seed: Fixes the sample. Without it, each is the next of the model's own random stream.
            never_touch: Kinds that a path must not touch, or a mapping from each to the distance
                to keep from its objects' edges. The model need not know them.
            bounds: The box that a path must keep within: least x and y, then greatest x and y.

        Returns:
            50 rows of (t, x, y), with t from 0 in the unit of the training table.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: A place is not finite, an object is malformed, or context is missing.
            NoPathError: No path meets the demands.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.predict_one(player="a", start=(0, 0), goal=(20, 0))[-1, 1:].tolist()
            [20.0, 0.0]
        """
        demands = checked_demands(never_touch, bounds)
        situation = self._situation(checked_ends(start, goal), objects, context, demands)
        if seed is not None:
            seed = checked_seed(seed)
        elif sample:
            seed = seed_of(self._rng)
        name = None if player is None else checked_name(player)
        points = self._answer(name, situation, seed if sample else None)
        if (per_second := self._clock.per_second) != 1:
            points[:, 0] *= per_second
        return points

    def learn_one(
        self,
        *,
        player: str,
        points: ArrayLike,
        objects: Objects | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> bool:
        """Learn one stroke of a known or a new player. Any thread may call this.

        Args:
            player: Who drew it.
            points: Rows of (t, x, y), or of (x, y) if they are evenly spaced in time.
            objects: What is in view at the start, as (kind, x, y) or (kind, x, y, radius).
                Unknown kinds are left out.
            context: A value, or None, for each of `summary()["features"]`.

        Returns:
            False, with a warning, for a stroke of one point or one that ends where it began.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The player has no name, points or objects are malformed, or context is
                missing. Nothing has been learned then.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.learn_one(player="b", points=[(0, 0, 0), (0.2, 5, -3), (0.4, 10, 0)])
            True
        """
        if player is None or not (name := checked_name(player)):
            raise InputError(f"player is {player!r}; a stroke is learned as some player's")
        stroke = self._checked_stroke(name, points, objects, context)
        if stroke:
            self._learn(name, stroke)
        return stroke is not None

    def forget(self, player: str) -> None:
        """Drop a player's profile, so that they get the population's answer.

        What they added to the population in `fit` stays; to remove that, fit again without them.

        Args:
            player: Whom to forget. An unknown name changes nothing.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.forget("a")
            >>> model.players
            []
        """
        with self._lock:
            self._fitted.profiles.pop(checked_name(player), None)

    def identify(self, strokes: Source, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Find the known player who best matches each episode's strokes.

        Args:
            strokes: As for `fit`. Without an `episode` column, all are one episode. A `player`
                column only keeps episodes apart, and comes back as `recorded_player`.
            **roles: How to read the table, where that differs from training. See `fit`.

        Returns:
            A row an episode: episode, player, probability (among the known players) and strokes.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table has no usable stroke, or the model has no players left.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.identify(strokes.drop("player")).select("player", "probability").rows()
            [('a', 1.0)]
        """
        fitted, table = self._fitted, read_strokes(strokes, roles=self._roles, **roles)
        if not fitted.profiles:
            raise InputError("the model has forgotten all its players, so it can name none")
        warn_of_sampling_rate(fitted.identifier, table)
        with self._lock:
            return best_matches(fitted, table)

    def styles(self) -> pl.DataFrame:
        """Describe each player's typical stroke in figures, and what sets it apart in words.

        The words compare with the median player. With the role `y_down`, their left and right are
        as seen on the screen. `bow` is always above zero to the left of a y that points up.

        Returns:
            A row a player: player, strokes, description, speed, bow, detour, overshoot, halfway,
            unsteadiness, and a sidestep for each kind of object.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.styles().select("player", "description").rows()
            [('a', 'too few strokes')]
        """
        with self._lock:
            return styles(self._fitted, y_down=self._roles.y_down)

    def vectors(self, strokes: Source | None = None, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give the model's players, or a table's episodes, as vectors to cluster or to plot.

        A vector is the mean embedding of the strokes, by which `identify` tells players apart.
        Zero is the average player, and few strokes stay near it. Euclidean distance needs no
        further scaling. Vectors of two fits cannot be compared.

        Args:
            strokes: As for `fit`, of any players. Nothing is learned. By default, the model's own.
            **roles: How to read the table, where that differs from training. See `fit`.

        Returns:
            A row a player: player, then embedding_0 and so on. For a table, a row for each value
            of those of player and episode that it has. With neither, all is the episode "all".

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The table cannot be read, or has no usable stroke.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> TrajectoryModel().fit(strokes).vectors().columns[:3]
            ['player', 'embedding_0', 'embedding_1']
        """
        if strokes is None:
            with self._lock:
                return player_vectors(self._fitted)
        fitted, table = self._fitted, read_strokes(strokes, roles=self._roles, **roles)
        warn_of_sampling_rate(fitted.identifier, table)
        return episode_vectors(fitted.identifier, table)

    def reactions(self, *, context: Mapping[str, Any] | None = None) -> pl.DataFrame:
        """Say which kinds of object each player avoids, seeks or follows, and from how far.

        Only "auto" learns this; for the papers' methods every kind reads "ignores".

        Args:
            context: As for `predict_one`, since people may heed a kind only in some. By default,
                the average of the training strokes'.

        Returns:
            Rows of player (null for the population), kind, reaction ("avoids", "seeks", "follows"
            or "ignores") and distance: from an object's edge, in the game's units, within which
            the player's paths are about three times rarer, or commoner, than by style alone.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The context lacks a value.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> rock = pl.DataFrame(dict(stroke=[1], kind="rock", x=4, y=3))
            >>> TrajectoryModel().fit(strokes, objects=rock).reactions().rows()
            [(None, 'rock', 'ignores', None), ('a', 'rock', 'ignores', None)]
        """
        setting = None if context is None else self._situation(np.zeros(4), None, context).context
        with self._lock:
            return reactions(self._fitted, [None, *self._fitted.profiles], setting)

    def insights(self) -> pl.DataFrame:
        """Say which features of a situation go with larger differences between players.

        Returns:
            A row for each zone of each kind of object, and one for the length: feature, kind,
            zone, Pearson's r, and p. The last two are null where nothing varies, and with fewer
            than two players.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.insights()["feature"].to_list()
            ['length']
        """
        with self._lock:
            return insights(self._fitted)

    @property
    def players(self) -> list[str]:
        """The players whom the model has learned from.

        Returns:
            Their names, in the order in which they were met.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.players
            ['a']
        """
        return list(self._fitted.profiles)

    def summary(self) -> dict[str, Any]:
        """Say what the model holds.

        Returns:
            Plain JSON values: kind, method, seed, time_unit and columns, the numbers of players
            and strokes, and the names of the object_kinds and the context's features.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> strokes = pl.DataFrame(dict(player="a", stroke=1, t=[0.0, 0.1], x=[0, 9], y=0))
            >>> model = TrajectoryModel().fit(strokes)
            >>> model.summary()["strokes"]
            1
        """
        with self._lock:
            fitted = self._fitted
            return {
                **self._summary(),
                "players": len(fitted.profiles),
                "strokes": sum(own.embedding.strokes for own in fitted.profiles.values()),
                "object_kinds": list(fitted.encoder.kinds),
                "features": fitted.encoder.context.names,
            }

    def _settings(self) -> dict[str, Any]:
        paper = None if self.paper == PaperSettings() else asdict(self.paper)
        return {"method": self.method, "seed": self.seed, "paper": paper}

    def _pack_contents(self, players: list[str]) -> Contents:
        return pack_contents(self._fitted, checked_players(players, self._fitted.profiles))

    def _checked_stroke(
        self,
        player: str,
        points: ArrayLike,
        objects: Objects | None,
        context: Mapping[str, Any] | None,
    ) -> Stroke | None:
        """A single call's stroke, checked and in seconds, or None if it goes nowhere."""
        _ = self._fitted  # An unfitted model refuses even a stroke that it would skip.
        rows = checked_points(points)
        if not goes_somewhere(rows):
            warn("skipped a stroke of one point, or ending where it began")
            return None
        ends = rows[:: len(rows) - 1, -2:].flatten()
        situation = self._situation(ends, objects, context)
        if rows.shape[1] == 2:
            expected = self._answer(player, situation, None)[-1, 0]
            rows = np.column_stack([np.linspace(0, expected, len(rows)), rows])
        else:
            times = rows[:, 0]
            times -= times.item(0)
            if (per_second := self._clock.per_second) != 1:
                times /= per_second
        return Stroke(situation, rows)

    def _answer(self, player: str | None, situation: Situation, seed: int | None) -> Floats:
        with self._lock:
            return self._fitted.answer(player, situation, seed)

    def _learn(self, player: str, stroke: Stroke) -> None:
        with self._lock:
            self._fitted.learn(player, stroke)

    def _situation(
        self,
        ends: Floats,
        objects: Objects | None,
        context: Mapping[str, Any] | None,
        demands: Demands = NO_DEMANDS,
    ) -> Situation:
        if context is not None and not isinstance(context, Mapping):
            raise InputError(f'context is {context!r}, not a mapping such as {{"vx": 1.5}}')
        values = under_our_names(context, self._roles.columns) if context else {}
        return self._fitted.encoder.situation(ends, objects, values, demands)


def with_fitted(
    model: TrajectoryModel, fitted: FittedTrajectories, table: Table
) -> TrajectoryModel:
    """Give a model what an evaluation has fitted on a part of `table`."""
    model._adopt(fitted, Origin.of(table))
    return model
