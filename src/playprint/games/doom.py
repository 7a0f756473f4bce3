"""Doom, through ViZDoom, as a world for bots. It runs without a window."""

import cmath
import contextlib
import math
import tempfile
from itertools import count
from pathlib import Path
from typing import Self

from playprint.arguments import checked_whole
from playprint.bots.world import Action, State
from playprint.errors import InputError
from playprint.extras import import_extra
from playprint.files import StrPath
from playprint.formats.doom.level import DEATHMATCH_START, PLAYER_START, things_in
from playprint.formats.doom.wad import read_wad
from playprint.messages import listing

TICS_A_SECOND = 35
# The engine ignores this many tics of input after a spawn.
_FROZEN_TICS = 7
_FRICTION = 0.90625  # the share of the body's momentum that a tic leaves
_MOVE_A_UNIT = 32  # each tic, a move input adds a 32nd of itself to the momentum
_FASTEST_MOVE = 50  # the engine's limit on a move input
_MAX_OPPONENTS = 7  # the engine holds eight players
_PLAYER = "DoomPlayer"  # a corpse has another name
# Without viz_nocheat 0, the engine keeps positions to itself in a game of several players.
_DEATHMATCH = "-host 1 -deathmatch +sv_forcerespawn 1 +sv_noexit 1 +viz_nocheat 0"
_BUTTONS = (
    "MOVE_FORWARD_BACKWARD_DELTA",
    "MOVE_LEFT_RIGHT_DELTA",
    "TURN_LEFT_RIGHT_DELTA",
    "ATTACK",
    "USE",
)
_VARIABLES = {
    "x": "POSITION_X",
    "y": "POSITION_Y",
    "z": "POSITION_Z",
    "yaw": "ANGLE",
    "pitch": "PITCH",
    "armor": "ARMOR",
    "health": "HEALTH",
}


