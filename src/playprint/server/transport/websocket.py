"""A WebSocket connection, which uvicorn hands over once it has seen the request for one.

`websockets` does the handshake and all rarer frames. A message in one frame is read here, since
the general way, through that library and ASGI, takes longer than most calls do.
"""

import asyncio
from collections import deque
from contextlib import ExitStack
from time import perf_counter
from typing import Any

from uvicorn.server import ServerState
from websockets import frames
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from playprint.server import limits
from playprint.server.refusal import RefusedError
from playprint.server.transport.conversation import Conversation, Switchboard

_WHOLE_MESSAGES = (0x80 | Opcode.TEXT, 0x80 | Opcode.BINARY)  # a frame's first byte
_LENGTH_BYTES = {126: 2, 127: 8}  # that follow where the second byte has this in place of one
_MASK_BYTES = 4
_MOST_WAITING = 16  # messages, before the connection is no longer read
_TURN_SECONDS = 0.002  # after which a connection with a backlog lets the others in
_PING_SECONDS = 20  # of silence. After as many again, the other end is taken to be gone.


class WebSocket(asyncio.Protocol):
    """Its messages are answered in order. Those that came before it closed still take effect."""

    def __init__(self, switchboard: Switchboard, server_state: ServerState, **_: object) -> None:
        self._switchboard, self._server = switchboard, server_state
        self._library = ServerProtocol(max_size=limits.BODY_BYTES)
        self._loop, self._held = asyncio.get_running_loop(), ExitStack()
        self._unread = bytearray()
        self._begun: bytearray | None = None  # a message whose last fragment is still to come
        self._waiting: deque[bytes] = deque()
        self._wake = self._loop.create_future()
        self._can_write, self._is_stopping, self._silences = True, False, 0

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport
        self._server.connections.add(self)  # type: ignore[arg-type]
        self._timer = self._loop.call_later(_PING_SECONDS, self._check_silence)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        self._timer.cancel()
        self._held.close()
        self._notify()

    def data_received(self, data: bytes) -> None:
        self._silences = 0
        if self._library.state is State.CONNECTING:
            return self._hand_on(data)
        self._unread += data
        while not self._transport.is_closing() and self._take_frame():
            pass
        if len(self._waiting) > _MOST_WAITING:
            self._transport.pause_reading()
        return self._notify()

    def pause_writing(self) -> None:
        self._can_write = False
        self._transport.pause_reading()  # or the answers to its pings would pile up

    def resume_writing(self) -> None:
        self._can_write = True
        self._notify()

    def shutdown(self) -> None:
        """uvicorn is stopping. The call under way is still answered."""
        self._is_stopping = True
        self._notify()

    def _take_frame(self) -> bool:
        """False if the next one has not all arrived."""
        unread = self._unread
        if len(unread) < 2:
            return False
        size = unread[1] & 0x7F
        mask = 2 + _LENGTH_BYTES.get(size, 0)
        if mask > 2:
            size = int.from_bytes(unread[2:mask])
        is_sound = unread[1] & 0x80 and size <= limits.BODY_BYTES
        start = mask + _MASK_BYTES
        # The library fails the connection at the header of a frame that is not sound.
        end = start + size if is_sound else mask
        if len(unread) < end:
            return False
        if is_sound and unread[0] in _WHOLE_MESSAGES and self._begun is None:
            self._waiting.append(frames.apply_mask(unread[start:end], unread[mask:start]))  # type: ignore[attr-defined]
        else:
            self._hand_on(bytes(unread[:end]))
        del unread[:end]
        return True

    def _hand_on(self, data: bytes) -> None:
        self._library.receive_data(data)
        for event in self._library.events_received():
            if isinstance(event, Request):
                self._open(event)
            elif isinstance(event, Frame) and event.opcode in frames.DATA_OPCODES:
                self._begun = self._begun or bytearray()
                self._begun += event.data
                if event.fin:
                    self._waiting.append(bytes(self._begun))
                    self._begun = None
        self._flush()

    def _open(self, request: Request) -> None:
        try:
            conversation = self._held.enter_context(self._switchboard.opened(request))
        except RefusedError as error:
            return self._library.send_response(self._switchboard.refusal(self._library, error))
        self._library.send_response(self._library.accept(request))
        self._server.tasks.add(task := self._loop.create_task(self._answer_all(conversation)))
        return task.add_done_callback(self._server.tasks.discard)

    def _flush(self) -> None:
        """The library gives nothing, as the last of its output, when the connection is to end."""
        for data in self._library.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
            else:
                self._transport.close()

    async def _answer_all(self, conversation: Conversation) -> None:
        transport, spent = self._transport, 0.0
        try:
            while not self._is_stopping and (self._waiting or not transport.is_closing()):
                if not (self._waiting and (self._can_write or transport.is_closing())):
                    if self._can_write and not transport.is_reading():
                        transport.resume_reading()
                    self._wake, spent = self._loop.create_future(), 0.0
                    await self._wake
                    continue
                began = perf_counter()
                reply = await conversation.reply(self._waiting.popleft())
                if not transport.is_closing():
                    transport.write(_header(len(reply)) + reply)
                self._silences = 0
                if (spent := spent + perf_counter() - began) > _TURN_SECONDS and self._waiting:
                    spent = await asyncio.sleep(0, 0.0)
        finally:
            conversation.end()
            self._close(CloseCode.SERVICE_RESTART)

    def _notify(self) -> None:
        if not self._wake.done():
            self._wake.set_result(None)

    def _check_silence(self) -> None:
        self._timer = self._loop.call_later(_PING_SECONDS, self._check_silence)
        self._silences += 1
        if self._silences > 2:
            self._transport.abort()
        elif self._silences == 2 and self._library.state is State.OPEN:
            self._library.send_ping(b"")
            self._flush()

    def _close(self, code: CloseCode) -> None:
        if self._library.state is State.OPEN:
            self._library.fail(code)
            self._flush()
        self._transport.close()


def _header(size: int) -> bytes:
    """Of a frame that holds a whole text."""
    if size < 126:
        return bytes((0x81, size))
    return b"\x81\x7e" + size.to_bytes(2) if size < 2**16 else b"\x81\x7f" + size.to_bytes(8)
