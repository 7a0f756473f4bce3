"""The bot model: its public face. Input is checked here, and the work is done below."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, Self, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice, checked_name, checked_seed, checked_whole
from playprint.bots.analysis.nav_world import NavWorld
from playprint.bots.analysis.rollout import named_tracks, play_lives
from playprint.bots.analysis.styles import style_of
from playprint.bots.analysis.vectors import episode_vectors, player_vectors
from playprint.bots.fitted import FittedBots
from playprint.bots.format_1 import UPGRADES
from playprint.bots.live.combat import FightIndex
from playprint.bots.live.core_map import CoreMap
from playprint.bots.live.policy import PolicyTick
from playprint.bots.papers.babbling import BabblingPolicy
from playprint.bots.papers.codebook import PRIMITIVES, fit_codebook
from playprint.bots.papers.policy import CHOICES, BayesianPolicy
from playprint.bots.papers.probabilities import BayesianTables
from playprint.bots.session import Bot, Columns
from playprint.bots.training.checks import warn_of_vehicle
from playprint.bots.training.contents import bot_contents
from playprint.bots.training.fight_index import index_fights
from playprint.bots.training.map_index import MapIndex, index_map
from playprint.bots.training.pipeline import fit_bots
from playprint.bots.training.vehicle_model import describe_vehicle
from playprint.bots.world import World
from playprint.core.contents import Contents, CoreModel
from playprint.core.library import lib
from playprint.errors import InputError, warn
from playprint.model import Model, Origin, checked_players
from playprint.progress import announce, counted
from playprint.tables import RoleOptions, Source, read_tracks

METHODS = ("auto", "bayesian")
_MAX_CLUSTERS = 2000  # bounds the time of a fit, and of a tick
_ELSEWHERE_CELLS = 20  # lives that all begin further from the recordings are on another map


class BotModel(Model[FittedBots]):
    """Moves through a map as the recorded people did.

    Args:
        method: "auto" follows clips of recorded play. "bayesian" is the method of Thureau, Paczian
            and Bauckhage, "Is Bayesian Imitation Learning the Route to Believable Gamebots?"
        seed: Decides the fit, and the bots that are spawned without a seed of their own.
        prototypes: For `bayesian`, the number of states. By default it goes by the map's size.
        primitives: For `bayesian`, the number of actions.
        choice: For `bayesian`, whether to draw by "roulette" wheel, or to take the maximum a
            posteriori, "map".

    Raises:
        InputError: A setting is unknown or out of range.

    Example:
        >>> import playprint as pp
        >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
        >>> bot = pp.BotModel().fit(walk).spawn(goal={"x": 40, "y": 0})
        >>> bot.act({"x": 10, "y": 0})["vx"] > 0
        True
    """

    kind = "bots"
    _layout = FittedBots
    _from_format_1 = UPGRADES
    _core: CoreModel
    _columns: Columns

    def __init__(
        self,
        *,
        method: str = "auto",
        seed: int = 0,
        prototypes: int | None = None,
        primitives: int = PRIMITIVES,
        choice: str = "roulette",
    ) -> None:
        super().__init__(seed)
        self.method = checked_choice("method", method, METHODS)
        self.prototypes = None if prototypes is None else _checked_count("prototypes", prototypes)
        self.primitives = _checked_count("primitives", primitives)
        self.choice = checked_choice("choice", choice, CHOICES)
        self._spawned = 0
        self._indexes: dict[str, MapIndex] = {}
        self._tables: dict[str, BayesianTables] = {}
        self._fights: FightIndex | None = None
        self._player_slots: dict[str, int] = {}

    def fit(self, tracks: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Learn from tracks, each map apart, and forget any earlier fit.

        Args:
            tracks: Files, folders or a frame of tracks. Rows that are not `alive` are left out.
            **roles: How the columns are named and used, as for `read_tracks`.

        Returns:
            This model.

        Raises:
            InputError: The tracks cannot be read, or nobody moves in them.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).summary()["samples"]
            50
        """
        table = read_tracks(tracks, **roles)
        announce("Learning the controls")
        fitted = fit_bots(table)
        indexes = _index_maps(fitted)
        if self.method == "bayesian":
            warn_of_vehicle(table, fitted.input_model)
            settings = (self.prototypes, self.primitives, self.seed)
            for name, index in counted("Clustering", list(indexes.items())):
                codebook = fit_codebook(index.clips, index.nav, index.scales, *settings)
                fitted = fitted.with_codebook(name, codebook)
        self._adopt(fitted, Origin.of(table), indexes)
        self._spawned = 0
        return self

    def spawn(
        self,
        *,
        player: str | None = None,
        goal: Mapping[str, Any] | None = None,
        map: str | None = None,
        skill: float | None = None,
        seed: int | None = None,
    ) -> Bot:
        """Make a bot for one life. A model can drive any number of them at once.

        Args:
            player: Whose style to keep to. For None it is everyone's; so too, with a warning, for
                a player who is unknown on the map.
            goal: Values of any state columns to go for first, as for `Bot.go_to`.
            map: Which map, if the model knows several.
            skill: From 0 to 1: how quickly and surely the bot aims, or how fast it drives. By
                default it is as good as the recorded people.
            seed: Decides the bot's play. Without one, each bot gets the next of the model's series.

        Returns:
            The bot.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The map is unknown or must be named, or another argument is not valid.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).spawn(seed=1).act({"x": 10, "y": 0})["vx"] > 0
            True
        """
        skill = _checked_skill(skill)
        with self._lock:
            name = self._map_of(None, map)
            self._spawned += seed is None
            own_seed = (
                _derived_seed(self.seed, self._spawned) if seed is None else checked_seed(seed)
            )
            index, tick = self._indexes[name], None
            style = style_of(player, index.player_rows, name)
            if name in self._tables:
                rng = np.random.default_rng(own_seed)
                tick = PolicyTick(self._bayesian_policy(name, style, self.choice, rng), index.clips)
            slot = lib.PP_NONE if style is None else self._player_slots[style]
            core_map = self._core_map(name)
            bot = Bot(self._columns, core_map, own_seed, player=slot, skill=skill, tick=tick)
        if goal is not None:
            bot.go_to(goal)
        return bot

    def run(
        self,
        world: World | None = None,
        *,
        lives: int = 10,
        seconds: float = 20.0,
        player: str | None = None,
        goal: Mapping[str, Any] | None = None,
        map: str | None = None,
        skill: float | None = None,
        seed: int = 0,
    ) -> pl.DataFrame:
        """Let bots play in a world, one for each life.

        Args:
            world: The game. Without one, bots move wherever people have been, with no physics.
            lives: How many lives to play.
            seconds: The longest that a life lasts.
            player: Whose style to keep to. For None it is everyone's; so too, with a warning, for
                a player who is unknown on the map.
            goal: Values of any state columns to go for first, as for `Bot.go_to`.
            map: Which map, if the model knows several and the world does not say.
            skill: From 0 to 1: how quickly and surely the bot aims, or how fast it drives. By
                default it is as good as the recorded people.
            seed: Decides the starts and the play.

        Returns:
            Their tracks, with one episode a life. With a goal, the column `arrived` says from when
            on it had been met. The opponents of a world that has any are there too, as `npc` rows.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: An argument is not valid, or the run would be over 20 million ticks.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).run(lives=2, seconds=1).shape
            (20, 5)
        """
        name = self._map_of(world, map)
        index, fitted = self._indexes[name], self._fitted
        style = style_of(player, index.player_rows, name)
        parts = (index.clips, index.nav, self._core_map(name), fitted.encoder, fitted.tick)
        tracks = self._play(
            NavWorld(*parts, self._roles.columns) if world is None else world,
            lambda own: self.spawn(player=style, goal=goal, map=name, skill=skill, seed=own),
            lives,
            seconds,
            seed,
        )
        if world is not None:
            self._warn_if_elsewhere(index, tracks)
        tracks = tracks if goal else tracks.drop("arrived")
        tracks = tracks.with_columns(self._clock.restore(tracks["t"] / self._clock.per_second))
        return named_tracks(tracks, "bot" if player is None else f"bot-{player}", name, seed)

    def babble(
        self,
        world: World,
        *,
        lives: int = 20,
        seconds: float = 20.0,
        map: str | None = None,
        seed: int = 0,
    ) -> Self:
        """Refine the forward model of `bayesian` by trying primitives at random in a world.

        Args:
            world: The game.
            lives: How many lives to play.
            seconds: The longest that a life lasts.
            map: Which map, if the model knows several and the world does not say.
            seed: Decides the starts and the play.

        Returns:
            This model. Bots that were spawned earlier are not changed.

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The method is `auto`, or an argument is not valid.

        Example:
            >>> from playprint.games.maze_arena import Arena, simulate
            >>> model = BotModel(method="bayesian", primitives=8).fit(simulate(players=1, lives=1))
            >>> model.babble(Arena(), lives=1, seconds=2).summary()["babbled_trials"] > 0
            True
        """
        name = self._map_of(world, map)
        if name not in self._tables:
            raise InputError("only the method bayesian babbles; auto needs no forward model")
        index = self._indexes[name]
        trials: list[tuple[int, int, int]] = []

        def spawn(own_seed: int) -> Bot:
            rng = np.random.default_rng(own_seed)
            policy = self._bayesian_policy(name, None, "roulette", rng)
            babbler = BabblingPolicy(policy, index.scales, trials, rng)
            tick = PolicyTick(babbler, index.clips)
            return Bot(self._columns, self._core_map(name), own_seed, tick=tick, fights=False)

        self._play(world, spawn, lives, seconds, seed)
        with self._lock:
            codebook = self._tables[name].codebook
            babbled = np.r_[codebook.babbled, np.array(trials, dtype=np.int64).reshape(-1, 3)]
            fitted = self._fitted.with_codebook(name, replace(codebook, babbled=babbled))
            self._adopt(fitted, self._origin, self._indexes)
        return self

    def vectors(self, tracks: Source | None = None, **roles: Unpack[RoleOptions]) -> pl.DataFrame:
        """Give the model's players, or the lives in some tracks, as vectors to cluster or to plot.

        They are histograms of speed, turn rate and strafe angle, by the second and in degrees. A
        column such as `speed_250_to_280` is the root of the share of the time spent so, less the
        root of everyone's. Little play stays near zero. Without a yaw there is no strafe angle, and
        the turn rate is that of the direction of travel. Euclidean distance needs no further
        scaling. Vectors of two fits cannot be compared.

        Args:
            tracks: As for `fit`, of people or bots, on any map. Nothing is learned. By default,
                the model's own players, each on all their maps together.
            **roles: How to read the table, where that differs from training.

        Returns:
            A row a player: player, then the bins. For tracks, a row for each value of those of
            player and episode that they have. With neither, all is the episode "all".

        Raises:
            NotFittedError: The model has not been fitted.
            InputError: The tracks cannot be read, have no two rows of play, or lack the yaw.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk.with_columns(player=pl.lit("ann"))).vectors().columns
            ['player', 'speed_up_to_10', 'speed_over_10', 'turn_up_to_0', 'turn_over_0']
        """
        if tracks is None:
            return player_vectors(self._fitted)
        return episode_vectors(self._fitted, read_tracks(tracks, roles=self._roles, **roles))

    @property
    def players(self) -> list[str]:
        """The players whose styles the model knows.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk.with_columns(player=pl.lit("ann"))).players
            ['ann']
        """
        return [name for name in self._fitted.players if name]

    @property
    def maps(self) -> list[str]:
        """The maps that the model knows. There are none if the tracks named none.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk.with_columns(map=pl.lit("hall"))).maps
            ['hall']
        """
        return [name for name in self._fitted.maps if name]

    def summary(self) -> dict[str, Any]:
        """Say what the model holds.

        Returns:
            Plain JSON values: the settings, the maps, the numbers of players and samples, the tick,
            the state and input columns, and whether it `steers_by` inputs or velocity.
            `input_shift` is how many ticks late the inputs were logged, or early if negative. For
            `bayesian`, also the prototypes and primitives of each map, and the babbled trials.
            If bots fight, `fighting` has the seconds of fights learned, the input that fires,
            people's reaction time, whether pitch is aimed, and the share of the opponents who got
            out of sight that people chased.

        Raises:
            NotFittedError: The model has not been fitted.

        Example:
            >>> import playprint as pp
            >>> walk = pl.DataFrame({"t": [i / 10 for i in range(50)], "x": range(50), "y": 0})
            >>> pp.BotModel().fit(walk).summary()["steers_by"]
            'velocity'
        """
        fitted = self._fitted
        recordings = [each.recording for each in fitted.maps.values()]
        summary = {
            **self._summary(),
            "maps": self.maps,
            "players": len(fitted.players),
            "samples": sum(map(len, recordings)),
            "tick": fitted.tick * self._clock.per_second,
            "state": list(fitted.encoder.state),
            "inputs": [each.column.name for each in fitted.encoder.inputs],
            "input_shift": fitted.input_model.shift,
            "steers_by": fitted.input_model.steers_by,
            "input_fault": fitted.input_model.fault or None,
            "vehicle": describe_vehicle(fitted.input_model.vehicle, fitted.encoder),
        }
        if (combat := fitted.combat) and (fights := self._fights):
            trigger = (
                fitted.encoder.inputs[combat.trigger].column.name if combat.trigger >= 0 else None
            )
            summary["fighting"] = {
                "seconds": len(fights.last) * fitted.tick,
                "trigger": trigger,
                "reaction_seconds": combat.delay,
                "aims_pitch": combat.pitch_sign != 0,
                "chases": combat.chase,
            }
        if codebooks := [each.codebook for each in fitted.maps.values() if each.codebook]:
            summary["prototypes"] = [len(each.prototypes) for each in codebooks]
            summary["primitives"] = [len(each.primitives) for each in codebooks]
            summary["babbled_trials"] = sum(len(each.babbled) for each in codebooks)
        return summary

    def _settings(self) -> dict[str, Any]:
        names = ("method", "seed", "prototypes", "primitives", "choice")
        return {name: getattr(self, name) for name in names}

    def _adopt(
        self,
        fitted: FittedBots,
        origin: Origin,
        indexes: dict[str, MapIndex] | None = None,
    ) -> None:
        """`indexes` may be given if they have been built already."""
        indexes, tables = indexes or _index_maps(fitted), {}
        for name, index in indexes.items():
            if codebook := fitted.maps[name].codebook:
                parts = (index.clips, index.nav, index.scales, codebook)
                tables[name] = BayesianTables(*parts, fitted.input_model.inertia, index.player_rows)
        fights = index_fights(fitted, indexes)
        core = CoreModel(bot_contents(fitted, indexes, fights, fitted.players))
        with self._lock:
            super()._adopt(fitted, origin)
            self._core, self._columns = core, Columns(fitted, origin.roles, origin.clock)
            self._player_slots = {name: at for at, name in enumerate(fitted.players)}
            self._indexes, self._tables, self._fights = indexes, tables, fights

    def _pack_contents(self, players: list[str]) -> Contents:
        chosen = checked_players(players, self.players)
        return bot_contents(self._fitted, self._indexes, self._fights, chosen)

    def _core_map(self, name: str) -> CoreMap:
        return CoreMap(self._core, list(self._indexes).index(name))

    def _map_of(self, world: World | None, map: str | None) -> str:
        """A world may say, as `map`, which map it is."""
        known, own = self._fitted.maps, getattr(world, "map", None)
        if map is None and isinstance(own, str):
            map = next((name for name in known if name.lower() == own.lower()), own)
        return self._fitted.map_named(None if map is None else checked_name(map))

    def _warn_if_elsewhere(self, index: MapIndex, tracks: pl.DataFrame) -> None:
        """A world of the right name, or of none, may still be another map."""
        for first in tracks.unique("episode", keep="first").iter_rows(named=True):
            _, x, y, *_ = self._columns.reader.checked({**first, "t": None})
            if np.abs(index.nav.places - complex(x, y)).min() < _ELSEWHERE_CELLS * index.nav.cell:
                return
        warn("every life began far from where people have been; is this the map that was learned?")

    def _bayesian_policy(
        self, map: str, player: str | None, choice: str, rng: np.random.Generator
    ) -> BayesianPolicy:
        index, has_yaw = self._indexes[map], self._fitted.encoder.has_yaw
        parts = (self._tables[map], index.clips, self._core_map(map), index.scales)
        return BayesianPolicy(*parts, rng, player=player, choice=choice, has_yaw=has_yaw)

    def _play(
        self, world: World, spawn: Callable[[int], Bot], lives: int, seconds: float, seed: int
    ) -> pl.DataFrame:
        per_second, mapped = self._clock.per_second, self._roles.columns
        return play_lives(world, spawn, lives, seconds, per_second, mapped, seed)


def _index_maps(fitted: FittedBots) -> dict[str, MapIndex]:
    return {name: index_map(fitted, each.recording) for name, each in fitted.maps.items()}


def _derived_seed(seed: int, number: int) -> int:
    return int(np.random.SeedSequence([seed, number]).generate_state(1, np.uint64)[0])


def _checked_skill(skill: object) -> float | None:
    if skill is None:
        return None
    if isinstance(skill, bool) or not isinstance(skill, Real) or not 0 <= float(skill) <= 1:
        raise InputError(f"skill is {skill!r}, not a number from 0 to 1")
    return float(skill)


def _checked_count(name: str, value: object) -> int:
    if (count := checked_whole(name, value, least=1)) > _MAX_CLUSTERS:
        raise InputError(f"{name} is {count}, but the most is {_MAX_CLUSTERS}")
    return count
