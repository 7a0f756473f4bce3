"""Which maps a WAD file holds."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

from playprint.errors import InputError
from playprint.tables.parsing.paths import reading

_HEADER, _ENTRY = struct.Struct("<4sII"), struct.Struct("<8x8s")
_KINDS = (b"IWAD", b"PWAD")
# Freedoom has fewer than 4,000 lumps.
_MOST_LUMPS = 2**20
_MAP_NAME = re.compile(rb"(MAP\d\d|E\dM\d\d?)(?:\0|\Z)")


@dataclass(frozen=True)
class Wad:
    path: Path
    maps: frozenset[str]

    @property
    def has_episodes(self) -> bool:
        """Whether its maps are named as in the first Doom, such as E1M1."""
        return any(name.startswith("E") for name in self.maps)


def read_wad(path: Path) -> Wad:
    """Read the file's directory, and nothing else."""
    with reading(path), path.open("rb") as file:
        kind, lumps, start = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
        if kind not in _KINDS:
            raise InputError(f"{path} is not a WAD file")
        file.seek(start)
        directory = file.read(min(lumps, _MOST_LUMPS) * _ENTRY.size)
    if len(directory) < lumps * _ENTRY.size:
        raise InputError(f"{path} is cut short or damaged; copy it again")
    names = (_MAP_NAME.match(name.upper()) for (name,) in _ENTRY.iter_unpack(directory))
    return Wad(path, frozenset(name[1].decode() for name in names if name))


def map_name(episode: int, number: int, *, has_episodes: bool) -> str:
    """Name a map as a WAD does.

    >>> map_name(1, 6, has_episodes=False), map_name(1, 6, has_episodes=True)
    ('MAP06', 'E1M6')
    """
    return f"E{episode}M{number}" if has_episodes else f"MAP{number:02}"
