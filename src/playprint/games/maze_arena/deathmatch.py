"""A deathmatch in the arena's courtyard, among simulated players or against a bot."""

import cmath
import math
from collections import deque
from random import Random

import polars as pl

from playprint.angles import wrap_degrees
from playprint.arguments import checked_seed, checked_whole
from playprint.bots.world import Action, State
from playprint.errors import InputError
from playprint.games.maze_arena.arena import FIRE, INPUTS, inputs_of, number_of
from playprint.games.maze_arena.body import RADIUS, TICK_RATE, Body, Inputs, clipped, facing
from playprint.games.maze_arena.habits import Habits, draw_habits
from playprint.games.maze_arena.layout import CELL, cell_at
from playprint.games.maze_arena.levels import LAYOUTS
from playprint.games.maze_arena.player import Player
from playprint.games.maze_arena.simulation import checked_ticks

LEVEL = "courtyard"
_LAYOUT = LAYOUTS[LEVEL]
_MAX_PLAYERS = 16  # more leave nobody time to leave a start
_HITS = 4  # kill a player
_RELOAD_TICKS = 4
_HIT_RADIUS = 2 * RADIUS  # games are kinder to shots than to collisions
_VIEW_DEGREES = 50.0  # to either side
_SIGHT_STEP = CELL / 6  # at which a line of sight is tested
# How simulated players fight. Chosen by eye, as their habits are.
_FIRE_DEGREES = 14.0
_AIM_TREMOR = 4.0  # times the tremor when walking
_RANGE = 2 * CELL  # they close in from further, and back away from nearer
_DODGE_CHANGES = 0.06  # the chance in each tick that they strafe the other way


class _Combatant:
    """One life of one player."""

    def __init__(self, name: str, life: int, habits: Habits, random: Random) -> None:
        self.name, self.life, self.habits, self._random = name, life, habits, random
        self.body = Body(random.choice(_LAYOUT.starts), 360 * random.random())
        self.health, self.reloading = _HITS, 0
        self._walker, self._dodge = Player(_LAYOUT, habits, random), 1.0
        self._bearings: deque[float | None] = deque([None], maxlen=round(habits.reaction) + 1)

    def pose(self) -> dict[str, float]:
        return {"x": self.body.place.real, "y": self.body.place.imag, "yaw": self.body.yaw}

    def angle_to(self, other: "_Combatant") -> float:
        way = other.body.place - self.body.place
        return wrap_degrees(math.degrees(cmath.phase(way)) - self.body.yaw)

    def has_line_to(self, other: "_Combatant") -> bool:
        start, way = self.body.place, other.body.place - self.body.place
        steps = math.ceil(abs(way) / _SIGHT_STEP)
        return all(cell_at(start + way * at / steps) in _LAYOUT.floor for at in range(1, steps))

    def decide(self, in_sight: list["_Combatant"]) -> tuple[Inputs, bool]:
        """Aim at where the nearest to the aim was a reaction time ago, and circle them."""
        habits, random = self.habits, self._random
        walking = self._walker.act({**self.pose(), "armor": 1, "weapon": 1})
        target = min(in_sight, key=lambda each: abs(self.angle_to(each)), default=None)
        self._bearings.append(self.body.yaw + self.angle_to(target) if target else None)
        if not target or self._bearings[0] is None:
            return walking, False
        error = wrap_degrees(self._bearings[0] - self.body.yaw)
        self._dodge *= -1 if random.random() < _DODGE_CHANGES else 1
        forward = round(clipped(abs(target.body.place - self.body.place) / _RANGE - 1, 1))
        turn = 2 * habits.turn_gain * error + random.gauss(0, _AIM_TREMOR * habits.tremor)
        return Inputs(forward, self._dodge * round(habits.strafing), turn), abs(
            error
        ) < _FIRE_DEGREES


