"""Work that is done in other processes: this machine's, or those of a Dask cluster."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from operator import call
from typing import Any, TypeVar

from playprint.errors import PlayprintError, collected_warnings, warn
from playprint.kernels import thread_count
from playprint.parallel.dask_cluster import Cluster, connected
from playprint.progress import announce, listening

_MOST_ON_WINDOWS = 61  # processes in a pool: Windows waits on 63 handles, and the pool needs two
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Runner:
    """Runs tasks in a pool, at most `ahead` at a time, or else one by one in this process."""

    pool: ProcessPoolExecutor | Cluster | None = None
    ahead: int = sys.maxsize

    def map(
        self, step: str, work: Callable[[_Item], _Result], items: Iterable[_Item], total: int
    ) -> Iterator[_Result]:
        """Yield the results in order. A task may run twice, so it must not write anything."""
        announce(step, 0, total)
        for done, result in enumerate(self.results(work, items, quiet=total > 1), 1):
            announce(step, done, total)
            yield result

    def results(
        self, work: Callable[[_Item], _Result], items: Iterable[_Item], *, quiet: bool = True
    ) -> Iterator[_Result]:
        """`map`, for a caller that announces the progress itself."""
        waiting: deque[Any] = deque()
        for item in items:
            if self.pool is None:
                with listening(lambda *_: None) if quiet else nullcontext():
                    result = work(item)
                yield result
                continue
            waiting.append(self.pool.submit(_with_warnings, work, item))
            if len(waiting) >= self.ahead:
                yield _reissue_warnings(*waiting.popleft().result())
        while waiting:
            yield _reissue_warnings(*waiting.popleft().result())


@contextmanager
def runner(scheduler: str | None) -> Iterator[Runner]:
    """Run tasks on the cluster of this scheduler, or without one in this process."""
    if scheduler is None:
        yield Runner()
        return
    with connected(scheduler) as cluster:
        yield Runner(cluster, 2 * max(cluster.threads, 2))


def as_one_task(scheduler: str | None, work: Callable[[], _Result]) -> _Result:
    """Do the work on one worker of a cluster, or without a scheduler in this process."""
    with runner(scheduler) as tasks:
        (result,) = tasks.map("Working", call, [work], 1)
    return result


@contextmanager
def processes(scheduler: str | None = None) -> Iterator[Runner]:
    """A cluster's workers, or else a process for each core.

    Local processes start when they are first needed, and are stopped if the block raises.
    """
    if scheduler is not None:
        with connected(scheduler) as cluster:
            yield Runner(cluster)
        return
    context = get_context("spawn")
    child_end, parent_end = context.Pipe(duplex=False)
    workers = min(thread_count(), _MOST_ON_WINDOWS) if sys.platform == "win32" else thread_count()
    pool = ProcessPoolExecutor(workers, context, _exit_with_parent, (child_end,))
    with child_end, parent_end:
        try:
            yield Runner(pool)
        except BrokenExecutor as error:
            raise PlayprintError(
                "a worker process ended without an answer. It may have run out of memory; in a "
                'script, the call must also stand under `if __name__ == "__main__":`'
            ) from error
        except BaseException:
            # The running tasks' results are not wanted, so Ctrl-C need not wait for them.
            parent_end.close()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _with_warnings(work: Callable[[_Item], _Result], item: _Item) -> tuple[_Result, list[str]]:
    with collected_warnings() as messages:
        return work(item), messages


def _reissue_warnings(result: _Result, messages: list[str]) -> _Result:
    for message in messages:
        warn(message)
    return result


def _exit_with_parent(pipe: Any) -> None:
    """Ctrl-C is the parent's to handle. A worker exits when the parent closes the pipe or dies."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
