"""Work that is done in other processes."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from typing import Any, TypeVar

from playprint.errors import PlayprintError
from playprint.kernels import thread_count

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@contextmanager
def processes() -> Iterator[Executor]:
    """A process for each core. They start when they are first needed, and stop with an error."""
    context = get_context("spawn")
    listening, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(thread_count(), context, _follow_parent, (listening,))
    with listening, lifeline:
        try:
            yield pool
        except BaseException:
            # Nobody will take the work in hand, so Ctrl-C need not wait for it.
            lifeline.close()
            raise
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


def _follow_parent(lifeline: Any) -> None:
    """Ctrl-C is the parent's to handle. A worker ends when the parent lets go, or is killed."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
