"""The MPQ archive that a replay is, and the nested values in its members.

sc2reader opens the archive and decodes the values. Its `load_replay` is not used: that also reads
the lobby, whose layout changes with the game's patches, and unpacks members without a limit.
"""

import bz2
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn

from playprint.errors import InputError, PlayprintError
from playprint.extras import import_extra
from playprint.formats.replays import read_replay_bytes

# A game of seven minutes takes about 70 kB, and so do its tracker events when unpacked.
LARGEST_PART = 16 * 2**20

_MAGIC = b"MPQ\x1b"
_SIGNATURE = b"StarCraft II replay"
_COMPRESSED, _SINGLE_UNIT = 0x200, 0x1000000  # flags of a member
_ZLIB, _BZIP2 = 2, 16  # the first byte of a compressed sector
# Decoding a number takes time quadratic in its length. No number, and no name, is this long.
_ENDLESS_NUMBER = re.compile(rb"[\x80-\xff]{1024}")


class Archive:
    """One replay, opened. Whatever is wrong with its bytes is raised as an `InputError`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = read_replay_bytes(path)
        if not self._data.startswith(_MAGIC) or _SIGNATURE not in self._data[:64]:
            raise InputError(f"{path} does not begin as a StarCraft II replay does")
        self._check_size(len(self._data))
        self._sc2reader = import_extra("sc2")
        with self.reading("index"):
            # The index comes last, so nothing can be saved from a cut file.
            self._mpq = self._sc2reader.resources.mpyq.MPQArchive(BytesIO(self._data), False)

    @contextmanager
    def reading(self, part: str) -> Iterator[None]:
        """Refuse the file if this fails: on bad bytes, sc2reader raises errors of any class."""
        try:
            yield
        except PlayprintError:
            raise
        except Exception as error:
            raise InputError(
                f"{self._path} is cut short or damaged: its {part} cannot be read; copy it again"
            ) from error

    def version(self) -> tuple[int, int, int]:
        """The release of the game that wrote the replay, such as (4, 10, 2)."""
        with self.reading("header"):
            numbers = next(self._decoded(self._mpq.header["user_data_header"]["content"]))[1]
            return int(numbers[1]), int(numbers[2]), int(numbers[3])

    def holds(self, name: str) -> bool:
        return self._mpq.get_hash_table_entry(name) is not None

    def values(self, name: str) -> Iterator[Any]:
        """The values in a member, with structures as dicts by field number. Use in `reading`."""
        block = self._mpq.block_table[self._mpq.get_hash_table_entry(name).block_table_index]
        self._check_size(block.size)
        start = self._mpq.header["offset"] + block.offset
        stored = self._data[start : start + block.archived_size]
        if block.flags & _COMPRESSED and not block.flags & _SINGLE_UNIT:
            sector_size = 512 << self._mpq.header["sector_size_shift"]
            return self._decoded(_unpack_sectors(stored, block.size, sector_size))
        return self._decoded(_unpack(stored, block.size))

    def _decoded(self, data: bytes) -> Iterator[Any]:
        if _ENDLESS_NUMBER.search(data):
            raise ValueError("a number has no end")
        decoder = self._sc2reader.decoders.BitPackedDecoder(data)
        decoder.read_bits = _refuse_bits
        while not decoder.done():
            yield decoder.read_struct()

    def _check_size(self, size: int) -> None:
        if size > LARGEST_PART:
            raise InputError(
                f"{self._path} is damaged, or larger than the limit of {LARGEST_PART >> 20} MiB "
                "for a StarCraft II replay and for each of its parts, unpacked"
            )


def _refuse_bits(count: int) -> NoReturn:
    # The members that we read hold no bit array, and a false one can ask for gigabytes.
    raise ValueError(f"an array of {count} bits")


def _unpack_sectors(stored: bytes, size: int, sector_size: int) -> bytes:
    starts = range(0, size, sector_size)
    bounds = struct.unpack_from(f"<{len(starts) + 1}I", stored)
    return b"".join(
        _unpack(stored[first:last], min(sector_size, size - start))
        for start, (first, last) in zip(starts, pairwise(bounds), strict=True)
    )


def _unpack(stored: bytes, size: int) -> bytes:
    if len(stored) == size:  # compression would have gained nothing
        return stored
    if stored[0] not in (_ZLIB, _BZIP2):
        raise ValueError(f"compression method {stored[0]}")
    stream = zlib.decompressobj() if stored[0] == _ZLIB else bz2.BZ2Decompressor()
    data = stream.decompress(stored[1:], size + 1)
    if len(data) != size or not stream.eof:
        raise ValueError("a member has another size than the index says")
    return data