class DoomWorld:
    """One level of a WAD file, empty or with a deathmatch in it. Close it after use.

    States are the engine's own x, y, z, yaw, pitch, armor and health. The body moves by inputs
    alone: those that `playprint convert` reads from a demo, or else the ones that come nearest to
    the action's vx, vy and yaw_rate. A deathmatch goes on from one life to the next, and its states
    have the `frags` and `deaths` so far.

    Args:
        wad: The WAD file.
        map: Which of its levels, if it has several.
        opponents: How many of the engine's own bots to play against, up to 7.

    Attributes:
        others: In a deathmatch, the living opponents. Those on the screen are `in_sight`.
        frags: The opponents killed, less one for each time that the player killed themselves.
        deaths: How often the player has died.

    Raises:
        InputError: The file is damaged, or the level is missing, unnamed or not playable, or has
            no room for so many opponents.

    Example:
        >>> from playprint.games.doom import DoomWorld
        >>> with DoomWorld("level.wad") as world:  # doctest: +SKIP
        ...     tracks = model.run(world)
    """

    tick = 1 / TICS_A_SECOND

    def __init__(self, wad: StrPath, *, map: str | None = None, opponents: int = 0) -> None:
        wad, vizdoom = Path(wad), import_extra("doom")
        self.map = _chosen_map(wad, map)
        self._opponents = checked_whole("opponents", opponents, least=0)
        mode = _mode(wad, self.map, self._opponents)
        self.others: list[State] | None = None
        self.frags = self.deaths = 0
        self._slots: dict[int, int] = {}
        self._variables = {n: getattr(vizdoom.GameVariable, v) for n, v in _VARIABLES.items()}
        self._frag_count = vizdoom.GameVariable.FRAGCOUNT
        self._place, self._momentum, self._heading = 0j, 0j, 0.0
        self._game = game = vizdoom.DoomGame()
        game.set_doom_scenario_path(str(wad.resolve()))
        if not self.map.startswith("MAP"):
            game.set_doom_game_path(str(Path(vizdoom.__file__).with_name("freedoom1.wad")))
        game.set_doom_map(self.map.lower())
        game.add_game_args(f"{mode} -nomonsters")
        game.set_window_visible(False)
        game.set_sound_enabled(False)
        game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
        game.set_screen_format(vizdoom.ScreenFormat.GRAY8)
        game.set_labels_buffer_enabled(bool(opponents))
        game.set_objects_info_enabled(bool(opponents))
        game.set_available_buttons([getattr(vizdoom.Button, name) for name in _BUTTONS])
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        try:
            self._start()
        except (vizdoom.ViZDoomErrorException, vizdoom.ViZDoomUnexpectedExitException) as error:
            self.close()
            raise InputError(f"ViZDoom cannot play {self.map} of {wad}: {error}") from None

    def reset(self, seed: int) -> State:
        """Begin a life at one of the level's deathmatch starts or, if it has none, the player's.

        Args:
            seed: Decides where and how the life begins. In a deathmatch, the first seed decides
                them all, and a player who is still alive plays on.

        Returns:
            The first state.

        Example:
            >>> from playprint.games.doom import DoomWorld
            >>> with DoomWorld("level.wad") as world:  # doctest: +SKIP
            ...     state = world.reset(seed=0)
        """
        game = self._game
        if self.others is None:
            game.set_seed(seed % 2**31)
            if self._opponents:  # In a game of several players, a seed counts only at the start.
                game.close()
                self._start()
            game.new_episode()
            for _ in range(self._opponents):
                game.send_game_command("addbot")
            game.make_action([0.0] * len(_BUTTONS), _FROZEN_TICS)
        while self._opponents and game.is_player_dead():
            game.respawn_player()
        state = self._state()
        self._momentum = 0j
        return state

    def step(self, action: Action) -> State | None:
        """Play one tic.

        Args:
            action: `action_forward`, `action_side`, `action_turn`, `action_attack` and
                `action_use`. Without the first three, `vx`, `vy` and `yaw_rate` are used.

        Returns:
            The next state, or None if the life is over.

        Example:
            >>> from playprint.games.doom import DoomWorld
            >>> with DoomWorld("level.wad") as world:  # doctest: +SKIP
            ...     start = world.reset(seed=0)
            ...     state = world.step({"action_forward": 50})
        """
        turn = action.get("action_turn", action.get("yaw_rate", 0.0) * self.tick)
        if "action_forward" in action or "action_side" in action:
            forward, side = action.get("action_forward", 0), action.get("action_side", 0)
        else:
            wished = complex(action.get("vx", 0.0), action.get("vy", 0.0)) * self.tick
            facing = cmath.exp(1j * (self._heading + math.radians(turn)))
            move = (wished - self._momentum) / facing * _MOVE_A_UNIT
            move /= max(abs(move.real) / _FASTEST_MOVE, abs(move.imag) / _FASTEST_MOVE, 1.0)
            forward, side = round(move.real), round(-move.imag)
        buttons = (action.get("action_attack", 0), action.get("action_use", 0))
        self._game.make_action([float(each) for each in (forward, side, -turn, *buttons)])
        self.frags = int(self._game.get_game_variable(self._frag_count))
        self.deaths += self._game.is_player_dead()
        if self._game.is_episode_finished() or self._game.is_player_dead():
            return None
        return self._state()

    def _start(self) -> None:
        # The engine writes its settings into the folder that it is started in.
        with contextlib.chdir(self._folder.name):
            self._game.init()

    def _state(self) -> State:
        state = {name: self._game.get_game_variable(v) for name, v in self._variables.items()}
        place = complex(state["x"], state["y"])
        self._momentum, self._place = (place - self._place) * _FRICTION, place
        self._heading = math.radians(state["yaw"])
        if not self._opponents:
            return state
        self.others = self._others(place)
        return state | {"frags": self.frags, "deaths": self.deaths}

    def _others(self, own: complex) -> list[State]:
        """The engine gives a body a new id with each life, so each takes the first free name."""
        frame = self._game.get_state()
        bodies = [each for each in frame.objects if each.name == _PLAYER]
        bodies.remove(min(bodies, key=lambda b: abs(complex(b.position_x, b.position_y) - own)))
        slots = {each.id: self._slots[each.id] for each in bodies if each.id in self._slots}
        for new in sorted(each.id for each in bodies if each.id not in slots):
            slots[new] = next(slot for slot in count(1) if slot not in slots.values())
        self._slots, shown = slots, {label.object_id for label in frame.labels}
        return [
            {
                "id": f"opponent-{slots[body.id]}",
                **{axis: getattr(body, f"position_{axis}") for axis in "xyz"},
                "yaw": body.angle,
                "in_sight": body.id in shown,
            }
            for body in bodies
        ]

    def close(self) -> None:
        """Stop the engine. A `with` block does this at its end.

        Example:
            >>> from playprint.games.doom import DoomWorld
            >>> DoomWorld("level.wad").close()  # doctest: +SKIP
        """
        self._game.close()
        self._folder.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def maps_in(wad: StrPath) -> list[str]:
    """The names of the levels in a WAD file."""
    return sorted(read_wad(Path(wad)).maps)


def _mode(wad: Path, level: str, opponents: int) -> str:
    if opponents > _MAX_OPPONENTS:
        raise InputError(f"opponents is {opponents}, but the most is {_MAX_OPPONENTS}")
    things = things_in(wad, level)
    if not things & {DEATHMATCH_START, PLAYER_START}:
        raise InputError(f"{wad}: {level} has no place for a player to start")
    if opponents and DEATHMATCH_START not in things:
        raise InputError(f"{wad}: {level} has no deathmatch starts, so it cannot have opponents")
    return _DEATHMATCH if opponents else "-deathmatch" if DEATHMATCH_START in things else ""


def _chosen_map(wad: Path, wanted: str | None) -> str:
    # The engine waits for ever on a level that is not there, so this is checked first.
    if not (names := maps_in(wad)):
        raise InputError(f"{wad} holds no level")
    if wanted is None and len(names) == 1:
        return names[0]
    if wanted is None or wanted.upper() not in names:
        problem = "say which map to play" if wanted is None else f"there is no map {wanted}"
        raise InputError(f"{wad}: {problem}; its maps are {listing(names)}")
    return wanted.upper()
