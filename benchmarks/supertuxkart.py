"""SuperTuxKart without a display, as a world with the columns of the recorded races.

The game is not part of the project. It needs `PySuperTuxKart2` 0.4.0 (GPL) with platformdirs and
requests, and the data of version 1.4, which Debian has as supertuxkart-data.
"""

import importlib
import math
import os
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from playprint.bots.world import Action, State

DATA = Path(os.environ.get("SUPERTUXKART_DATA", "/usr/share/games/supertuxkart/data"))
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "PySuperTuxKart2" / "1.4"
DIFFICULTIES = ("novice", "intermediate", "expert", "supertux")  # each has its own top speed
PHYSICS_RATE = 120  # steps a second; a tick is a whole number of them
LAPS = 3


@cache
def engine() -> ModuleType:
    if not DATA.is_dir():
        sys.exit(f"no SuperTuxKart 1.4 data in {DATA}; install it, or set SUPERTUXKART_DATA")
    if not (CACHE / "data").exists():
        # With these in its cache, the package does not download the data.
        CACHE.mkdir(parents=True, exist_ok=True)
        (CACHE / "data").symlink_to(DATA)
        (CACHE / "__downloaded__.txt").touch()
    try:
        game = importlib.import_module("pystk2")
    except ImportError:
        sys.exit("this benchmark needs: pip install PySuperTuxKart2==0.4.0 platformdirs requests")
    game.init(game.GraphicsConfig.none())
    return game


class Race:
    """One kart alone, at full throttle, as the recordings have none. Nobody calls for a rescue.

    `seconds` is the time of the three laps, once they have been driven.
    """

    def __init__(self, track: str, difficulty: str, tick: float) -> None:
        self.map, self._difficulty = track, DIFFICULTIES.index(difficulty)
        self.tick = round(tick * PHYSICS_RATE) / PHYSICS_RATE
        self.seconds: float | None = None
        self._race: Any = None
        self._world = engine().WorldState()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._race:
            self._race.stop()
        self._race = None

    def reset(self, seed: int) -> State:
        game = engine()
        self.__exit__()
        config = game.RaceConfig(track=self.map, num_kart=1, laps=LAPS, seed=seed)
        config.difficulty, config.step_size = self._difficulty, self.tick
        config.players[0].controller = game.PlayerConfig.Controller.PLAYER_CONTROL
        self._race, self.seconds = game.Race(config), None
        self._race.start()
        self._world.update()
        while self._world.phase != game.WorldState.Phase.GO_PHASE:
            self._race.step(game.Action())
            self._world.update()
        return self._state()

    def step(self, action: Action) -> State | None:
        pressed = engine().Action(acceleration=1.0, steer=action["action_steer"])
        pressed.nitro = bool(action.get("action_nitro"))
        pressed.drift = bool(action.get("action_skid"))
        self._race.step(pressed)
        self._world.update()
        if (kart := self._world.karts[0]).has_finished_race:
            self.seconds = kart.finish_time
            return None
        return self._state()

    def _state(self) -> State:
        kart = self._world.karts[0]
        x, height, y = map(float, kart.location)
        ahead = kart.front - kart.location
        yaw = math.degrees(math.atan2(ahead[0], ahead[2]))
        return {"t": self._world.time, "x": x, "y": y, "z": height, "yaw": yaw, "speed": kart.speed}
