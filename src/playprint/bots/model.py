"""The bot model: its public face. Input is checked here, and the work is done below."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, Self, Unpack

import numpy as np
import polars as pl

from playprint.arguments import checked_choice, checked_name, checked_seed, checked_whole
from playprint.bots.auto.pilot import ClipPilot
from playprint.bots.bayesian.babbling import Babbler
from playprint.bots.bayesian.codebook import PRIMITIVES, Codebook
from playprint.bots.bayesian.pilot import CHOICES, BayesianPilot
from playprint.bots.body import Body
from playprint.bots.fitted import BotState
from playprint.bots.floor_world import FloorWorld
from playprint.bots.format_1 import UPGRADES
from playprint.bots.lives import play_lives
from playprint.bots.session import Bot, Pilot
from playprint.bots.world import World
from playprint.errors import InputError, warn
from playprint.messages import listing
from playprint.model import Model
from playprint.progress import announce, counted
from playprint.tables import RoleOptions, Source, read_tracks

METHODS = ("auto", "bayesian")
MOST_CLUSTERS = 2000
MOST_TICKS = 20_000_000
_ELSEWHERE_CELLS = 20


class BotModel(Model[BotState]):
    """Moves through a map as the recorded people did.

    The method `bayesian` is that of Thureau, Paczian and Bauckhage, "Is Bayesian Imitation Learning
    the Route to Believable Gamebots?" The other settings are its own: how many state `prototypes`
    (by default, as the map's size asks) and movement `primitives`, and whether a `choice` is made
    by "roulette" wheel or as the maximum a posteriori, "map".

    >>> walk = pl.DataFrame({"t": np.arange(50) / 10, "x": np.arange(50) * 2.0, "y": 0.0})
    >>> bot = BotModel().fit(walk).spawn(goal={"x": 80, "y": 0})
    >>> bot.act({"x": 10, "y": 0})["vx"] > 0
    True
    """

    kind = "bots"
    _layout = BotState
    _from_format_1 = UPGRADES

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

    def fit(self, tracks: Source, **roles: Unpack[RoleOptions]) -> Self:
        """Learn from tracks, each map apart. Rows that are not `alive` are left out."""
        table = read_tracks(tracks, **roles)
        announce("Learning the controls")
        state = BotState.of(table)
        if self.method == "bayesian":
            settings = (self.prototypes, self.primitives, self.seed)
            for name in counted("Clustering", list(state.levels)):
                state.levels[name].codebook = Codebook.fit(state.territory(name), *settings)
        self._adopt(state, table.lasting_roles, table.clock)
        self._spawned = 0
        return self

    def spawn(
        self,
        *,
        player: str | None = None,
        goal: Mapping[str, Any] | None = None,
        map: str | None = None,
        seed: int | None = None,
    ) -> Bot:
        """Make a bot for one life. A model can drive any number of them at once.

        It keeps to the style of `player`, or to everyone's if that player is unknown. Without a
        `seed`, each bot gets the next of the model's own series.
        """
        state = self._fitted
        name = state.map_named(None if map is None else checked_name(map))
        with self._lock:
            territory, codebook = state.territory(name), state.levels[name].codebook
            self._spawned += seed is None
            series = [self.seed, self._spawned] if seed is None else checked_seed(seed)
        rng, style = np.random.default_rng(series), self._style(player, name)
        if codebook:
            pilot: Pilot = BayesianPilot(territory, codebook, style, self.choice, rng)
        else:
            pilot = ClipPilot(territory, style, rng)
        bot = self._bot(name, pilot, rng)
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
        seed: int = 0,
    ) -> pl.DataFrame:
        """Let bots play in a world, and return their tracks, with one episode a life.

        Without a world they move over the floor that people have trodden, with no game's physics.
        With a goal, the column `arrived` says from when on it had been met.
        """
        state = self._fitted
        name = self._map_of(world, map)
        if player is not None and self._style(player, name) is None:
            here = np.unique(state.levels[name].recording.player)
            warn(
                f"there is no player {player!r}{f' on {name}' if name else ''}, so the bot plays "
                f"in everyone's style; the players are {listing(state.players[at] for at in here)}"
            )
        tracks = self._play(
            FloorWorld(state.territory(name), self._roles.columns) if world is None else world,
            lambda own: self.spawn(player=player, goal=goal, map=name, seed=own),
            lives,
            seconds,
            seed,
        )
        if world is not None:
            self._warn_if_elsewhere(name, tracks)
        tracks = tracks if goal else tracks.drop("arrived")
        tracks = tracks.with_columns(self._clock.restore(tracks["t"] / self._clock.per_second))
        # So that the tracks of several runs can be read as one table.
        run = f"{name}/{seed}/" if name else f"{seed}/"
        tracks = tracks.with_columns(episode=run + pl.col("episode"))
        names = {"player": "bot" if player is None else f"bot-{player}", "map": name}
        keys = [pl.lit(value).alias(column) for column, value in names.items() if value]
        return tracks.select(keys[0], "episode", "t", *keys[1:], pl.exclude("episode", "t"))

    def babble(
        self,
        world: World,
        *,
        lives: int = 20,
        seconds: float = 20.0,
        map: str | None = None,
        seed: int = 0,
    ) -> Self:
        """Refine the forward model of `bayesian` by trying primitives at random in a world."""
        state = self._fitted
        name = self._map_of(world, map)
        level = state.levels[name]
        trials: list[tuple[int, int, int]] = []
        if (codebook := level.codebook) is None:
            raise InputError("only the method bayesian babbles; auto needs no forward model")

        def spawn(own_seed: int) -> Bot:
            rng = np.random.default_rng(own_seed)
            return self._bot(name, Babbler(state.territory(name), codebook, trials, rng), rng)

        self._play(world, spawn, lives, seconds, seed)
        with self._lock:
            found = np.array(trials, dtype=np.int64).reshape(-1, 3)
            level.codebook = replace(codebook, babbled=np.r_[codebook.babbled, found])
        return self

    @property
    def players(self) -> list[str]:
        """The players whose styles the model knows."""
        return [name for name in self._fitted.players if name]

    @property
    def maps(self) -> list[str]:
        """The maps that the model knows. There are none if the tracks named none."""
        return [name for name in self._fitted.levels if name]

    def summary(self) -> dict[str, Any]:
        state = self._fitted
        recordings = [level.recording for level in state.levels.values()]
        summary = {
            **self._summary(),
            "maps": self.maps,
            "players": len(state.players),
            "samples": sum(map(len, recordings)),
            "tick": state.tick * self._clock.per_second,
            "state": list(state.columns.state),
            "inputs": [each.column.name for each in state.columns.inputs],
            "steers_by": "inputs" if state.controls.steers else "velocity",
        }
        if codebooks := [level.codebook for level in state.levels.values() if level.codebook]:
            summary["prototypes"] = [len(each.prototypes) for each in codebooks]
            summary["primitives"] = [len(each.primitives) for each in codebooks]
            summary["babbled_trials"] = sum(len(each.babbled) for each in codebooks)
        return summary

    def _settings(self) -> dict[str, Any]:
        names = ("method", "seed", "prototypes", "primitives", "choice")
        return {name: getattr(self, name) for name in names}

    def _style(self, player: str | None, map: str) -> int | None:
        state = self._fitted
        if player is None or (name := checked_name(player)) not in state.players:
            return None
        index = state.players.index(name)
        return index if index in state.levels[map].recording.player else None

    def _map_of(self, world: World | None, map: str | None) -> str:
        """A world may say, as `map`, which map it is."""
        state, own = self._fitted, getattr(world, "map", None)
        if map is None and isinstance(own, str):
            map = next((name for name in state.levels if name.lower() == own.lower()), own)
        return state.map_named(None if map is None else checked_name(map))

    def _warn_if_elsewhere(self, map: str, tracks: pl.DataFrame) -> None:
        """A world of the right name, or of none, may still be another map."""
        floor, body = self._fitted.territory(map).floor, self._body(map)
        for first in tracks.unique("episode", keep="first").iter_rows(named=True):
            body.sense({**first, "t": None})
            if np.abs(floor.places - body.place).min() < _ELSEWHERE_CELLS * floor.cell:
                return
        warn("every life began far from where people have been; is this the map that was learned?")

    def _body(self, map: str) -> Body:
        return Body(self._fitted.territory(map), self._clock.per_second, self._roles.columns)

    def _bot(self, map: str, pilot: Pilot, rng: np.random.Generator) -> Bot:
        return Bot(self._fitted.territory(map), pilot, self._body(map), rng)

    def _play(
        self, world: World, spawn: Callable[[int], Bot], lives: int, seconds: float, seed: int
    ) -> pl.DataFrame:
        lives = checked_whole("lives", lives, least=1)
        if not all(hasattr(world, name) for name in ("tick", "reset", "step")):
            raise InputError(
                f"{world!r} is not a world, with tick, reset and step; "
                "wrap a Gymnasium environment in playprint.games.gym.GymWorld"
            )
        if not isinstance(world.tick, Real) or not 0 < world.tick < math.inf:
            raise InputError(f"the world's tick is {world.tick!r}, not a number of seconds above 0")
        if not isinstance(seconds, Real) or not seconds > 0:
            raise InputError(f"seconds is {seconds!r}, not a number above 0")
        if lives * max(seconds / world.tick, 1) > MOST_TICKS:
            raise InputError(f"that is over {MOST_TICKS:,} ticks, the most in one run; play fewer")
        per_second, mapped = self._clock.per_second, self._roles.columns
        return play_lives(world, spawn, lives, seconds, per_second, mapped, checked_seed(seed))


def _checked_count(name: str, value: object) -> int:
    if (count := checked_whole(name, value, least=1)) > MOST_CLUSTERS:
        raise InputError(f"{name} is {count}, but the most is {MOST_CLUSTERS}")
    return count
