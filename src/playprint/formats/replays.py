"""What the replays of all games share: their bytes, their names in a table, and lives."""

import gzip
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import polars as pl

from playprint.errors import InputError
from playprint.formats.skipping import NothingReadError, without_skipped
from playprint.progress import counted
from playprint.tables import RoleOptions
from playprint.tables.parsing.paths import file_stem, name_of_files, reading
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.roles import ReadRequest
from playprint.tables.validation.lossless import join_and_warn

# Some 40 hours of a Quake II duel, or the positions of four Doom players over 7 hours.
LARGEST_REPLAY = 128 * 2**20
_CHUNK = 2**20

NamedReader = Callable[[Path, str, list[str]], pl.DataFrame]
"""Reads one replay, given its name in the table, and adds notes to the list."""
TracksReader = Callable[[Path, list[str]], pl.DataFrame]
"""Reads one replay as tracks whose episodes are named within it, and adds notes to the list."""


def read_replay_bytes(path: Path) -> bytes:
    """Read a file, unzipped if its name ends in `.gz`. Of a cut `.gz`, read what is there."""
    data = bytearray()
    zipped = path.suffix.lower() == ".gz"
    with reading(path), gzip.open(path) if zipped else path.open("rb") as file, suppress(EOFError):
        while len(data) <= LARGEST_REPLAY and (chunk := file.read1(_CHUNK)):
            data += chunk
    if not data:
        raise InputError(f"{path} is empty")
    if len(data) > LARGEST_REPLAY:
        raise InputError(f"{path} is larger than the limit of {LARGEST_REPLAY >> 20} MiB a replay")
    return bytes(data)


def read_replays(paths: list[Path], read: NamedReader, options: RoleOptions) -> pl.DataFrame:
    """Read each replay under its file's stem. The second of two with one stem is `stem#2`.

    A replay that is refused is skipped. A missing engine or extra is no fault of one file, and
    stops the reading.
    """
    request = ReadRequest.of(None, {**options, "time_unit": None})
    names: set[str] = set()

    def attempt(path: Path) -> RawTable | NothingReadError:
        notes: list[str] = []
        if options.get("time_unit") is not None:
            notes.append("a replay has its own clock, in seconds; --time-unit is not applied to it")
        try:
            frame = read(path, _unused_name(path, names), notes)
        except InputError as error:
            return NothingReadError({path: str(error)})
        return RawTable(str(path), frame, path=path, notes=notes)

    raws = list(without_skipped(map(attempt, counted("Reading", paths))))
    return join_and_warn(name_of_files([Path(raw.name) for raw in raws]), raws, request)


def storable_stem(path: Path) -> str:
    """The file's stem, without any bytes that are not text, which a table cannot store."""
    return file_stem(path).encode(errors="replace").decode()


def _unused_name(path: Path, names: set[str]) -> str:
    name = stem = storable_stem(path)
    uses = 1
    while name in names:
        uses += 1
        name = f"{stem}#{uses}"
    names.add(name)
    return name


def read_replay_tracks(paths: list[Path], read: TracksReader, options: RoleOptions) -> pl.DataFrame:
    """Read each replay as a game of its file's name, which also keeps its episodes apart."""

    def read_named(path: Path, name: str, notes: list[str]) -> pl.DataFrame:
        episode = pl.lit(f"{name}/") + pl.col("episode")
        return read(path, notes).with_columns(episode=episode, game=pl.lit(name))

    return read_replays(paths, read_named, options)


def life_numbers(*, alive: pl.Expr, gone: pl.Expr, level: pl.Expr) -> pl.Expr:
    """Number one player's lives from 0, as text.

    A life begins with each level, and where a player who has played and is `gone` (dead, or
    watching) is `alive` again. A frame that is neither, as in a pause, ends nothing.

    >>> frames = pl.DataFrame({"state": list("gaapaggaga"), "level": [0] * 9 + [1]})
    >>> state = pl.col("state")
    >>> lives = life_numbers(alive=state == "a", gone=state == "g", level=pl.col("level"))
    >>> "".join(frames.select(lives).to_series())
    '0000000112'
    """
    was_gone = pl.when(alive | gone).then(gone).forward_fill().shift()
    respawns = (alive & was_gone & (alive.cum_sum() > 1)).over(level)
    begins = respawns.fill_null(False) | (level != level.shift()).fill_null(False)
    return begins.cum_sum().cast(pl.String)
