"""Which reader takes which file. A new format is one reader, and one line in `READERS`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, Unpack

import polars as pl

from playprint.errors import InputError, warn
from playprint.files import StrPath
from playprint.formats.doom.tracks import read_doom
from playprint.formats.quake2.tracks import read_quake2, refuse_multiview
from playprint.formats.skipping import NothingReadError, without_skipped
from playprint.formats.starcraft2.matches import read_starcraft2
from playprint.formats.wubble_world import read_wubble_world
from playprint.messages import listing
from playprint.names import matches_fluent
from playprint.tables import TABLE_SUFFIXES, RoleOptions, Roles, read_frame
from playprint.tables.parsing.paths import list_files, suffix_of


class Reader(Protocol):
    """Turns the files of one format into one frame."""

    def __call__(self, paths: list[Path], /, **options: Unpack[RoleOptions]) -> pl.DataFrame: ...


READERS: dict[str, Reader] = {
    **dict.fromkeys(TABLE_SUFFIXES, read_frame),
    ".dm2": read_quake2,
    ".lisp": read_wubble_world,
    ".lmp": read_doom,
    ".mvd2": refuse_multiview,
    ".sc2replay": read_starcraft2,
}
"""By extension, in lower case."""


def read_recordings(
    paths: StrPath | Sequence[StrPath],
    *,
    level: StrPath | None = None,
    iwad: StrPath | None = None,
    **options: Unpack[RoleOptions],
) -> pl.DataFrame:
    """Read tables and replays into one frame, with no row left out.

    A replay that cannot be read is skipped, with a warning that names it and the cause.

    Args:
        paths: Files or folders. The extension tells the format: any table's, Quake II (.dm2), Doom
            (.lmp), StarCraft II (.SC2Replay) or Wubble World (.lisp).
        level: The WAD file in which dsda-doom plays Doom demos, for their positions. Without it,
            they come from the .gst file beside each demo, or else from playing it in `iwad`.
        iwad: The WAD file of the game to play them in; by default freedoom2.wad.
        **options: Roles, such as `columns` and `time_unit`. `playprint.tables.RoleOptions`
            explains each.

    Returns:
        The rows under our column names, not yet checked as any kind of table.

    Raises:
        InputError: A file is missing or of an unknown format, a table is damaged, no file can be
            read, or an option is wrong.
        MissingPartError: A replay needs dsda-doom, a game's WAD file or the extra `sc2`.

    Example:
        >>> _ = Path("runs.csv").write_text("user,t\\n007,500\\n")
        >>> read_recordings("runs.csv", columns={"player": "user"}, time_unit="ms").rows()
        [('007', 0.5)]
    """
    batches: dict[Reader, list[Path]] = {}
    roles = Roles().updated(**options)
    for path in list_files(paths, list(READERS), roles.format):
        batches.setdefault(READERS[suffix_of(path, roles.format, list(READERS))], []).append(path)
    if read_doom not in batches and (level, iwad) != (None, None):
        raise InputError("--level and --iwad are for Doom demos, but no file ends in .lmp")
    play_doom = partial(read_doom, level=level, iwad=iwad)

    def attempt(read: Reader) -> pl.DataFrame | NothingReadError:
        try:
            return (play_doom if read is read_doom else read)(batches[read], **options)
        except NothingReadError as error:
            return error

    frame = pl.concat(without_skipped(map(attempt, batches)), how="diagonal_relaxed")
    return _with_hidden(frame, roles.hidden)


def _with_hidden(frame: pl.DataFrame, patterns: Sequence[str]) -> pl.DataFrame:
    """Keep `--hidden` in the table itself, as the column `hidden` of intervals."""
    if not patterns:
        return frame
    if "fluent" not in frame.columns or "hidden" in frame.columns:
        raise InputError(
            "--hidden can be kept only in intervals that have no column hidden yet; give it to fit"
        )
    fluents = frame["fluent"].drop_nulls().unique().sort()
    for pattern in patterns:
        if not any(matches_fluent(fluent, [pattern]) for fluent in fluents):
            warn(f'no fluent matches --hidden "{pattern}" in {listing(fluents)}')
    hidden = fluents.filter([matches_fluent(fluent, patterns) for fluent in fluents])
    return frame.with_columns(hidden=pl.col("fluent").is_in(hidden.implode()))
