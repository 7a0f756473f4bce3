"""Small StarCraft II replays, written value by value."""

import bz2
import struct
import zlib
from itertools import accumulate

from mpyq import MPQArchive

MASK = 2**32 - 1
SECTOR = 512


def number(value):
    rest, data = abs(value) << 1 | (value < 0), b""
    while rest > 127:
        rest, data = rest >> 7, data + bytes([rest & 127 | 128])
    return data + bytes([rest])


def encoded(value):
    match value:
        case None:
            return b"\x04\0"
        case int():
            return b"\x09" + number(value)
        case str():
            return b"\x02" + number(len(value.encode())) + value.encode()
        case list():
            return b"\0" + number(len(value)) + b"".join(map(encoded, value))
    fields = (number(key) + encoded(each) for key, each in value.items())
    return b"\x05" + number(len(value)) + b"".join(fields)


def player(name, team, result, *, watches=0):
    return {0: name, 2: "저그", 5: team, 7: watches, 8: result}


def record(loop, side, fields=()):
    return loop, 0, {0: side, 1: dict.fromkeys(range(39), 0) | dict(fields)}


def records(*loops):
    return [record(loop, side) for loop in loops for side in (1, 2)]


def born(loop, unit, name, side=1):
    return loop, 1, {0: unit, 1: 1, 2: name, 3: side, 4: side}


def begun(loop, unit, name, side=1):
    return loop, 6, born(loop, unit, name, side)[2]


def finished(loop, unit):
    return loop, 7, {0: unit, 1: 1}


def changed(loop, unit, name):
    return loop, 4, {0: unit, 1: 1, 2: name}


def died(loop, unit, killer=None):
    return loop, 2, {0: unit, 1: 1, 2: killer}


def upgraded(loop, name, side=1):
    return loop, 5, {0: side, 1: name, 2: 1}


def tracker(events):
    data, last = b"", 0
    for loop, kind, fields in sorted(events, key=lambda event: event[0]):
        data += b"\x03\0" + encoded(loop - last) + encoded(kind) + encoded(fields)
        last = loop
    return data


def replay(events, players=None, *, version=(4, 10, 2), details="replay.details", sectors=False):
    """`events` may also be the member's bytes, or None for a replay without it."""
    if players is None:
        players = [player("ann", 0, 1), player("bob", 1, 2)]
    members = {details: encoded({0: players, 1: "Ring LE"})}
    if events is not None:
        members["replay.tracker.events"] = events if isinstance(events, bytes) else tracker(events)
    header = encoded({0: "StarCraft II replay\x1b11", 1: dict(enumerate((1, *version)))})
    start = struct.pack("<4s3I", b"MPQ\x1b", 112, 128, len(header)) + header
    return start.ljust(128, b"\0") + _archive(members, sectors)


def _archive(members, sectors):
    body = names = blocks = b""
    for index, (name, data) in enumerate(members.items()):
        stored = _in_sectors(data) if sectors else min(data, b"\x10" + bz2.compress(data), key=len)
        names += struct.pack("<2I2HI", _hash(name, "HASH_A"), _hash(name, "HASH_B"), 0, 0, index)
        flags = 0x80000200 if sectors else 0x81000200
        blocks += struct.pack("<4I", 32 + len(body), len(stored), len(data), flags)
        body += stored
    places = (32 + len(body), 32 + len(body + names), len(members), len(members))
    header = struct.pack("<4s2I2H4I", b"MPQ\x1a", 32, 0, 0, 0, *places)
    return header + body + _encrypted(names, "(hash table)") + _encrypted(blocks, "(block table)")


def _in_sectors(data):
    plain = [data[start : start + SECTOR] for start in range(0, len(data), SECTOR)]
    parts = [min(each, b"\x02" + zlib.compress(each), key=len) for each in plain]
    bounds = list(accumulate(map(len, parts), initial=4 * len(parts) + 4))
    return struct.pack(f"<{len(bounds)}I", *bounds) + b"".join(parts)


def _hash(name, purpose):
    return MPQArchive._hash(MPQArchive, name, purpose)


def _encrypted(table, name):
    key, seed, data = _hash(name, "TABLE"), 0xEEEEEEEE, b""
    for (word,) in struct.iter_unpack("<I", table):
        seed = (seed + MPQArchive.encryption_table[0x400 + (key & 255)]) & MASK
        data += struct.pack("<I", word ^ ((key + seed) & MASK))
        key = (((~key << 21) + 0x11111111) | key >> 11) & MASK
        seed = (word + seed * 33 + 3) & MASK
    return data
