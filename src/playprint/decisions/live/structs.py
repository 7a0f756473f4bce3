"""Arrays and numbers as the fields of one of the core's structs."""

from typing import Any

import numpy as np

from playprint.core.library import ffi, pointer


def struct_of(kind: str, *fields: Any) -> Any:
    """A pointer to a new struct, which keeps its arrays alive. The core must only read them."""
    held = [
        pointer(np.ascontiguousarray(each)) if isinstance(each, np.ndarray) else each
        for each in fields
    ]
    return ffi.gc(ffi.new(f"{kind} *", held), lambda _: held)
