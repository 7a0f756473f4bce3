"""The frames of a ghost file, which dsda-doom exports while it plays a demo.

No file says which frames are normal play: that shows in the sprites and the inputs.
"""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from playprint.errors import InputError
from playprint.formats.doom.demo import Demo
from playprint.messages import count_of

RECORD = np.dtype(
    [
        (name, "<u4" if name == "angle" else "<i4")
        for name in ("x", "y", "z", "angle", "sprite", "frame", "map", "episode", "tic")
    ]
)

_WORD = 4
_MOST_MAPS = 255
# In five real matches 98% or more of the turns agree, and at most 32% when they are one tic off.
# Teleporters and close combat turn a player too, which a short demo may not outweigh.
_LEAST_AGREEMENT = 0.5
_TOLERATED_TURNS = 20

ATTACK, USE = 1, 2
# With this bit, the other bits of the buttons are a command, such as to pause or to save.
_COMMAND = 128
_COMMAND_BITS, _PAUSE = _COMMAND | 3, _COMMAND | 1

_PLAYER_SPRITE = 28
_FIRST_DEATH_FRAME = 7
_FRAME_BITS = 255  # The higher bits are about lighting.

_Flags = NDArray[np.bool_]


def parse_ghost(
    data: bytes, name: str, demo: Demo, notes: list[str], *, is_whole: bool = False
) -> NDArray[Any]:
    """Return the records by frame and player, of the frames that both files hold whole.

    `is_whole` says that the data come straight from the engine, and cannot have been cut.
    """
    ghost = _records(data, name, demo, notes)
    _check_records(ghost, name)
    if (first := ghost["map"][0, 0]) != demo.map:
        _refuse_mismatch(name, demo, f"it begins on map {first}, not {demo.map}")
    tics, last = len(demo.inputs), ghost["tic"][-1, 0]
    if last > tics and not demo.is_cut:
        _refuse_mismatch(name, demo, f"it goes on to tic {last:,}, but the demo has {tics:,}")
    ghost = ghost[input_numbers(ghost) < tics]
    _check_turns(ghost, name, demo)
    kept = f"kept {count_of(len(ghost), 'whole frame')} a player"
    if demo.is_cut:
        notes.append(f"{demo.path} is cut short; {kept}")
    # The engine quits before it exports the state after the last input.
    elif last < tics - 1 and not is_whole:
        notes.append(
            f"{name} is cut short, unless the level ends at tic {last:,} of {tics:,}; {kept}"
        )
    return ghost


def _records(data: bytes, name: str, demo: Demo, notes: list[str]) -> NDArray[Any]:
    version, count = (int.from_bytes(data[at : at + _WORD], "little") for at in (0, _WORD))
    if version not in (1, 2):
        raise InputError(f"{name} is not a ghost file of version 1 or 2; export it again")
    # Version 1 follows the first player alone, and gives no count.
    start, count = (_WORD, 1) if version == 1 else (2 * _WORD, count)
    if version == 2 and len(data) >= start and count != len(demo.slots):
        found = count_of(count, "player")
        _refuse_mismatch(name, demo, f"it holds {found}, not {len(demo.slots)}")
    # The export stops at the first empty slot, whatever its count says.
    players = sum(slot == place for place, slot in enumerate(demo.slots[:count]))
    if demo.slots[0]:
        raise InputError(f"{demo.path} has no player 0, so dsda-doom exports no positions for it")
    frames = (len(data) - start) // (max(players, 1) * RECORD.itemsize)
    if frames < 1:
        raise InputError(f"{name} ends before any frame is whole; export it again")
    if lost := len(demo.slots) - players:
        notes.append(f"{demo.path}: left out {count_of(lost, 'player')} whom {name} does not hold")
    return np.frombuffer(data, RECORD, frames * players, start).reshape(frames, players)


def _check_records(ghost: NDArray[Any], name: str) -> None:
    tics = ghost["tic"].astype(np.int64)
    wrong = (np.diff(tics, axis=0, prepend=0) < 1) | (tics != tics[:, :1])
    wrong[0] |= tics[0] != 1
    for values in (ghost["map"], ghost["episode"]):
        wrong |= (values < 0) | (values > _MOST_MAPS) | (values != values[:, :1])
    if wrong.any():
        frame = wrong.any(axis=1).argmax() + 1
        raise InputError(f"{name} is damaged at frame {frame:,}; export it again")


def _check_turns(ghost: NDArray[Any], name: str, demo: Demo) -> None:
    """A living player turns exactly as the input says, which ties the two files together."""
    asked = demo.turns[input_numbers(ghost)[1:], : ghost.shape[1]].astype(np.uint32)
    made = np.diff(ghost["angle"], axis=0)
    alive = ~is_dead(ghost) & ~is_paused(ghost, demo)[:, None]
    turning = alive[1:] & alive[:-1] & ((asked != 0) | (made != 0))
    total, agreed = int(turning.sum()), int((turning & (asked == made)).sum())
    if total - agreed > _TOLERATED_TURNS and agreed < _LEAST_AGREEMENT * total:
        _refuse_mismatch(name, demo, f"only {agreed:,} of {total:,} turns follow the inputs")


def _refuse_mismatch(name: str, demo: Demo, why: str) -> NoReturn:
    raise InputError(
        f"{name} does not belong to {demo.path}: {why}; "
        "export it again, or give the demo's level with --level"
    )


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
