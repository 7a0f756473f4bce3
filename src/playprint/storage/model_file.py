"""One `.playprint` file: safetensors arrays, with a JSON description in its metadata."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from playprint.errors import ModelFileError
from playprint.files import StrPath, atomic_path
from playprint.storage import format_1
from playprint.storage.stacking import Concatenation

FORMAT_VERSION = 2

_ARRAY = "$array"
# The checksum is that of the file's bytes with these digits in its own place.
_BLANK = "0" * 64
_LENGTH_BYTES = 8  # of the header's length, which starts a safetensors file
_LARGEST_HEADER = 100_000_000  # safetensors reads none that is larger
_PARTS_A_WRITE = 1024  # spreads NumPy's cost for a call, and copies a few MB at a time


@dataclass(frozen=True)
class ModelFile:
    """What a model file holds. `state` is a tree of JSON values and arrays, in that `format`."""

    kind: str
    settings: dict[str, Any]
    roles: dict[str, Any]
    clock: dict[str, Any]
    state: Any
    data: str = ""
    format: int = FORMAT_VERSION


def write_model_file(contents: ModelFile, path: StrPath) -> None:
    """Write atomically: an earlier file at `path` survives any failure.

    The arrays are streamed, as safetensors' own writer would hold a second copy of the model.
    """
    arrays: dict[str, Concatenation] = {}
    description = {"checksum": _BLANK, **vars(contents)}
    description["state"] = without_arrays(contents.state, arrays, "state")
    # With the widest numbers first, every array is aligned.
    arrays = dict(sorted(arrays.items(), key=lambda pair: -pair[1].parts[0].itemsize))
    header = _header(description, arrays)
    if len(header) > _LARGEST_HEADER:
        raise ModelFileError(f"{path} was not written: the model's names take more than 100 MB")
    digest = hashlib.sha256(header)
    with atomic_path(path, "model") as scratch, scratch.open("wb") as file:
        file.write(header)
        for name, array in arrays.items():
            for block in _blocks(array):
                if not np.isfinite(block).all():
                    raise ModelFileError(
                        f"{path} was not written: {name} has overflowed; fit the model again"
                    )
                digest.update(block.data)
                file.write(block.data)
        file.seek(header.index(_BLANK.encode()))
        file.write(digest.hexdigest().encode())


def read_model_file(path: StrPath) -> ModelFile:
    """Read a file of this format version or an older one, and check that it is whole."""
    text, arrays = _read_safetensors(Path(path))
    try:
        description = json.loads(text)
        if (version := description["format"]) > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has format {version}, and this playprint reads up to {FORMAT_VERSION}; "
                "upgrade playprint"
            )
        stated = str(description.pop("checksum"))
        found = format_1.checksum(description, arrays) if version == 1 else _checksum(path, stated)
        if stated != found:
            raise damaged(path, "its checksum does not match")
        resolve = format_1.with_arrays if version == 1 else with_arrays
        return ModelFile(**description | {"state": resolve(description["state"], arrays)})
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise damaged(path, "its description cannot be read") from error


def damaged(path: StrPath, cause: str) -> ModelFileError:
    return ModelFileError(f"{path} is damaged: {cause}. Restore it from a copy, or fit it again")


def without_arrays(node: Any, arrays: dict[str, Concatenation], name: str) -> Any:
    """Move a tree's arrays into `arrays`, and leave their names."""
    if isinstance(node, np.ndarray | Concatenation):
        arrays[name] = Concatenation([node]) if isinstance(node, np.ndarray) else node
        return {_ARRAY: name}
    if isinstance(node, dict):
        return {key: without_arrays(node[key], arrays, f"{name}.{key}") for key in node}
    if isinstance(node, list):
        return [without_arrays(item, arrays, f"{name}.{at}") for at, item in enumerate(node)]
    return node


def with_arrays(node: Any, arrays: Mapping[str, NDArray[Any]]) -> Any:
    """The reverse of `without_arrays`."""
    if isinstance(node, dict):
        if _ARRAY in node:
            return arrays[node[_ARRAY]]
        return {key: with_arrays(value, arrays) for key, value in node.items()}
    return [with_arrays(item, arrays) for item in node] if isinstance(node, list) else node


def _header(description: dict[str, Any], arrays: dict[str, Concatenation]) -> bytes:
    """The start of a safetensors file, up to its first array."""
    metadata = {"playprint": json.dumps(description, allow_nan=False)}
    entries: dict[str, Any] = {"__metadata__": metadata}
    end = 0
    for name, array in arrays.items():
        first = array.parts[0]
        shape = [sum(map(len, array.parts)), *first.shape[1:]]
        start, end = end, end + math.prod(shape) * first.itemsize
        dtype = "BOOL" if first.dtype == bool else f"{first.dtype.kind.upper()}{8 * first.itemsize}"
        entries[name] = {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(entries, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(_LENGTH_BYTES, "little") + text


def _blocks(array: Concatenation) -> Iterator[NDArray[Any]]:
    parts, dtype = array.parts, array.parts[0].dtype.newbyteorder("<")
    for start in range(0, len(parts), _PARTS_A_WRITE):
        some = [parts[0][:0], *parts[start : start + _PARTS_A_WRITE]]
        yield np.concatenate(some, dtype=dtype, casting="equiv").ravel()


def _checksum(path: StrPath, stated: str) -> str:
    with Path(path).open("rb") as file:
        length = file.read(_LENGTH_BYTES)
        header = file.read(int.from_bytes(length, "little"))
        blanked = header.replace(stated.encode(errors="replace"), _BLANK.encode(), 1)
        return hashlib.file_digest(file, lambda: hashlib.sha256(length + blanked)).hexdigest()


def _read_safetensors(path: Path) -> tuple[str, dict[str, NDArray[Any]]]:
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
