"""How compiled kernels are declared, and how they are spread over threads.

Kernels release the GIL and run in plain Python threads. Numba's own `parallel=True` is avoided:
its default threading layer aborts when two threads call it, which a server does all the time.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from playprint.angles import wrap_radians
from playprint.errors import InputError

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Indices = NDArray[np.int32]
Bools = NDArray[np.bool_]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

register_jitable(wrap_radians)


def kernel(function: _Function) -> _Function:
    """Compile a function on its first call, and keep the machine code on disk, where it can."""
    return _compiled(function)


def vector_kernel(function: _Function) -> _Function:
    """Like `kernel`, but sums may be reordered, which lets the compiler use SIMD for them."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz"})


def _compiled(function: _Function, **options: Any) -> _Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    # A read-only install with no writable home has nowhere to cache, and compiles in every run.
    # With NUMBA_DISABLE_JIT set, the function stays plain, and has no cache either.
    with suppress(RuntimeError, AttributeError):
        dispatcher.enable_caching()
    return cast(_Function, dispatcher)


def thread_count() -> int:
    """`PLAYPRINT_THREADS` if it is set, else the cores that this process may use."""
    if setting := os.environ.get("PLAYPRINT_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f'PLAYPRINT_THREADS is "{setting}", not a whole number above 0')
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Return `work(item)` for each item, in order, computed on all threads."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def blocks(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of `size`, whatever the number of threads."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def chosen_runs(offsets: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """Return the rows of some runs, in the order given, and the runs' offsets among those rows.

    >>> chosen_runs(np.array([0, 2, 3, 6]), np.array([2, 0]))
    (array([3, 4, 5, 0, 1]), array([0, 3, 5]))
    """
    lengths = offsets[chosen + 1] - offsets[chosen]
    bounds = np.r_[0, np.cumsum(lengths)]
    return np.arange(bounds[-1]) + np.repeat(offsets[chosen] - bounds[:-1], lengths), bounds
