"""Small replays, written field by field, and the checks that damaged ones go through."""

import random
import struct
import warnings

import polars as pl

from playprint.errors import InputError, PlayprintWarning
from playprint.formats import read_recordings

END = struct.pack("<i", -1)


def blocks(*contents):
    return b"".join(struct.pack("<i", len(content)) + content for content in contents)


def setting(index, text):
    return struct.pack("<Bh", 13, index) + text + b"\0"


def level(name=b"q2dm1", *, protocol=34, recorder=1, player=b"ann", weapon=b"v_rail"):
    return (
        struct.pack("<BiiB", 12, protocol, 7, recorder)
        + b"mod\0\x02\0A title\0"
        + setting(33, b"maps/" + name + b".bsp")
        + setting(34, b"models/weapons/" + weapon + b"/tris.md2")
        + setting(1312, b"bob\\male/grunt")
        + setting(1314, player + b"\\female/athena")
    )


def frame(number, base=-1, *, move=None, x=None, view=None, gun=None, stats=(), entities=b""):
    flags, fields = 0, b""
    origin = None if x is None else (int(x * 8), 8, -4)
    for bit, layout, values in [(0, "B", move), (1, "3h", origin), (8, "3h", view), (12, "B", gun)]:
        if values is not None:
            flags |= 1 << bit
            fields += struct.pack(f"<{layout}", *([values] if layout == "B" else values))
    stats = sorted(dict(stats).items())
    return (
        struct.pack("<BiiBBBBH", 20, number, base, 0, 1, 2, 17, flags)
        + fields
        + struct.pack(f"<I{len(stats)}h", sum(1 << n for n, _ in stats), *(v for _, v in stats))
        + b"\x12"
        + entities
        + b"\0\0"
    )


def lmp(tics, *, version=109, episode=1, number=6, slots=None):
    """Each tic is a list of (forward, side, turn, buttons), one for each player."""
    flags = [slot in (slots or range(len(tics[0]))) for slot in range(4)]
    layout = "<bbhB" if version == 111 else "<bbbB"
    inputs = b"".join(struct.pack(layout, *each) for tic in tics for each in tic)
    return bytes([version, 2, episode, number, 0, 0, 0, 1, 0, *flags]) + inputs + b"\x80"


def gst(tics, *, count=None, episode=1, edit=lambda tic, player: {}):
    """The positions of players who turn as the inputs say, and move one unit a tic."""
    angles = [0] * len(tics[0])
    data = struct.pack("<ii", 2, count or len(angles))
    for tic, inputs in enumerate(tics[:-1]):
        for player, (_, _, turn, _) in enumerate(inputs):
            angles[player] = (angles[player] + (turn << 24)) % 2**32
            record = {"x": tic << 16, "y": player << 16, "z": -(1 << 15), "angle": angles[player]}
            record |= {"sprite": 28, "frame": 0, "map": 6, "episode": episode, "tic": tic + 1}
            data += struct.pack("<3iI5i", *(record | edit(tic, player)).values())
    return data


def damaged(data, count, seed=0):
    """Yield copies with bytes overwritten, put in, taken out or cut off."""
    draw = random.Random(seed)
    extremes = [b"\0" * 4, b"\xff" * 4, b"\xff\xff\xff\x7f", b"\0\0\0\x80", b"\x80"]
    for _ in range(count):
        copy = data
        for _ in range(draw.randint(1, 3)):
            at = draw.randint(0, draw.choice([min(len(copy), 16), len(copy), len(copy)]))
            piece = draw.choice([draw.randbytes(1), draw.randbytes(3), draw.choice(extremes), b""])
            lost = draw.choice([len(piece)] * 8 + [0, 2, len(copy)])
            copy = copy[:at] + piece + copy[at + lost :]
        yield copy


def is_read_soundly(path):
    """Say whether the file is read. Either its tracks are sound, or the refusal names it."""
    refusal = None
    with warnings.catch_warnings(action="ignore", category=PlayprintWarning):
        try:
            tracks = read_recordings(path)
        except InputError as error:
            refusal = str(error)
    if refusal:
        assert str(path.with_suffix("")) in refusal
        return False
    assert tracks.height
    assert not any(tracks.null_count().row(0))
    assert tracks.select((pl.col("t").diff().over("player") > 0).all()).item()
    return True
