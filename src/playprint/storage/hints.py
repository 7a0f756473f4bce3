"""What a field's annotation says about its stored form."""

import types
from typing import Any, Union, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from playprint.storage.layout import expect


def array_dtype(hint: Any) -> Any:
    """The scalar type of an `NDArray` annotation, or None for any other annotation."""
    if get_origin(hint) not in (np.ndarray, NDArray):
        return None
    while get_args(hint):
        hint = get_args(hint)[-1]
    return hint


def union_members(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, types.UnionType) else ()


def checked_array(node: Any, dtype: Any, place: str) -> NDArray[Any]:
    """An array of this type, with finite numbers only."""
    expect(isinstance(node, np.ndarray) and node.dtype == dtype, f"{np.dtype(dtype)} at {place}")
    expect(np.isfinite(node).all(), f"finite numbers at {place}")
    # Numba would compile every kernel again for a read-only or unaligned array.
    array: NDArray[Any] = np.require(node, requirements=["C", "A", "W"])
    return array
