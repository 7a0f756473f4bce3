"""The header of a demo, as Doom and the ports of Boom's family write it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from playprint.errors import InputError

_HARDEST_SKILL = 4
_LAST_MODE = 3
_LAST_MAP = 99
_PLAYERS = 4

# A demo's first byte is its version.
_DOOM = (*range(104, 110), 111)
_BOOM_200 = 200
_LXDOOM_OR_MBF = 203
_MBF21 = 221
_BOOM_FAMILY = (*range(_BOOM_200, 204), *range(210, 215), _MBF21)
_LONG_TICS = (111, 214, _MBF21)
_OTHER_VERSIONS = {
    # These begin with the skill, as they have no version.
    **dict.fromkeys(range(_HARDEST_SKILL + 1), "Doom 1.2 or earlier, Heretic or Hexen"),
    101: "Strife",
    110: "TASDoom",
    255: "Eternity, or of a later dsda-doom",
}
_ZDOOM_MARK = b"FORM"

_BOOM_SIGNATURE_SIZE = 6
_BOOM_OPTIONS_SIZE = 64
_BOOM_200_OPTIONS_SIZE = 256
_MBF21_OPTIONS_SIZE = 20  # then a count, and that many compatibility flags
_BOOM_SLOTS = 32  # room for more players than any port has

# Two ports put a header of their own before the usual one.
_UMAPINFO_MARK = b"\xffPR+UM\0"
_UMAPINFO_SIZE = 27
DSDA_MARK = b"\xff\x1dDSDA\xe6"
# By dsda-doom's version byte: the end mark's place, the tics, from 2 on flags, from 3 on one more.
_DSDA_SIZES = {b"\1": 8, b"\2": 9, b"\3": 10}
_DSDA_FLAGS_AT = 8
_FROM_KEY_FRAME = 1


@dataclass(frozen=True, kw_only=True)
class Header:
    size: int
    episode: int
    map: int
    slots: tuple[int, ...]
    has_long_tics: bool
    """Whether a turn takes two bytes, and so is 256 times as fine."""
    is_extended: bool
    """Whether each input ends with dsda-doom's byte of further actions."""


class _Cursor:
    def __init__(self, data: bytes, path: Path) -> None:
        self.data, self.path, self.at = data, path, 0

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise InputError(f"{self.path} ends within its header; copy it again")
        return self.data[self.at - size : self.at]


def parse_header(data: bytes, path: Path) -> Header:
    """Read the header, if its version is known and its values make sense."""
    cursor = _Cursor(data, path)
    is_extended = _skip_dsda_header(cursor)
    if data.startswith(_UMAPINFO_MARK):
        cursor.take(_UMAPINFO_SIZE)
    (version,) = cursor.take(1)
    if version in _DOOM:
        skill, episode, number, mode, _, _, _, viewpoint, *in_game = cursor.take(8 + _PLAYERS)
    elif version in _BOOM_FAMILY:
        skill, episode, number, mode, viewpoint, *in_game = _boom_fields(cursor, version)
    else:
        _refuse_version(version, data, path)
    for name, value, greatest in (
        ("skill", skill, _HARDEST_SKILL),
        ("map", number, _LAST_MAP),
        ("deathmatch mode", mode, _LAST_MODE),
        ("viewpoint", viewpoint, _PLAYERS - 1),
        ("a player's flag", max(in_game), 1),
    ):
        if value > greatest:
            raise InputError(f"{path} has a damaged header: {name} is {value}; copy it again")
    if not any(in_game):
        raise InputError(f"{path} has a damaged header: it names no player; copy it again")
    return Header(
        size=cursor.at,
        episode=max(episode, 1),
        map=max(number, 1),
        slots=tuple(slot for slot, flag in enumerate(in_game) if flag),
        has_long_tics=version in _LONG_TICS,
        is_extended=is_extended,
    )


def _skip_dsda_header(cursor: _Cursor) -> bool:
    size = _DSDA_SIZES.get(cursor.data[len(DSDA_MARK) : len(DSDA_MARK) + 1])
    if not cursor.data.startswith(DSDA_MARK) or size is None:
        return False
    cursor.take(len(DSDA_MARK) + 1)
    fields = cursor.take(size)
    if size > _DSDA_FLAGS_AT and fields[_DSDA_FLAGS_AT] & _FROM_KEY_FRAME:
        raise InputError(
            f"{cursor.path} begins at a saved state, which is not read; "
            "record from the start of a level"
        )
    return True


def _boom_fields(cursor: _Cursor, version: int) -> bytes:
    """Return the skill, episode, map, deathmatch mode, viewpoint and the players' flags."""
    signature = cursor.take(_BOOM_SIGNATURE_SIZE)
    is_lxdoom = version == _LXDOOM_OR_MBF and signature[1:2] == b"B"
    if version != _MBF21 and not is_lxdoom:
        cursor.take(1)  # a compatibility flag
    game = cursor.take(5)
    if version == _MBF21:
        cursor.take(_MBF21_OPTIONS_SIZE)
        cursor.take(cursor.take(1)[0])
    else:
        cursor.take(_BOOM_200_OPTIONS_SIZE if version == _BOOM_200 else _BOOM_OPTIONS_SIZE)
    return game + cursor.take(_BOOM_SLOTS)[:_PLAYERS]


def _refuse_version(version: int, data: bytes, path: Path) -> NoReturn:
    maker = "ZDoom" if data.startswith(_ZDOOM_MARK) else _OTHER_VERSIONS.get(version)
    what = f"looks like a demo of {maker}" if maker else "is not a Doom demo that is known"
    raise InputError(
        f"{path} {what} (its version byte is {version}); only demos of Doom 1.4 to 1.91, Boom, "
        "MBF, PrBoom and MBF21 are read, such as dsda-doom records"
    )
