"""One storable record as bytes, for a database to hold. It is a small safetensors file."""

import json
import zlib
from typing import Any, TypeVar

import numpy as np
from safetensors.numpy import load, save

from playprint.storage.layout import expect
from playprint.storage.model_file import with_arrays, without_arrays
from playprint.storage.stacking import Concatenation
from playprint.storage.tree import from_own_tree, to_tree

_Record = TypeVar("_Record")
_TREE = "tree"
_CHECKSUM_BYTES = 4


def to_bytes(record: Any) -> bytes:
    parts: dict[str, Concatenation] = {}
    text = json.dumps(without_arrays(to_tree(record), parts, "")).encode()
    arrays = {name: np.concatenate(each.parts) for name, each in parts.items()}
    saved = save(arrays | {_TREE: np.frombuffer(text, dtype=np.uint8)})
    return _checksum(saved) + saved


def from_bytes(layout: type[_Record], saved: bytes) -> _Record:
    """Raises `LayoutError` if they are damaged, or were saved from another layout."""
    body = saved[_CHECKSUM_BYTES:]
    expect(saved[:_CHECKSUM_BYTES] == _checksum(body) and body, "the right checksum")
    arrays = load(body)
    return from_own_tree(layout, with_arrays(json.loads(arrays[_TREE].tobytes()), arrays))


def _checksum(saved: bytes) -> bytes:
    return zlib.crc32(saved).to_bytes(_CHECKSUM_BYTES)
