"""Ids that come from a file's path: `@file`, `@folder`, and `@folder2` for the folder above."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl

from playprint.errors import InputError
from playprint.tables.parsing.paths import file_stem
from playprint.tables.parsing.raw_table import RawTable
from playprint.tables.table import first_key
from playprint.tables.validation.collisions import file_of_rows

FROM_PATH = re.compile(r"@file|@folder([1-9][0-9]?)?")


def _folders(path: Path) -> list[Path]:
    """The folders that hold a file, from its own upwards."""
    folder = path.absolute().parent.resolve()
    return [folder, *folder.parents]


def _level(part: str) -> int:
    return int(part.partition("@folder")[2] or 1)


def path_id(path: Path, part: str) -> str:
    """The name of the file, or of one of its folders."""
    if part == "@file":
        return file_stem(path)
    if _level(part) > len(folders := _folders(path)):
        raise InputError(f"{path} is not that many folders deep; give a lower number than {part}")
    return folders[_level(part) - 1].name


def joined_folders(
    frame: pl.DataFrame, raws: Sequence[RawTable], keys: Sequence[str], parts: Mapping[str, str]
) -> Iterator[str]:
    """Point out files of different folders that got one id. `parts` say where each id is from."""
    paths = [raw.path for raw in raws if raw.path]
    for at, key in enumerate(keys):
        if len(paths) < 2 or not FROM_PATH.fullmatch(part := parts.get(key, "")):
            continue
        # One player's files may well have the same name on different days.
        owners = keys if part == "@file" else keys[: at + 1]
        folders = pl.Series([os.fsencode(_folders(path)[_level(part) - 1]) for path in paths])
        files = frame.select(*owners, file_of_rows(frame, raws)).unique(maintain_order=True)
        files = files.with_columns(folder=folders.gather(files["file"]))
        files = files.unique([*owners, "folder"], keep="first", maintain_order=True)
        if len(joined := files.filter(pl.len().over(owners) > 1).sort(*owners, "file")):
            one, other = (paths[file] for file in joined["file"][:2])
            pairs = enumerate(zip(_folders(one), _folders(other), strict=False), 1)
            differing = (n for n, (a, b) in pairs if n >= _level(part) and a.name != b.name)
            level = next(differing, _level(part) + 1)
            yield (
                f"{one} and {other} are in different folders, but were joined as "
                f"{first_key(joined, owners)}; to keep them apart, take an id from a higher "
                f"folder, as with --column {keys[0]}=@folder{level}"
            )
            return
