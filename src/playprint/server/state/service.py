"""What the server holds: models, live objects and the store."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, TypeVar

from playprint.errors import InputError, collected_warnings
from playprint.messages import listing, using_wording
from playprint.progress import announce
from playprint.server.metrics import Metrics
from playprint.server.refusal import CALLERS_WORDING, RefusedError
from playprint.server.state.gateway import Gateway
from playprint.server.state.model_files import Loaded, load_file
from playprint.server.state.profiles import ServedProfiles
from playprint.server.state.served import Served
from playprint.server.state.sessions import LiveObjects
from playprint.server.store import Database, erasure

_Result = TypeVar("_Result")


class Service:
    """Quick calls run in the event loop itself, which spares them a switch of threads.

    `kinds` has the class that serves each kind of model. `reload_errors` says, by model, why its
    file is not the one that is served.
    """

    def __init__(
        self, paths: Sequence[Path], store: Database, kinds: Mapping[str, type[Served[Any]]]
    ) -> None:
        names = [path.stem for path in paths]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"two models are called {listing(twice)}; rename one of the files")
        files = [load_file(path) for path in paths]
        self.store, self.gateway, self._kinds = store, Gateway(store), kinds
        self.live, self.metrics = LiveObjects(), Metrics()
        self.connections: Sized = ()
        self.stamps = {each.path: each.stamp for each in files}
        self.reload_errors: dict[str, str] = {}
        self.models = {each.path.stem: self.made_ready(each) for each in files}
        self.gateway.on_erasures.append(self._hear_of)
        self._heavy = asyncio.Lock()

    def made_ready(self, loaded: Loaded[Any]) -> Served[Any]:
        """Any thread may call this. It changes nothing that is being served."""
        served = self._kinds[loaded.model.kind](loaded, self.gateway)
        announce(f"Warming up {served.name}")
        with collected_warnings():
            served.start()
            try:
                served.warm()
            except InputError as error:
                logging.getLogger("playprint").warning("%s is not all warm: %s", served.name, error)
        return served

    async def in_turn(self, work: Callable[[], _Result]) -> _Result:
        """Work on tables in a thread, one piece at a time, so that quick calls keep their pace."""
        async with self._heavy:
            with using_wording(CALLERS_WORDING):
                return await asyncio.to_thread(work)

    def model(self, name: object) -> Served[Any]:
        if not isinstance(name, str) or name not in self.models:
            raise RefusedError(
                404, f"model: there is no {name!r}; there are {listing(self.models)}"
            )
        return self.models[name]

    async def erase(self, player: str) -> tuple[int, list[str]]:
        """Returns how many records went, and the models whose files know the player."""
        async with self.gateway.turn(player):
            in_base = [name for name, each in self.models.items() if player in each.in_base]
            try:
                erased = await asyncio.to_thread(
                    erasure.erase, self.store, player, remember=bool(in_base)
                )
            finally:
                self.live.erase([player])
                self.metrics.errors.clear()
            for served in self.models.values():
                served.forget(player)
            await self.gateway.refresh()
        for served in list(self.models.values()):
            await served.unlearn()
        return erased, in_base

    def count(self) -> None:
        """Bring this worker's gauges up to date."""
        metrics = self.metrics
        metrics.update()
        metrics.connections.set(len(self.connections))
        metrics.live_objects.set(len(self.live))
        for name, served in self.models.items():
            metrics.reload_failed.labels(name).set(name in self.reload_errors)
            if isinstance(served, ServedProfiles):
                metrics.profiles.labels(name).set(len(served.in_memory))

    def close(self) -> None:
        self.gateway.close()

    def _hear_of(self, digests: set[bytes]) -> None:
        self.live.erase(erasure.among(self.live.players(), digests))
        self.metrics.errors.clear()
        for served in self.models.values():
            served.hear_of(digests)
