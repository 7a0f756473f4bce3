"""Work that is done in other processes: this machine's, or those of a Dask cluster."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    as_completed,
)
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing import get_context
from operator import call
from typing import Any, TypeVar

from playprint.errors import InputError, PlayprintError, collected_warnings, warn
from playprint.extras import import_extra
from playprint.kernels import thread_count
from playprint.progress import announce, listening

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Runner:
    """Runs tasks in a pool, at most `ahead` at a time, or else one by one in this process."""

    pool: Executor | None = None
    ahead: int = 1

    def map(
        self, step: str, work: Callable[[_Item], _Result], items: Iterable[_Item], total: int
    ) -> Iterator[_Result]:
        """Yield the results in order. A task may run twice, so it must not write anything."""
        announce(step, 0, total)
        for done, result in enumerate(self._results(work, items, quiet=total > 1), 1):
            announce(step, done, total)
            yield result

    def _results(
        self, work: Callable[[_Item], _Result], items: Iterable[_Item], *, quiet: bool
    ) -> Iterator[_Result]:
        waiting: deque[Future[tuple[_Result, list[str]]]] = deque()
        for item in items:
            if self.pool is None:
                with listening(lambda *_: None) if quiet else nullcontext():
                    result = work(item)
                yield result
                continue
            waiting.append(self.pool.submit(_with_warnings, work, item))
            if len(waiting) >= self.ahead:
                yield _warned(*waiting.popleft().result())
        while waiting:
            yield _warned(*waiting.popleft().result())


@contextmanager
def runner(scheduler: str | None) -> Iterator[Runner]:
    """Run tasks on the cluster of this scheduler, or without one in this process."""
    if scheduler is None:
        yield Runner()
        return
    with _cluster(scheduler) as (pool, threads):
        yield Runner(pool, 2 * max(threads, 2))


def as_one_task(scheduler: str | None, work: Callable[[], _Result]) -> _Result:
    """Do the work on one worker of a cluster, or without a scheduler in this process."""
    with runner(scheduler) as tasks:
        (result,) = tasks.map("Working", call, [work], 1)
    return result


@contextmanager
def processes(scheduler: str | None = None) -> Iterator[Executor]:
    """A cluster's workers, or else a process for each core.

    Those start when they are first needed, and stop with an error.
    """
    if scheduler is not None:
        with _cluster(scheduler) as (workers, _):
            yield workers
        return
    context = get_context("spawn")
    followed, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(thread_count(), context, _follow_parent, (followed,))
    with followed, lifeline:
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


@contextmanager
def _cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    """The one way to Dask: an executor, and how many threads stand behind it."""
    distributed = import_extra("dask")
    if not scheduler.strip():
        raise InputError("the scheduler's address is empty; give one such as tcp://host:8786")
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {scheduler} ({error}); check the address, "
            "or start one with: dask scheduler"
        ) from error
    try:
        if not (threads := sum(client.nthreads().values())):
            warn(f"the scheduler at {scheduler} has no worker yet; waiting for one")
        yield client.get_executor(pure=False), threads
    except distributed.KilledWorker as error:
        raise PlayprintError(
            "several workers in turn ended on the same task; they may need more memory"
        ) from error
    except Exception as error:
        # A closed connection is an OSError, which a writer on the way takes for its disk's.
        losses = (CancelledError, distributed.comm.CommClosedError)
        lost = isinstance(error, losses) or isinstance(error.__cause__, losses)
        if not lost and client.status == "running":
            raise
        raise PlayprintError(f"lost the scheduler at {scheduler}; run the command again") from error
    finally:
        client.close()


def _with_warnings(work: Callable[[_Item], _Result], item: _Item) -> tuple[_Result, list[str]]:
    with collected_warnings() as messages:
        return work(item), messages


def _warned(result: _Result, messages: list[str]) -> _Result:
    for message in messages:
        warn(message)
    return result


def _follow_parent(lifeline: Any) -> None:
    """Ctrl-C is the parent's to handle. A worker ends when the parent lets go, or is killed."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
