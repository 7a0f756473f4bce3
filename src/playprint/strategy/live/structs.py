"""Arrays as the arguments of the core's batch functions, which take them on trust."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playprint.core.library import ffi, pointer


def doubles(values: ArrayLike) -> Any:
    return pointer(np.ascontiguousarray(values, dtype=np.float64))


def singles(values: ArrayLike) -> Any:
    return pointer(np.ascontiguousarray(values, dtype=np.float32))


def ints(values: ArrayLike) -> Any:
    return pointer(np.ascontiguousarray(values, dtype=np.int64))


def indices(values: ArrayLike) -> Any:
    return pointer(np.ascontiguousarray(values, dtype=np.int32))


def struct(name: str, **fields: Any) -> Any:
    """A struct of the core, which keeps its fields' arrays alive. A dict is a struct within it."""
    return ffi.gc(ffi.new(f"{name} *", fields), lambda _: fields)
