"""One `.playprint` file: safetensors arrays, with a JSON description in its metadata."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from playprint.errors import ModelFileError
from playprint.files import StrPath, atomic_path
from playprint.storage.layout import Arrays

SUFFIX = ".playprint"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelFile:
    """What a model file holds. `state` is a tree of JSON values that names the `arrays`."""

    kind: str
    settings: dict[str, Any]
    roles: dict[str, Any]
    clock: dict[str, Any]
    state: Any
    arrays: Arrays


MIGRATIONS: dict[int, Callable[[ModelFile], ModelFile]] = {}
"""For each older format version, the function that makes its contents those of the next."""


def write_model_file(contents: ModelFile, path: StrPath) -> None:
    """Write atomically: an earlier file at `path` survives any failure."""
    if broken := [name for name, array in contents.arrays.items() if not np.isfinite(array).all()]:
        raise ModelFileError(
            f"{path} was not written: {broken[0]} has overflowed; fit the model again"
        )
    fields = {name: value for name, value in vars(contents).items() if name != "arrays"}
    description = {"format": FORMAT_VERSION, **fields}
    description["checksum"] = _checksum(description, contents.arrays)
    metadata = {"playprint": json.dumps(description, allow_nan=False)}
    with atomic_path(path) as scratch:
        scratch.write_bytes(save(contents.arrays, metadata=metadata))


def read_model_file(path: StrPath) -> ModelFile:
    """Read a file of this format version or an older one, and check that it is whole."""
    text, arrays = _read_safetensors(Path(path))
    try:
        description = json.loads(text)
        version = description["format"]
        if version > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has format {version}, and this playprint reads up to {FORMAT_VERSION}; "
                "upgrade playprint"
            )
        if description.pop("checksum") != _checksum(description, arrays):
            raise damaged(path, "its checksum does not match")
        del description["format"]
        contents = ModelFile(**description, arrays=arrays)
        for older in range(version, FORMAT_VERSION):
            contents = MIGRATIONS[older](contents)
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise damaged(path, "its description cannot be read") from error
    return contents


def looks_like_model_file(path: StrPath) -> bool:
    """True for our suffix, or for a file of any name that starts as ours do."""
    path = Path(path)
    if path.suffix == SUFFIX:
        return True
    try:
        with path.open("rb") as file:
            return b'{"__metadata__":{"playprint"' in file.read(64)
    except OSError:
        return False


def damaged(path: StrPath, cause: str) -> ModelFileError:
    return ModelFileError(f"{path} is damaged: {cause}. Restore it from a copy, or fit it again")


def _read_safetensors(path: Path) -> tuple[str, Arrays]:
    if not path.is_file():
        raise ModelFileError(f"{path}: no such model file")
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
    except OSError as error:
        raise ModelFileError(f"{path} cannot be read: {error}") from error
    except (SafetensorError, TypeError, ValueError) as error:
        raise ModelFileError(
            f"{path} is not a playprint model, or it is cut short or damaged ({error})"
        ) from error
    if "playprint" not in metadata:
        raise ModelFileError(f"{path} is a safetensors file, but not a playprint model")
    return metadata["playprint"], arrays


def _checksum(description: dict[str, Any], arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name in sorted(arrays):
        array = arrays[name]
        digest.update(f"{name} {array.dtype.name} {list(array.shape)}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
