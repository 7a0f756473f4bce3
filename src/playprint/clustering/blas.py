"""Keeping BLAS to one thread while our own threads call it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = Lock()
_limit = ExitStack()
_callers = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS inside the block.

    The limit holds for the whole process, so when calls overlap the first sets it and the last
    lifts it. Otherwise one could save the other's limit and restore it for good.
    """
    global _callers
    with _lock:
        if _callers == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if _callers == 0:
                _limit.close()


@cache
def _controller() -> Any:
    # Kernels multiply with SciPy's BLAS, and a controller sees only what is already loaded.
    import_module("scipy.linalg.cython_blas")
    return ThreadpoolController()
