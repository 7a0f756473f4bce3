"""Doom, through ViZDoom, as a world for bots. It runs without a window."""

import cmath
import contextlib
import math
import tempfile
from pathlib import Path
from typing import Self

from playprint.bots.world import Action, State
from playprint.errors import InputError
from playprint.extras import import_extra
from playprint.files import StrPath
from playprint.formats.doom.wad import read_wad
from playprint.games.doom_level import DEATHMATCH_START, PLAYER_START, things_in
from playprint.messages import listing

TICS_A_SECOND = 35
# The engine ignores this many tics of input after a spawn.
_FROZEN_TICS = 7
_FRICTION = 0.90625  # the share of the body's momentum that a tic leaves
_MOVE_A_UNIT = 32  # each tic, a move input adds a 32nd of itself to the momentum
_FASTEST_MOVE = 50  # the engine's limit on a move input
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
    """One level of a WAD file with nobody else in it. Close it after use.

    States are the engine's own x, y, z, yaw, pitch, armor and health. The body moves by inputs
    alone: those that `playprint convert` reads from a demo, or else the ones that come nearest to
    the action's vx, vy and yaw_rate.

    Args:
        wad: The WAD file.
        map: Which of its levels, if it has several.

    Raises:
        InputError: The file is damaged, or the level is missing, unnamed or not playable.

    Example:
        >>> from playprint.games.doom import DoomWorld
        >>> with DoomWorld("level.wad") as world:  # doctest: +SKIP
        ...     tracks = model.run(world)
    """

    tick = 1 / TICS_A_SECOND

    def __init__(self, wad: StrPath, *, map: str | None = None) -> None:
        wad, vizdoom = Path(wad), import_extra("doom")
        self.map = _chosen_map(wad, map)
        mode = _mode(wad, self.map)
        self._variables = {n: getattr(vizdoom.GameVariable, v) for n, v in _VARIABLES.items()}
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
        game.set_available_buttons([getattr(vizdoom.Button, name) for name in _BUTTONS])
        # The engine writes its settings into the folder that it is started in.
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        try:
            with contextlib.chdir(self._folder.name):
                game.init()
        except (vizdoom.ViZDoomErrorException, vizdoom.ViZDoomUnexpectedExitException) as error:
            self.close()
            raise InputError(f"ViZDoom cannot play {self.map} of {wad}: {error}") from None

    def reset(self, seed: int) -> State:
        """Begin a life at one of the level's deathmatch starts or, if it has none, the player's.

        Args:
            seed: Decides where and how the life begins.

        Returns:
            The first state.

        Example:
            >>> from playprint.games.doom import DoomWorld
            >>> with DoomWorld("level.wad") as world:  # doctest: +SKIP
            ...     state = world.reset(seed=0)
        """
        self._game.set_seed(seed % 2**31)
        self._game.new_episode()
        self._game.make_action([0.0] * len(_BUTTONS), _FROZEN_TICS)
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
        if self._game.is_episode_finished() or self._game.is_player_dead():
            return None
        return self._state()

    def _state(self) -> State:
        state = {name: self._game.get_game_variable(v) for name, v in self._variables.items()}
        place = complex(state["x"], state["y"])
        self._momentum, self._place = (place - self._place) * _FRICTION, place
        self._heading = math.radians(state["yaw"])
        return state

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


def _mode(wad: Path, level: str) -> str:
    things = things_in(wad, level)
    if not things & {DEATHMATCH_START, PLAYER_START}:
        raise InputError(f"{wad}: {level} has no place for a player to start")
    return "-deathmatch" if DEATHMATCH_START in things else ""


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
