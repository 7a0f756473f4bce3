"""The inputs of a demo, and the files that its footer names."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.errors import InputError
from playprint.formats.doom.header import DSDA_MARK, Header, parse_header

_END = b"\x80"
# Of dsda-doom's further actions, saving, loading and looking up or down make an input longer.
_LONGER_ACTIONS = 0x02 | 0x04 | 0x20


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
    iwad: str | None
    """The game's file, if the footer names it."""
    pwads: tuple[str, ...]
    """The further files that the footer names, such as a level's."""

    @property
    def turns(self) -> NDArray[np.int64]:
        """By tic and player, where 2^32 is a full turn to the left."""
        turns: NDArray[np.int64] = self.inputs["turn"].astype(np.int64)
        return turns << (32 - 8 * self.inputs["turn"].itemsize)


def parse_demo(data: bytes, path: Path) -> Demo:
    """Read a demo up to its end mark or its last whole tic."""
    header = parse_header(data, path)
    layout, start, players = _input_layout(header), header.size, len(header.slots)
    # The mark stands where a forward move would, which is never as fast as -128.
    mark = data[start :: layout.itemsize].find(_END)
    end = len(data) if mark < 0 else start + mark * layout.itemsize
    tics, rest = divmod(end - start, players * layout.itemsize)
    if tics < 2:  # The engine exports no position for the last.
        raise InputError(f"{path} ends before any frame is whole; copy it again")
    inputs = np.frombuffer(data, layout, tics * players, start).reshape(tics, -1)
    if header.is_extended and (longer := (inputs["actions"] & _LONGER_ACTIONS).any(axis=1)).any():
        raise InputError(
            f"{path} saves, loads or aims up or down at tic {longer.argmax() + 1:,}, "
            "which is not read; record without -dsdademo"
        )
    is_cut = mark < 0 or rest > 0
    footer = data[end:]
    return Demo(
        path=path,
        episode=header.episode,
        map=header.map,
        slots=header.slots,
        inputs=inputs,
        is_cut=is_cut,
        # A footer may hold settings that the engine needs.
        playable=_ended(data[: end - rest], header, tics) if is_cut else data,
        iwad=next(iter(_named_files(footer, b"-iwad")), None),
        pwads=_named_files(footer, b"-file"),
    )


def _input_layout(header: Header) -> np.dtype[Any]:
    turn = "<i2" if header.has_long_tics else "i1"
    fields = [("forward", "i1"), ("side", "i1"), ("turn", turn), ("buttons", "u1")]
    return np.dtype([*fields, ("actions", "u1")] if header.is_extended else fields)


def _ended(data: bytes, header: Header, tics: int) -> bytes:
    if not header.is_extended:
        return data + _END
    # The engine looks for the end mark where its header says.
    at = len(DSDA_MARK) + 1
    sizes = struct.pack(">2I", len(data), tics)
    return data[:at] + sizes + data[at + len(sizes) :] + _END


def _named_files(footer: bytes, option: bytes) -> tuple[str, ...]:
    """Ports write their command line there: `-iwad "doom2.wad" -file "a.wad" "b.wad"`."""
    found = re.search(option + rb'((?: +"[^"\0\n]+")+)', footer)
    names = found[1].decode(errors="replace").split('"')[1::2] if found else []
    return tuple(PureWindowsPath(name).name for name in names)
