"""The bytes of a binary replay, within a limit of size."""

import gzip
import zlib
from contextlib import suppress
from pathlib import Path

from playprint.errors import InputError

# Some 40 hours of a Quake II duel, or the positions of four Doom players over 7 hours.
LARGEST_REPLAY = 128 * 2**20
_CHUNK = 2**20


def read_replay_bytes(path: Path) -> bytes:
    """Read a file, unzipped if its name ends in `.gz`. Of a cut `.gz`, read what is there."""
    data = bytearray()
    zipped = path.suffix.lower() == ".gz"
    try:
        with gzip.open(path) if zipped else path.open("rb") as file, suppress(EOFError):
            while len(data) <= LARGEST_REPLAY and (chunk := file.read1(_CHUNK)):
                data += chunk
    except (OSError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}") from error
    if not data:
        raise InputError(f"{path} is empty")
    if len(data) > LARGEST_REPLAY:
        raise InputError(f"{path} is larger than the limit of {LARGEST_REPLAY >> 20} MiB a replay")
    return bytes(data)
