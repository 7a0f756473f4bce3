"""Output files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playprint.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def atomic_path(target: StrPath) -> Iterator[Path]:
    """Yield a scratch path, which replaces `target` if the block ends without an error.

    The scratch file lies beside the target, because a rename is atomic only within one disk.
    Its name starts with a dot, so that a reader of the folder passes over it.
    """
    target = Path(target)
    if target.is_dir():
        raise InputError(f"{target} is a folder; name a file to write")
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
