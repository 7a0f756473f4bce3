"""Output files and folders that appear whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from playprint.errors import InputError

StrPath = str | os.PathLike[str]
# What a file manager leaves in a folder that it has shown.
_LITTER = (".DS_Store", "Thumbs.db")

Kind = Literal["model", "pack", "report", "table"]
_SIGNATURES: dict[bytes, Kind] = {
    b'{"__metadata__":{"playprint"': "model",
    b"pprpack\0": "pack",
    b"<!doctype html": "report",
}
_SIGNATURE_BYTES = 64  # of a file's start, in which those are looked for
_SUFFIXES: dict[str, Kind] = {
    ".playprint": "model",
    ".pack": "pack",
    ".html": "report",
    ".htm": "report",
}


def kind_of(path: Path) -> Kind | None:
    """Whether a file is a model, a pack or a report, by its first bytes or else its extension."""
    start = b""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES).lower()
    found = (kind for signature, kind in _SIGNATURES.items() if signature in start)
    return next(found, _SUFFIXES.get(path.suffix.lower()))


def check_target(target: Path, kind: Kind) -> None:
    """Refuse to write in the place of a folder, or of a file of another kind.

    A table's extension has been checked already, so any file there is taken for a table.
    """
    if target.is_dir():
        raise InputError(f"{target} is a folder; name a file to write")
    if target.is_file() and target.stat().st_size:
        found = kind_of(target) or ("table" if kind == "table" else None)
        if found != kind:
            raise InputError(
                f"{target} is {f'a {found}' if found else f'not a {kind}'}, and would be lost; "
                f"write the {kind} to another file, or delete this one first"
            )


@contextmanager
def atomic_path(target: StrPath, kind: Kind = "table") -> Iterator[Path]:
    """Yield a scratch path, which replaces `target` if the block ends without an error.

    The scratch file lies beside the target, because a rename is atomic only within one disk.
    Its name starts with a dot, so that a reader of the folder passes over it.
    """
    target = Path(target)
    check_target(target, kind)
    scratch = target.with_name(f".{secrets.token_hex(6)}.part{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """Yield a hidden folder beside `target`, for the time of the block."""
    scratch = target.absolute().with_name(f".{secrets.token_hex(6)}.part")
    try:
        scratch.mkdir(parents=True)
        yield scratch
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder, which replaces `target` if the block ends without an error."""
    check_replaceable(target)
    real = target.resolve()
    with scratch_folder(real) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        yield new
        (new / _seal(new)).touch()
        check_replaceable(target)
        try:
            if real.exists():
                real.rename(old)
            new.rename(real)
        finally:
            if old.exists() and not real.exists():
                old.rename(real)


def check_replaceable(folder: Path) -> None:
    """Refuse a folder that holds anything but what `atomic_folder` left there."""
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, not a folder; write elsewhere")
        if folder.exists() and any(folder.iterdir()) and not (folder / _seal(folder)).exists():
            raise InputError(
                f"{folder} holds something other than an earlier output, which would be lost; "
                "name a new or an empty folder"
            )
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror or error}") from error


def _seal(folder: Path) -> str:
    """The name of an empty file that vouches for the names and sizes of the others.

    It is empty and hidden so that other programs, too, read the folder as one table.
    """
    sizes = sorted((path.name, path.lstat().st_size) for path in folder.iterdir())
    others = [
        (name, size)
        for name, size in sizes
        if name not in _LITTER and (size or not name.startswith(".playprint-"))
    ]
    return f".playprint-{hashlib.sha256(ascii(others).encode()).hexdigest()[:16]}"
