"""The calls over one WebSocket. A connection's messages are answered in order."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import from_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from playprint.messages import listing
from playprint.server.call import Call, resolve
from playprint.server.refusal import RefusedError, status_and_message
from playprint.server.routes import as_json
from playprint.server.schemas import Answer
from playprint.server.service import Service

_FIELDS = {"id", "call", "model", "args"}
# A connection with a backlog lets the others in after this many seconds.
_TURN = 0.002


class WebSocketEndpoint:
    def __init__(self, service: Service, calls: Sequence[Call]) -> None:
        self._service = service
        self._calls: dict[str, list[Call]] = {}
        for call in calls:
            for name in call.names:
                self._calls.setdefault(name, []).append(call)

    async def converse(self, socket: WebSocket) -> None:
        await socket.accept()
        owner, spent = object(), 0.0
        try:
            with suppress(WebSocketDisconnect, OSError):
                while (event := await socket.receive())["type"] == "websocket.receive":
                    began = time.perf_counter()
                    # Godot sends its text as binary frames unless it is told otherwise.
                    reply = await self._reply(event.get("text") or event.get("bytes") or "", owner)
                    await socket.send_text(reply.decode())
                    if (spent := spent + time.perf_counter() - began) > _TURN:
                        spent = await asyncio.sleep(0, 0.0)
        finally:
            self._service.live.disconnect(owner)

    async def _reply(self, text: str | bytes, owner: object) -> bytes:
        name = None
        try:
            message = _parsed(text)
            name = message.get("id")
            return as_json({"id": name, "result": await self._answer(message, owner)})
        except Exception as error:
            status, words = status_and_message(error)
            return as_json({"id": name, "error": words, "status": status})

    async def _answer(self, message: dict[str, Any], owner: object) -> Answer:
        if unknown := message.keys() - _FIELDS:
            raise RefusedError(
                422, f"{listing(sorted(unknown))}: a message has id, call, model and args"
            )
        name, given = message.get("call"), message.get("args")
        if not isinstance(name, str) or name not in self._calls:
            raise RefusedError(
                404, f"call: there is no {name!r}; there are {', '.join(self._calls)}"
            )
        if not isinstance(given := {} if given is None else given, dict):
            raise RefusedError(422, "args: should be an object")
        calls = self._calls[name]
        # What a route has in its path stands among the arguments here.
        named = {
            key: given.pop(key, None) for key in ("handle", *["player"] * (calls[0].on is str))
        }
        call, context = resolve(
            self._service, calls, named | {"model": message.get("model")}, owner
        )
        return await call.answer(context, call.arguments.model_validate(given))


def _parsed(text: str | bytes) -> dict[str, Any]:
    try:
        message = from_json(text, cache_strings="keys")
    except ValueError as error:
        raise RefusedError(400, f"the message is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise RefusedError(422, "the message should be an object with id, call, model and args")
    return message
