"""The calls as messages, which is how they go over a WebSocket."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from pydantic_core import from_json
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from playprint.messages import listing
from playprint.server.call import Call, Context, resolve
from playprint.server.refusal import RefusedError, for_a_player, status_and_message
from playprint.server.schemas import Answer
from playprint.server.state.service import Service
from playprint.server.tokens import Allowances, Caller
from playprint.server.transport.guard import Access
from playprint.server.transport.routes import as_json

_FIELDS = {"id", "call", "model", "args"}


class Switchboard:
    """What all connections share. `calls` has those of each name."""

    def __init__(
        self, service: Service, access: Access, allowances: Allowances, calls: Sequence[Call]
    ) -> None:
        self.service, self._access, self.allowances = service, access, allowances
        self.calls: dict[str, list[Call]] = {}
        for call in calls:
            for name in call.names:
                self.calls.setdefault(name, []).append(call)

    @contextmanager
    def opened(self, request: Request) -> Iterator["Conversation"]:
        """For as long as the connection lasts, unless it is refused."""
        path, _, query = request.path.partition("?")
        headers = {name.lower(): value for name, value in request.headers.raw_items()}
        caller = self._access.check(path, query, headers, is_websocket=True)
        if path != "/v1/ws":
            raise RefusedError(404, "the WebSocket is at /v1/ws")
        with self.allowances.connection(caller) if caller else nullcontext():
            if caller:
                self.allowances.spend(caller, 0)
            yield Conversation(self, caller)

    def refusal(self, library: ServerProtocol, error: RefusedError) -> Response:
        status, words = status_and_message(error)
        self.service.metrics.refused("", status, words)
        response = library.reject(status, as_json({"error": words}).decode())
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "application/json"
        return response


class Conversation:
    """One connection's calls. It owns the live objects that they make."""

    def __init__(self, switchboard: Switchboard, caller: Caller | None) -> None:
        self._service, self._calls = switchboard.service, switchboard.calls
        self._allowances, self._caller = switchboard.allowances, caller

    async def reply(self, text: bytes) -> bytes:
        message: dict[str, Any] = {}
        try:
            try:
                message = _parsed(text)
            finally:
                if self._caller:
                    self._allowances.spend(self._caller, len(text))
            return as_json({"id": message.get("id"), "result": await self._answer(message)})
        except Exception as error:
            status, words = status_and_message(error)
            calls = self._calls.get(name) if isinstance(name := message.get("call"), str) else None
            self._service.metrics.refused(calls[0].names[0] if calls else "", status, words)
            words = for_a_player(error, words) if self._caller else words
            return as_json({"id": message.get("id"), "error": words, "status": status})

    def end(self) -> None:
        self._service.live.disconnect(self)

    async def _answer(self, message: dict[str, Any]) -> Answer:
        if not message.keys() <= _FIELDS:
            unknown = listing(sorted(message.keys() - _FIELDS))
            raise RefusedError(422, f"{unknown}: a message has id, call, model and args")
        name, given = message.get("call"), message.get("args")
        if not isinstance(name, str) or name not in self._calls:
            raise RefusedError(
                404, f"call: there is no {name!r}; there are {', '.join(self._calls)}"
            )
        if not isinstance(given := {} if given is None else given, dict):
            raise RefusedError(422, "args: should be an object")
        calls = self._calls[name]
        # What a route has in its path stands among the arguments here.
        named = {"model": message.get("model"), "handle": given.pop("handle", None)}
        if calls[0].on is str:
            named["player"] = given.pop("player", None)
        call = resolve(calls, named, context := Context(self._service, self, self._caller))
        return await call.answer(context, call.arguments.model_validate(given))


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        message = from_json(text, cache_strings="keys")
    except ValueError as error:
        raise RefusedError(400, f"the message is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise RefusedError(422, "the message should be an object with id, call, model and args")
    return message
