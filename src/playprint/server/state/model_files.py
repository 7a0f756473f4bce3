"""Model files, and how to tell one fit from the next."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from playprint.loading import load
from playprint.model import Model

_Model = TypeVar("_Model", bound=Model[Any])
_FIT_DIGITS = 16

Stamp = tuple[int, ...]
"""It changes when a file does. A file that is missing has an empty one."""


@dataclass(frozen=True)
class Loaded(Generic[_Model]):
    """`fit` is a digest of the file, and so the same on every host."""

    path: Path
    model: _Model
    fit: str
    stamp: Stamp


def load_file(path: Path) -> Loaded[Any]:
    while True:
        stamp, model = stamp_of(path), load(path)
        with path.open("rb") as file:
            fit = hashlib.file_digest(file, "sha256").hexdigest()[:_FIT_DIGITS]
        if stamp == stamp_of(path):
            return Loaded(path, model, fit, stamp)


def stamp_of(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_mtime_ns, found.st_size, found.st_ino
