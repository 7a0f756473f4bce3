"""Which frames are normal play. No file says so: it shows in the sprites and the inputs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.formats.doom.demo import Demo

ATTACK, USE = 1, 2
# With this bit, the other bits of the buttons are a command, such as to pause or to save.
_COMMAND = 128
_COMMAND_BITS, _PAUSE = _COMMAND | 3, _COMMAND | 1

_PLAYER_SPRITE = 28
_FIRST_DEATH_FRAME = 7
_FRAME_BITS = 255  # The higher bits are about lighting.

_Flags = NDArray[np.bool_]


def is_pressed(buttons: NDArray[np.uint8], button: int) -> _Flags:
    pressed: _Flags = buttons & (_COMMAND | button) == button
    return pressed


def is_dead(ghost: NDArray[Any]) -> _Flags:
    """By frame and player. A corpse that a door crushes takes another sprite, and stays dead."""
    dying = ghost["frame"] & _FRAME_BITS >= _FIRST_DEATH_FRAME
    frames = np.arange(len(ghost))[:, None]
    last_seen = np.maximum.accumulate(np.where(ghost["sprite"] == _PLAYER_SPRITE, frames, 0))
    return np.take_along_axis(dying, last_seen, axis=0)


def input_numbers(ghost: NDArray[Any]) -> NDArray[np.int64]:
    """By frame, the input that led to it. While a level's scores show, inputs have no frame."""
    numbers: NDArray[np.int64] = ghost["tic"][:, 0].astype(np.int64) - 1
    return numbers


def level_numbers(ghost: NDArray[Any]) -> NDArray[np.int64]:
    """By frame, how many levels have ended."""
    maps = ghost[["episode", "map"]][:, 0]
    ends = (maps[1:] != maps[:-1]) | (np.diff(input_numbers(ghost)) > 1)
    return np.concatenate([[0], np.cumsum(ends)])


def is_paused(ghost: NDArray[Any], demo: Demo) -> _Flags:
    """By frame. Any player's command pauses the game, and the next one ends the pause."""
    commands = (demo.inputs["buttons"] & _COMMAND_BITS == _PAUSE).sum(axis=1)
    paused: _Flags = commands.cumsum()[input_numbers(ghost)] % 2 == 1
    return paused
