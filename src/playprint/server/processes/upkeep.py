"""What a server does between calls: it takes up new model files, and keeps the store in order."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from playprint.errors import InputError
from playprint.server.state import population
from playprint.server.state.model_files import Stamp, load_file, stamp_of
from playprint.server.state.profiles import ServedProfiles
from playprint.server.state.served import Served
from playprint.server.state.service import Service
from playprint.server.store import StoreError, erasure, snapshots

_Job = Callable[[], Awaitable[None]]
_LOG = logging.getLogger("playprint")
_TICK_SECONDS = 1
_TIDY_SECONDS = 600  # between two sweeps, which find what another server left at its death
_STOP_SECONDS = 3  # for saving briefs, well within the 10 s that a container is given


@asynccontextmanager
async def upkeep(service: Service, *, reload: bool) -> AsyncIterator[None]:
    jobs: list[_Job] = [partial(_tend, service), partial(_count, service), _Sweeper(service).tick]
    jobs += [_Reloader(service, path).tick for path in service.stamps if reload]
    tasks = [asyncio.create_task(_repeat(job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_STOP_SECONDS):
                for served in service.models.values():
                    await served.stop()


async def _repeat(job: _Job) -> None:
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        try:
            await job()
        except StoreError:
            pass  # Calls report it, and the next tick tries again.
        except Exception:
            _LOG.exception("The upkeep failed")


async def _tend(service: Service) -> None:
    await service.gateway.refresh()
    for served in list(service.models.values()):
        await served.tend()


async def _count(service: Service) -> None:
    service.count()


class _Sweeper:
    """Each fit is swept when it is new, and now and then."""

    def __init__(self, service: Service) -> None:
        self._service, self._due = service, dict[tuple[str, str], float]()

    async def tick(self) -> None:
        for served in list(self._service.models.values()):
            if time.monotonic() >= self._due.get(key := (served.name, served.fit), 0):
                await self._sweep(served)
                self._due[key] = time.monotonic() + _TIDY_SECONDS

    async def _sweep(self, served: Served[Any]) -> None:
        await asyncio.to_thread(erasure.drop_old_notices, served.store)
        if not isinstance(served, ServedProfiles):
            return
        await population.sweep(served)
        asked = served.store, served.name, served.fit
        lost, partly = await asyncio.to_thread(snapshots.count_faults, *asked)
        if (lost or partly) and (served.name, served.fit) not in self._due:
            _LOG.warning(
                "%s has set aside %d stored records, and learned %d without some value; the "
                "console says why",
                *(served.name, lost, partly),
            )


class _Reloader:
    """A file is taken up once it has stayed the same for a tick, since it may be half copied."""

    def __init__(self, service: Service, path: Path) -> None:
        self._service, self._path = service, path
        self._seen: Stamp = service.stamps[path]

    async def tick(self) -> None:
        service, path, before = self._service, self._path, self._seen
        self._seen = stamp_of(path)
        if not self._seen or self._seen != before or self._seen == service.stamps[path]:
            return
        try:
            await self._take_up()
            service.reload_errors.pop(path.stem, None)
        except (InputError, OSError) as error:
            service.reload_errors[path.stem] = str(error)
            _LOG.warning("%s is served as before, because %s", path.stem, error)
        service.stamps[path] = self._seen

    async def _take_up(self) -> None:
        models, name = self._service.models, self._path.stem
        loaded, kind = await asyncio.to_thread(load_file, self._path), models[name].model.kind
        if loaded.model.kind != kind:
            raise InputError(f"{self._path} now holds a model of {loaded.model.kind}, not {kind}")
        if loaded.fit != models[name].fit:
            served = await asyncio.to_thread(self._service.made_ready, loaded)
            await served.prepare_to_succeed(models[name])
            models[name].hand_over(served)
            models[name] = served
            _LOG.warning("%s is now served from its new file", name)
