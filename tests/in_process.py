"""A service in the test's own process, called as over a WebSocket."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from playprint.server.call import Context, resolve
from playprint.server.calls import CALLS, SERVED
from playprint.server.state.service import Service
from playprint.server.store import open_store

both_stores = pytest.mark.parametrize("place", ["sqlite", "postgres"], indirect=True)


class LocalServer(Service):
    """`server("predict", ...)` makes a call on its first model; `ask` is that in a coroutine."""

    def __init__(self, paths, place, shared=False):
        super().__init__(paths, open_store(place, shared=shared), SERVED)
        self.first, self._runner = paths[0].stem, asyncio.Runner()
        # Playwright leaves an event loop running in the main thread.
        self._thread = ThreadPoolExecutor(1)

    async def ask(self, name, model=None, **args):
        calls = [call for call in CALLS if name in call.names]
        given = {key: args.pop(key, None) for key in ("handle", *["player"] * (calls[0].on is str))}
        call = resolve(calls, given | {"model": model or self.first}, context := Context(self))
        return await call.answer(context, call.arguments.model_validate(args))

    def __call__(self, name, model=None, **args):
        return self.run(self.ask(name, model, **args))

    def run(self, coroutine):
        """Deferred writes are done when it returns."""
        try:
            return self._thread.submit(self._runner.run, coroutine).result()
        finally:
            self._thread.submit(self._runner.run, self.gateway.flush()).result()

    @property
    def served(self):
        return self.models[self.first]

    def close(self):
        self._thread.submit(self._runner.close).result()
        self._thread.shutdown()
        super().close()
