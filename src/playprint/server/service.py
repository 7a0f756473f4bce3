"""What the server holds, and which of it a call is made on."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from playprint.errors import InputError, collected_warnings
from playprint.loading import load
from playprint.progress import announce
from playprint.server import (
    activity_calls,
    bot_calls,
    general_calls,
    strategy_calls,
    trajectory_calls,
)
from playprint.server.calls import Call, Context, Name
from playprint.server.live import LiveObjects
from playprint.server.refusal import RefusedError
from playprint.server.served import Served
from playprint.server.store import Store
from playprint.tables.names import listing

CALLS = tuple(
    call
    for module in (general_calls, trajectory_calls, activity_calls, bot_calls, strategy_calls)
    for call in module.CALLS
)
_SERVED: dict[str, type[Served[Any]]] = {
    "trajectories": trajectory_calls.ServedTrajectories,
    "activities": activity_calls.ServedActivities,
    "bots": bot_calls.ServedBots,
    "strategy": strategy_calls.ServedStrategy,
}
_NAME: TypeAdapter[str] = TypeAdapter(Name)
_Result = TypeVar("_Result")


class Service:
    """Quick calls run in the event loop itself, which spares them a switch of threads."""

    def __init__(self, paths: Sequence[Path], data: Path) -> None:
        names = [path.stem for path in paths]
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"two models are called {listing(twice)}; rename one of the files")
        models = [load(path) for path in paths]
        self.store, self.live = Store(data), LiveObjects()
        self.models = {
            path.stem: _SERVED[model.kind](path, model, self.store)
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

    def resolve(
        self, calls: Sequence[Call], given: dict[str, Any], owner: object
    ) -> tuple[Call, Context]:
        """Of the calls that share a name, the one for the `given` model, handle or player."""
        if calls[0].on is None:
            return calls[0], Context(self, None, owner)
        if calls[0].on is str:
            return calls[0], Context(self, _player(given.get("player")), owner)
        if issubclass(calls[0].on, Served):
            subject, handle, what = self._model(given.get("model")), "", "model"
        else:
            subject, handle, what = self.live.get(given.get("handle")), given["handle"], "handle"
        for call in calls:
            if call.on and isinstance(subject, call.on):
                return call, Context(self, subject, owner, handle)
        kind = f"is of {subject.model.kind}, and " if what == "model" else ""
        raise RefusedError(404, f"{what}: {given[what]!r} {kind}has no call {calls[0].names[0]}")

    def _model(self, name: object) -> Served[Any]:
        if not isinstance(name, str) or name not in self.models:
            raise RefusedError(
                404, f"model: there is no {name!r}; there are {listing(self.models)}"
            )
        return self.models[name]


def _player(name: object) -> str:
    try:
        return _NAME.validate_python(name)
    except ValidationError as error:
        raise RefusedError(422, f"player: {error.errors()[0]['msg']}") from None
