"""The one way to Dask."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from playprint.errors import InputError, PlayprintError, warn
from playprint.extras import import_extra

_CONNECT_SECONDS, _LOOK_SECONDS = 10, 5
_FETCHES = 3


class Cluster:
    """Dask's own executor is not used: it waits for ever if a result cannot be fetched."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._deserted = client, address, False
        self.threads = self._count_threads()

    def submit(self, work: Callable[..., Any], /, *arguments: Any) -> "_Task":
        return _Task(self, self._client.submit(work, *arguments, pure=False))

    def fetch(self, future: Any) -> Any:
        """Wait for a task, and look now and then whether anyone is left to run it."""
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=_LOOK_SECONDS)
                break
            self._count_threads()
        for _ in range(_FETCHES - 1):
            try:
                return future.result()
            except Exception:
                # A worker may die while it hands a result over. Dask then computes it again.
                if future.status in ("error", "cancelled") or self._client.status != "running":
                    raise
        return future.result()

    def _count_threads(self) -> int:
        threads = sum(self._client.nthreads().values())
        if not threads and not self._deserted:
            warn(f"the scheduler at {self._address} has no worker; waiting for one")
        self._deserted = not threads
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
        # A closed connection is an OSError, which a writer on the way takes for its disk's.
        losses = (CancelledError, distributed.comm.CommClosedError)
        lost = isinstance(error, losses) or isinstance(error.__cause__, losses)
        if not lost and client.status == "running":
            raise
        raise PlayprintError(f"lost the scheduler at {address}; run the command again") from error
    finally:
        client.close()
