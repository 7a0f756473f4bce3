"""Linear algebra on one thread, for results that do not depend on the number of cores."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_one_at_a_time = threading.RLock()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS sums in another order on each number of threads, and training magnifies that.

    Our matrices are small, so it is also quicker. The limit is the whole process's, which is why
    two fits in two threads take turns.
    """
    with _one_at_a_time, _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which must be loaded to be limited)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
