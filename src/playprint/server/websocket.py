"""The calls over one WebSocket. A connection's messages are answered in order."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import from_json
from starlette.types import Receive, Scope, Send

from playprint.messages import listing
from playprint.server.call import Call, Context, resolve
from playprint.server.refusal import RefusedError, status_and_message
from playprint.server.routes import CALLER, as_json
from playprint.server.schemas import Answer
from playprint.server.service import Service
from playprint.server.tokens import Allowances

_FIELDS = {"id", "call", "model", "args"}
# A connection with a backlog lets the others in after this many seconds.
_TURN = 0.002


class WebSocketEndpoint:
    """It speaks ASGI itself, as each layer between costs a good part of a call's time."""

    def __init__(self, service: Service, calls: Sequence[Call], allowances: Allowances) -> None:
        self._service, self._allowances = service, allowances
        self._calls: dict[str, list[Call]] = {}
        for call in calls:
            for name in call.names:
                self._calls.setdefault(name, []).append(call)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        owner, caller, spent = object(), scope[CALLER], 0.0
        try:
            # uvicorn raises the second for an answer to a connection that it has closed.
            with suppress(OSError, RuntimeError):
                await receive()
                await send({"type": "websocket.accept"})
                while (event := await receive())["type"] == "websocket.receive":
                    began = time.perf_counter()
                    # Godot sends its text as binary frames unless it is told otherwise.
                    text = event.get("text") or event.get("bytes") or ""
                    reply = await self._reply(text, Context(self._service, owner, caller))
                    await send({"type": "websocket.send", "text": reply.decode()})
                    if (spent := spent + time.perf_counter() - began) > _TURN:
                        spent = await asyncio.sleep(0, 0.0)
        finally:
            self._service.live.disconnect(owner)

    async def _reply(self, text: str | bytes, context: Context) -> bytes:
        message: dict[str, Any] = {}
        try:
            try:
                message = _parsed(text)
            finally:
                if context.caller:
                    self._allowances.spend(context.caller, len(text))
            return as_json(
                {"id": message.get("id"), "result": await self._answer(message, context)}
            )
        except Exception as error:
            status, words = status_and_message(error)
            calls = self._calls.get(name) if isinstance(name := message.get("call"), str) else None
            self._service.metrics.refused(calls[0].names[0] if calls else "", status, words)
            return as_json({"id": message.get("id"), "error": words, "status": status})

    async def _answer(self, message: dict[str, Any], context: Context) -> Answer:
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
        call = resolve(calls, named, context)
        return await call.answer(context, call.arguments.model_validate(given))


def _parsed(text: str | bytes) -> dict[str, Any]:
    try:
        message = from_json(text, cache_strings="keys")
    except ValueError as error:
        raise RefusedError(400, f"the message is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise RefusedError(422, "the message should be an object with id, call, model and args")
    return message
