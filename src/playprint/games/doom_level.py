"""Whether a WAD file's level is fit to play. On one that is not, the engine hangs or crashes."""

import re
import struct
from itertools import takewhile
from pathlib import Path

import numpy as np

from playprint.errors import InputError

DEATHMATCH_START, PLAYER_START = 11, 1
_ENTRY, _DIRECTORY = struct.Struct("<II8s"), struct.Struct("<4xII")
_NEEDED = ("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS")
_PARTS = (*_NEEDED, "SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP", "BEHAVIOR", "TEXTMAP")
_NO_SIDE = 0xFFFF


def things_in(wad: Path, level: str) -> set[int]:
    """The kinds of things in a level of a file that `read_wad` has passed. Damage is refused."""
    lumps = _lumps(wad.read_bytes(), level)
    if "TEXTMAP" in lumps:
        return set(map(int, re.findall(rb"(?i)\btype\s*=\s*(\d{1,9})\s*;", lumps["TEXTMAP"])))
    if missing := [name for name in _NEEDED if not lumps.get(name)]:
        raise InputError(f"{wad} is damaged: {level} has no {', '.join(missing)}")

    def records(name: str, words: int) -> np.ndarray:
        count = len(lumps[name]) // (2 * words)
        return np.frombuffer(lumps[name], "<u2", count * words).reshape(count, words)

    # Hexen's format, which has scripts, has longer things and lines than Doom's.
    thing_words, kind_at, line_words = (10, 5, 8) if "BEHAVIOR" in lumps else (5, 3, 7)
    lines, sides = records("LINEDEFS", line_words), records("SIDEDEFS", 15)
    corners, ends, faces = records("VERTEXES", 2), lines[:, :2], lines[:, -2:]
    if not (
        (ends < len(corners)).all()
        and (corners[ends[:, 0]] != corners[ends[:, 1]]).any()
        and (faces[:, 0] < len(sides)).all()
        and (faces[faces != _NO_SIDE] < len(sides)).all()
        and (sides[faces[faces != _NO_SIDE], -1] < len(records("SECTORS", 13))).all()
    ):
        raise InputError(f"{wad} is damaged: the walls of {level} do not fit together")
    return set(records("THINGS", thing_words)[:, kind_at].tolist())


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
