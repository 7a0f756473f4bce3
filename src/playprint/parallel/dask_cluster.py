"""Tasks on a Dask cluster. No other module uses Dask."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from playprint.errors import InputError, PlayprintError, warn
from playprint.extras import import_extra

_CONNECT_SECONDS = 10  # enough for a busy scheduler, and a wrong address is soon reported
_POLL_SECONDS = 5  # between checks that the cluster still has a worker
_FETCH_ATTEMPTS = 3  # a result can be lost with its worker, but seldom twice


class Cluster:
    """Dask's own executor is not used: it waits for ever if a result cannot be fetched."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._no_workers = client, address, False
        self.threads = self._count_threads()

    def submit(self, work: Callable[..., Any], /, *arguments: Any) -> "_Task":
        return _Task(self, self._client.submit(work, *arguments, pure=False))

    def fetch(self, future: Any) -> Any:
        """Wait for a task, and warn if no worker is left to run it."""
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=_POLL_SECONDS)
                break
            self._count_threads()
        for _ in range(_FETCH_ATTEMPTS - 1):
            try:
                return future.result()
            except Exception:
                # A worker may die while it hands a result over. Dask then computes it again.
                if future.status in ("error", "cancelled") or self._client.status != "running":
                    raise
        return future.result()

    def _count_threads(self) -> int:
        threads = sum(self._client.nthreads().values())
        if not threads and not self._no_workers:
            warn(f"the scheduler at {self._address} has no worker; waiting for one")
        self._no_workers = not threads
        return int(threads)


@dataclass(frozen=True)
class _Task:
    cluster: Cluster
    future: Any

    def result(self) -> Any:
        return self.cluster.fetch(self.future)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    distributed = import_extra("dask")
    if not address.strip():
        raise InputError("the scheduler's address is empty; give one such as tcp://host:8786")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}); check the address, "
            "or start one with: dask scheduler"
        ) from error
    try:
        yield Cluster(client, address)
    except distributed.KilledWorker as error:
        raise PlayprintError(
            "several workers in turn ended on the same task; they may need more memory"
        ) from error
    except Exception as error:
        # A closed connection is an OSError, which a writer may have reported as a disk error.
        losses = (CancelledError, distributed.comm.CommClosedError)
        lost = isinstance(error, losses) or isinstance(error.__cause__, losses)
        if not lost and client.status == "running":
            raise
        raise PlayprintError(f"lost the scheduler at {address}; run the command again") from error
    finally:
        client.close()
