"""Reading format 1, whose records were named by the Python classes and fields of its release.

Each job's `format_1.py` says what became of its records. Names and numbers in those files are
literals, and never change: they describe that release, not today's code.
"""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.storage.tree import TAG

Upgrade = Callable[[dict[str, Any]], Any]
"""From a record's fields, whose parts are upgraded already, to its node in today's tree."""


def changed(
    rename: Mapping[str, str] | None = None,
    *,
    add: Mapping[str, Any] | None = None,
    drop: Collection[str] = (),
    tag: str | None = None,
) -> Upgrade:
    """The upgrade of a record that gets other keys, constants that it now stores, or a tag."""

    def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
        kept = {(rename or {}).get(key, key): fields[key] for key in fields if key not in drop}
        return {**kept, **(add or {}), **({TAG: tag} if tag else {})}

    return upgrade


_KNOT_SCORES = [NormalDist().inv_cdf((knot + 0.25) / 32.5) for knot in range(33)]
_SHARED: dict[str, Upgrade] = {
    "Column": changed({"names": "categories"}),
    "NormalScores": changed(add={"scores": np.array(_KNOT_SCORES)}),
    "StandardScores": changed(add={"limit": 4.0}),
}


def upgraded(node: Any, upgrades: Mapping[str, Upgrade]) -> Any:
    """Today's tree for one of format 1. A record that has no upgrade keeps its keys."""
    if isinstance(node, list):
        return [upgraded(item, upgrades) for item in node]
    if not isinstance(node, dict):
        return node
    fields = {key: upgraded(value, upgrades) for key, value in node["fields"].items()}
    return upgrades.get(node["type"], _SHARED.get(node["type"], dict))(fields)


def with_arrays(node: Any, arrays: Mapping[str, NDArray[Any]], key: str = "") -> Any:
    """Put each array in the place of its name, which ends in its field's."""
    if isinstance(node, list):
        return [with_arrays(item, arrays) for item in node]
    if isinstance(node, dict):
        return {key: with_arrays(value, arrays, key) for key, value in node.items()}
    return arrays.get(node, node) if isinstance(node, str) and node.endswith(f".{key}") else node


def checksum(description: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> str:
    """It was taken of the parsed description, less the checksum, and of the arrays."""
    fields = {key: value for key, value in description.items() if key != "checksum"}
    digest = hashlib.sha256(json.dumps(fields, sort_keys=True).encode())
    for name in sorted(arrays):
        array = arrays[name]
        digest.update(f"{name} {array.dtype.name} {list(array.shape)}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
