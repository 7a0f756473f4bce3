"""What the server holds: models, live objects and the store."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from playprint.errors import InputError, collected_warnings
from playprint.loading import load
from playprint.messages import listing
from playprint.progress import announce
from playprint.server.refusal import RefusedError
from playprint.server.served import Served
from playprint.server.sessions import LiveObjects
from playprint.server.store import Store

_Result = TypeVar("_Result")


class Service:
    """Quick calls run in the event loop itself, which spares them a switch of threads.

    `kinds` has the class that serves each kind of model.
    """

    def __init__(
        self, paths: Sequence[Path], data: Path, kinds: Mapping[str, type[Served[Any]]]
    ) -> None:
        names = [path.stem for path in paths]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"two models are called {listing(twice)}; rename one of the files")
        models = [load(path) for path in paths]
        self.store, self.live = Store(data), LiveObjects()
        self.models = {
            path.stem: kinds[model.kind](path, model, self.store)
            for path, model in zip(paths, models, strict=True)
        }
        self._heavy = asyncio.Lock()
        for served in self.models.values():
            announce(f"Warming up {served.name}")
            with collected_warnings():
                try:
                    served.warm()
                except InputError as error:
                    logging.getLogger("playprint").warning(
                        "%s is not all warm: %s", served.name, error
                    )

    async def in_turn(self, work: Callable[[], _Result]) -> _Result:
        """Work on tables in a thread, one piece at a time, so that quick calls keep their pace."""
        async with self._heavy:
            return await asyncio.to_thread(work)

    def model(self, name: object) -> Served[Any]:
        if not isinstance(name, str) or name not in self.models:
            raise RefusedError(
                404, f"model: there is no {name!r}; there are {listing(self.models)}"
            )
        return self.models[name]
