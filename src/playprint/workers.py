"""Work that is done in other processes."""

import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing import get_context
from typing import TypeVar

from playprint.errors import PlayprintError
from playprint.kernels import thread_count

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@contextmanager
def processes() -> Iterator[Executor]:
    """A process for each core. They start when they are first needed."""
    pool = ProcessPoolExecutor(thread_count(), get_context("spawn"), initializer=_follow_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def as_done(
    pool: Executor, work: Callable[[_Item], _Result], items: Sequence[_Item]
) -> Iterator[tuple[_Item, _Result]]:
    """Yield each item with its result, as soon as that is ready."""
    try:
        futures = {pool.submit(work, item): item for item in items}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    except BrokenExecutor as error:
        raise PlayprintError(
            "a worker process ended without an answer. It may have run out of memory; in a script, "
            'the call must also stand under `if __name__ == "__main__":`'
        ) from error


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker whose parent is killed must not linger."""
    import os
    import threading
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