class Deathmatch:
    """The courtyard, with simulated opponents. Four hits kill, and the dead return at once.

    It is stepped as an `Arena` is, and `action_fire` shoots along the view. The match goes on from
    one life to the next.

    Args:
        opponents: How many simulated players to fight.

    Attributes:
        others: The opponents. Those in front of the player, and not behind a wall, are `in_sight`.
        frags: The opponents that the player has killed.
        deaths: How often the player has died.

    Raises:
        InputError: There are no opponents, or over 15.

    Example:
        >>> match = Deathmatch(opponents=2)
        >>> state = match.reset(seed=0)
        >>> [each["id"] for each in match.others], match.step({"action_fire": 1})["frags"]
        (['p02', 'p03'], 0)
    """

    tick, map = 1 / TICK_RATE, LEVEL

    def __init__(self, opponents: int = 2) -> None:
        if (count := checked_whole("opponents", opponents, least=1)) >= _MAX_PLAYERS:
            raise InputError(f"opponents is {count}, but the most is {_MAX_PLAYERS - 1}")
        self._count, self._random = count + 1, Random()
        self._players: list[_Combatant] = []
        self.others: list[State] = []
        self.frags = self.deaths = 0

    def reset(self, seed: int) -> State:
        """Begin the match, or go on with it.

        Args:
            seed: The first one decides the opponents' habits and their play.

        Returns:
            The player's state: x, y, yaw, and the `frags` and `deaths` so far.

        Raises:
            InputError: The seed is not a whole number of 0 or more.

        Example:
            >>> Deathmatch().reset(seed=0)["deaths"]
            0
        """
        if not self._players:
            self._random.seed(checked_seed(seed))
            self._players = _line_up(self._count, seed, self._random)
        return self._state()

    def step(self, action: Action) -> State | None:
        """Play one tick.

        Args:
            action: As for `Arena.step`, and `action_fire`.

        Returns:
            The next state, or None if the player was killed.

        Raises:
            InputError: The match has not begun, or the action has other names, or a bad number.

        Example:
            >>> match = Deathmatch()
            >>> start = match.reset(seed=0)
            >>> match.step({"action_turn": 10})["yaw"] - start["yaw"]
            10.0
        """
        if not self._players:
            raise InputError("the match has not begun; call reset before step")
        own, *others = players = self._players
        moves = [(inputs_of(action, own.body), number_of(action, FIRE) > 0)]
        moves += [each.decide(_in_view(each, players)) for each in others]
        self.frags += _play_tick(players, moves, self._random).count(own)
        self.deaths += (died := players[0] is not own)
        return None if died else self._state()

    def _state(self) -> State:
        own, *others = self._players
        seen = _in_view(own, others)
        self.others = [{"id": o.name, **o.pose(), "in_sight": o in seen} for o in others]
        return {**own.pose(), "frags": self.frags, "deaths": self.deaths}


def simulate_deathmatch(*, players: int = 3, seconds: float = 120.0, seed: int = 0) -> pl.DataFrame:
    """Record a deathmatch among simulated players.

    Args:
        players: How many, from 2 to 16.
        seconds: How long it lasts.
        seed: Draws the players' habits and their play, and names the game.

    Returns:
        Tracks, with `game`, `sees` and `action_fire`.

    Raises:
        InputError: A number is out of range.

    Example:
        >>> simulate_deathmatch(players=2, seconds=1).shape
        (40, 13)
    """
    if (count := checked_whole("players", players, least=2)) > _MAX_PLAYERS:
        raise InputError(f"players is {count}, but the most is {_MAX_PLAYERS}")
    random, game, rows = Random(checked_seed(seed)), f"deathmatch-{seed}", []
    everyone = _line_up(count, seed, random)
    for tick in range(checked_ticks(seconds)):
        moves = [each.decide(_in_view(each, everyone)) for each in everyone]
        for own, (inputs, fires) in zip(everyone, moves, strict=True):
            sees = "|".join(o.name for o in everyone if o is not own and own.has_line_to(o))
            ids = {"player": own.name, "episode": f"{game}-{own.name}-{own.life:03}"}
            place = {"t": tick / TICK_RATE, "map": LEVEL, "game": game, **own.pose()}
            pressed = dict(zip(INPUTS, map(float, inputs), strict=True)) | {FIRE: int(fires)}
            rows.append({**ids, **place, **pressed, "sees": sees or None})
        _play_tick(everyone, moves, random)
    return pl.DataFrame(rows, schema_overrides={"sees": pl.String}).sort("player", "t")


def _line_up(count: int, seed: int, random: Random) -> list[_Combatant]:
    numbers = range(1, count + 1)
    return [_Combatant(f"p{n:02}", 1, draw_habits(_LAYOUT, n, seed), random) for n in numbers]


def _in_view(own: _Combatant, players: list[_Combatant]) -> list[_Combatant]:
    ahead = (o for o in players if o is not own and abs(own.angle_to(o)) < _VIEW_DEGREES)
    return [other for other in ahead if own.has_line_to(other)]


def _play_tick(
    players: list[_Combatant], moves: list[tuple[Inputs, bool]], random: Random
) -> list[_Combatant]:
    """Move, shoot, and replace the dead. Returns whoever made each kill."""
    killers = []
    for own, (inputs, _) in zip(players, moves, strict=True):
        own.body.advance(inputs, _LAYOUT)
    for own, (_, fires) in zip(players, moves, strict=True):
        own.reloading -= 1
        if fires and own.reloading <= 0:
            own.reloading = _RELOAD_TICKS
            for other in _in_view(own, players):
                way = (other.body.place - own.body.place) / facing(own.body.yaw)
                other.health -= (hit := abs(way.imag) < _HIT_RADIUS)
                killers += [own] * (hit and other.health == 0)
    for at, own in enumerate(players):
        if own.health <= 0:
            players[at] = _Combatant(own.name, own.life + 1, own.habits, random)
    return killers
