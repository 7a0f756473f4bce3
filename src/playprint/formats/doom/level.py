"""A level's things and lines. Damage is refused, as it would hang or crash the engine."""

import re
import struct
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playprint.errors import InputError

DEATHMATCH_START, PLAYER_START = 11, 1
_ENTRY, _DIRECTORY = struct.Struct("<II8s"), struct.Struct("<4xII")
_NEEDED = ("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS")
_PARTS = (*_NEEDED, "SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP", "BEHAVIOR", "TEXTMAP")
_NO_SIDE = 0xFFFF


class Lines(NamedTuple):
    """A level's lines, as it begins.

    Attributes:
        ends: The two ends of each line, as x + iy.
        sectors: The sector on each side of it. A wall has only one, and -1 for the other.
        heights: The floor and the ceiling of each sector.
    """

    ends: NDArray[np.complex128]
    sectors: NDArray[np.int64]
    heights: NDArray[np.float64]


def things_in(wad: Path, level: str) -> set[int]:
    """The kinds of things in a level of a file that `read_wad` has passed. Damage is refused."""
    lumps = _lumps(wad.read_bytes(), level)
    if "TEXTMAP" in lumps:
        return set(map(int, re.findall(rb"(?i)\btype\s*=\s*(\d{1,9})\s*;", lumps["TEXTMAP"])))
    _checked_lines(lumps, wad, level)
    # Hexen's format, which has scripts, has longer things and lines than Doom's.
    words, kind_at = (10, 5) if "BEHAVIOR" in lumps else (5, 3)
    return set(_records(lumps["THINGS"], words)[:, kind_at].tolist())


def lines_in(wad: Path, level: str) -> Lines | None:
    """None for a level in the text format UDMF. Damage is refused."""
    lumps = _lumps(wad.read_bytes(), level)
    return None if "TEXTMAP" in lumps else _checked_lines(lumps, wad, level)


def _checked_lines(lumps: dict[str, bytes], wad: Path, level: str) -> Lines:
    if missing := [name for name in _NEEDED if not lumps.get(name)]:
        raise InputError(f"{wad} is damaged: {level} has no {', '.join(missing)}")
    lines = _records(lumps["LINEDEFS"], 8 if "BEHAVIOR" in lumps else 7)
    sides, sectors = _records(lumps["SIDEDEFS"], 15), _records(lumps["SECTORS"], 13)
    corners, ends, faces = _records(lumps["VERTEXES"], 2), lines[:, :2], lines[:, -2:]
    is_side = faces != _NO_SIDE
    if not (
        (ends < len(corners)).all()
        and (corners[ends[:, 0]] != corners[ends[:, 1]]).any()
        and (faces[:, 0] < len(sides)).all()
        and (faces[is_side] < len(sides)).all()
        and (sides[faces[is_side], -1] < len(sectors)).all()
    ):
        raise InputError(f"{wad} is damaged: the walls of {level} do not fit together")
    beside = np.where(is_side, sides[faces * is_side, -1].astype(np.int64), -1)
    places = corners.view("<i2") @ np.array([1, 1j])
    return Lines(places[ends], beside, sectors.view("<i2")[:, :2].astype(np.float64))


def _records(lump: bytes, words: int) -> NDArray[np.uint16]:
    count = len(lump) // (2 * words)
    return np.frombuffer(lump, "<u2", count * words).reshape(count, words)


def _lumps(data: bytes, level: str) -> dict[str, bytes]:
    """The parts that follow the level's name, where it last occurs. One cut short is empty."""
    count, first = _DIRECTORY.unpack_from(data)
    entries = [
        (name.split(b"\0")[0].decode("latin-1").upper(), start, start + size)
        for start, size, name in _ENTRY.iter_unpack(data[first : first + count * _ENTRY.size])
    ]
    marker = max(at for at, entry in enumerate(entries) if entry[0] == level)
    parts = takewhile(lambda entry: entry[0] in _PARTS, entries[marker + 1 :])
    return {name: data[start:end] if end <= len(data) else b"" for name, start, end in parts}
