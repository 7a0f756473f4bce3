"""The header and the inputs of a demo."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.errors import InputError

_HEADER_SIZE = 13
_END = b"\x80"
_HARDEST_SKILL, _LAST_MODE, _LAST_MAP = 4, 3, 99

# Doom 1.91 and the option -longtics record turns 256 times as finely.
_INPUT = np.dtype([("forward", "i1"), ("side", "i1"), ("turn", "i1"), ("buttons", "u1")])
_FINE_INPUT = np.dtype([("forward", "i1"), ("side", "i1"), ("turn", "<i2"), ("buttons", "u1")])
_INPUTS = {**dict.fromkeys(range(104, 110), _INPUT), 111: _FINE_INPUT}
_OTHER_VERSIONS = {
    # These begin with the skill, as they have no version.
    **dict.fromkeys(range(_HARDEST_SKILL + 1), "Doom 1.2 or earlier, Heretic or Hexen"),
    101: "Strife",
    110: "TASDoom",
    **dict.fromkeys(range(200, 203), "Boom"),
    203: "MBF or LxDoom",
    **dict.fromkeys(range(210, 215), "PrBoom"),
    221: "MBF21",
    255: "an extended format (Eternity, UMAPINFO or dsda-doom)",
}
_ZDOOM_MARK = b"FORM"


@dataclass(frozen=True, kw_only=True)
class Demo:
    """The whole tics of a demo."""

    path: Path
    episode: int
    map: int
    slots: tuple[int, ...]
    """The players in the game."""
    inputs: NDArray[Any]
    """By tic and player: forward, side, turn and buttons."""
    is_cut: bool
    playable: bytes
    """The file, with a proper end if it was cut."""

    @property
    def turns(self) -> NDArray[np.int64]:
        """By tic and player, where 2^32 is a full turn to the left."""
        turns: NDArray[np.int64] = self.inputs["turn"].astype(np.int64)
        return turns << (32 - 8 * self.inputs["turn"].itemsize)


def parse_demo(data: bytes, path: Path) -> Demo:
    """Read a demo of Doom 1.4 to 1.91, up to its end mark or its last whole tic."""
    layout = _input_layout(data, path)
    if len(data) < _HEADER_SIZE:
        raise InputError(f"{path} ends within its header; copy it again")
    slots = _slots(data, path)
    tic_size = len(slots) * layout.itemsize
    # The mark stands where a forward move would, which is never as fast as -128.
    mark = data[_HEADER_SIZE :: layout.itemsize].find(_END)
    end = len(data) if mark < 0 else _HEADER_SIZE + mark * layout.itemsize
    tics, rest = divmod(end - _HEADER_SIZE, tic_size)
    if tics < 2:  # The engine exports no position for the last.
        raise InputError(f"{path} ends before any frame is whole; copy it again")
    is_cut = mark < 0 or rest > 0
    return Demo(
        path=path,
        episode=max(data[2], 1),
        map=max(data[3], 1),
        slots=slots,
        inputs=np.frombuffer(data, layout, tics * len(slots), _HEADER_SIZE).reshape(tics, -1),
        is_cut=is_cut,
        # A footer may hold settings that the engine needs.
        playable=data[: end - rest] + _END if is_cut else data,
    )


def _input_layout(data: bytes, path: Path) -> np.dtype[Any]:
    if data[0] in _INPUTS:
        return _INPUTS[data[0]]
    maker = "ZDoom" if data.startswith(_ZDOOM_MARK) else _OTHER_VERSIONS.get(data[0])
    what = f"looks like a demo of {maker}" if maker else "is not a Doom demo that is known"
    raise InputError(
        f"{path} {what} (its first byte is {data[0]}); only demos of Doom 1.4 to 1.91 are read, "
        "such as source ports record with -complevel 2"
    )


def _slots(data: bytes, path: Path) -> tuple[int, ...]:
    """Return the players in the game, if the header makes sense."""
    _, skill, _, map_number, mode, _, _, _, viewpoint, *in_game = data[:_HEADER_SIZE]
    for name, value, greatest in (
        ("skill", skill, _HARDEST_SKILL),
        ("map", map_number, _LAST_MAP),
        ("deathmatch mode", mode, _LAST_MODE),
        ("viewpoint", viewpoint, len(in_game) - 1),
        ("a player's flag", max(in_game), 1),
    ):
        if value > greatest:
            raise InputError(f"{path} has a damaged header: {name} is {value}; copy it again")
    if not any(in_game):
        raise InputError(f"{path} has a damaged header: it names no player; copy it again")
    return tuple(slot for slot, flag in enumerate(in_game) if flag)
