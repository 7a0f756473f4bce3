"""The loaded core, and what it takes to call it. In a checkout, changed sources are built first."""

import ctypes
import runpy
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprint.core.building import AVX2, BUILT, IS_CHECKOUT, BuildError, build_for_python
from playprint.errors import InputError, MissingPartError, NoPathError


def _built_module() -> Path:
    try:
        return build_for_python(BUILT)[0] if IS_CHECKOUT else next(BUILT.glob("core_*.py"))
    except BuildError as error:
        raise MissingPartError(f"the C sources have changed, but {error}") from None


_module = _built_module()
_wide = _module.with_name(f"{_module.stem}{AVX2}.bin")
_is_wide = import_module("numpy._core._multiarray_umath").__cpu_features__["AVX2"]
ffi: Any = runpy.run_path(str(_module))["ffi"]
_file = str(_wide if _is_wide and _wide.exists() else _module.with_suffix(".bin"))
lib: Any = ffi.dlopen(_file)
# At exit, cffi unloads a library before its last objects are destroyed. ctypes never does.
ctypes.CDLL(_file)

_C_TYPES = {
    np.dtype(dtype): ffi.typeof(f"{name}[]")
    for dtype, name in (
        (np.float64, "double"),
        (np.float32, "float"),
        (np.int64, "int64_t"),
        (np.int32, "int32_t"),
        (np.uint8, "uint8_t"),
        (np.bool_, "uint8_t"),
        (np.complex128, "pp_point"),
    )
}
_ERRORS = {lib.PP_NO_PATH: NoPathError, lib.PP_OUT_OF_MEMORY: MemoryError}


def pointer(array: NDArray[Any]) -> Any:
    """The values of a contiguous array, which lives as long as the result does.

    cffi refuses it for an argument of another type, and a struct's field does not keep it alive.
    """
    return ffi.from_buffer(_C_TYPES[array.dtype], array)


def view(values: Any, dtype: type[np.generic], *shape: int) -> NDArray[Any]:
    """The core's own values as an array. Their owner must outlast it."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(ffi.buffer(values, size), dtype).reshape(shape)


def call(function: Any, *arguments: Any) -> None:
    """Call a function that takes a `pp_error` last, and raise what it reports."""
    error = ffi.new("pp_error *")
    if status := function(*arguments, error):
        raise failure(status, error)


def failure(status: int, error: Any) -> Exception:
    """The exception for a status, where a caller keeps a `pp_error` of its own."""
    found: Exception = _ERRORS.get(status, InputError)(ffi.string(error.message).decode())
    return found


def created(kind: str, create: Any, destroy: Any, *arguments: Any, needs: object = None) -> Any:
    """A new object of the core, which is destroyed when it is let go. It keeps `needs` alive."""
    result = ffi.new(f"{kind} **")
    call(create, *arguments, result)
    return ffi.gc(result[0], lambda handle: (destroy(handle), needs))


def new_arena() -> Any:
    """A `pp_arena`, whose blocks are freed when it is let go."""
    end = lib.pp_arena_end  # At exit, the module's names may be gone before its arenas are.
    return ffi.gc(ffi.new("pp_arena *", lib.pp_arena_begin(ffi.NULL)), lambda own: end(own[0]))


def seed_of(rng: np.random.Generator) -> int:
    """A seed for the core's own generator."""
    return int(rng.bit_generator.random_raw())
