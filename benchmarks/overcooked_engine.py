"""The Overcooked engine, under the rules of the recorded trials and with their table's features.

The engine is not part of the project. It is `overcooked-ai` 1.1.0 (MIT), whose pins rule it out
as a dependency, so pip fetches its source once into the user's cache, and nothing is installed.
"""

import importlib
import os
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

RELEASE = "overcooked_ai-1.1.0"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "playprint"
MOVES = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0), "stay": (0, 0)}
FACINGS = {step: name for name, step in MOVES.items()}
TILES = {" ": "floor", "X": "counter", "O": "onions", "D": "dishes", "P": "pot", "S": "serve"}
ENGINE_LAYOUTS = {"counter_circuit": "counter_circuit_o_1order"}  # The other has tomatoes.
FULL_POT = 3  # onions


@cache
def engine() -> ModuleType:
    if not (CACHE / RELEASE).is_dir():
        print(f"Fetching the source of {RELEASE} with pip into {CACHE}", file=sys.stderr)
        wanted = ["--no-deps", "--no-binary", "overcooked-ai", "overcooked-ai==1.1.0"]
        subprocess.run(["pip", "download", "--quiet", "--dest", CACHE, *wanted], check=True)
        with tarfile.open(CACHE / f"{RELEASE}.tar.gz") as archive:
            archive.extractall(CACHE, filter="data")
    # An empty package stands in for the real one, whose `__init__` imports gym.
    package = sys.modules["overcooked_ai_py"] = ModuleType("overcooked_ai_py")
    package.__path__ = [str(CACHE / RELEASE / "src" / "overcooked_ai_py")]
    np.Inf = np.inf  # The engine is older than NumPy 2.
    return importlib.import_module("overcooked_ai_py.mdp.overcooked_mdp")


class Kitchen:
    """One game of two cooks, who begin at `places`. `soups` counts those served.

    In the trials a pot began to cook by itself at three onions, and could not be started sooner.
    Its timer ran on after the soup was ready.
    """

    def __init__(self, layout: str, places: list[tuple[int, int]]) -> None:
        name = ENGINE_LAYOUTS.get(layout, layout)
        self.world = engine().OvercookedGridworld.from_layout_name(name)
        self.world.start_player_positions = places
        self.world.soup_to_be_cooked_at_location = lambda *_: False
        self.layout, self.state, self.soups = layout, self.world.get_standard_start_state(), 0
        self.timers = dict.fromkeys(self.world.get_pot_locations(), 0)

    def step(self, actions: list[str]) -> None:
        joint = [MOVES.get(action, action) for action in actions]
        self.state, found = self.world.get_state_transition(self.state, joint)
        self.soups += sum(found["event_infos"]["soup_delivery"])
        for pot, timer in self.timers.items():
            self.timers[pot] = timer + 1 if self._onions(pot) == FULL_POT else 0
            if self.timers[pot] == 1:
                self.state.objects[pot].begin_cooking()
                self.state.objects[pot].cook()

    def features(self, seat: int) -> dict[str, Any]:
        """What the cook in a seat sees, as a row of the table has it."""
        own, mate = self.state.players[seat], self.state.players[1 - seat]
        ahead = own.position[0] + own.orientation[0], own.position[1] + own.orientation[1]
        found = {
            "layout": self.layout,
            "seat": seat,
            "ahead": TILES[self.world.get_terrain_type_at_pos(ahead)],
            "ahead_item": _name(self.state.objects.get(ahead)),
            "pot2_onions": None,
            "pot2_time": None,
        }
        for prefix, cook in (("", own), ("mate_", mate)):
            found[f"{prefix}x"], found[f"{prefix}y"] = cook.position
            found[f"{prefix}facing"] = FACINGS[cook.orientation]
            found[f"{prefix}holding"] = _name(cook.held_object)
        for number, (pot, timer) in enumerate(self.timers.items(), 1):
            found[f"pot{number}_onions"], found[f"pot{number}_time"] = self._onions(pot), timer
        return found

    def _onions(self, pot: tuple[int, int]) -> int:
        return len(self.state.objects[pot].ingredients) if pot in self.state.objects else 0


def _name(item: Any) -> str:
    return item.name if item else "nothing"
