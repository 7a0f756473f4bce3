"""A server in its own process, and players who call it on time whether or not it keeps up."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import uvloop

CALLS = ("predict", "predict", "ping", "predict", "learn", "predict", "predict")
"""What each player sends in a second."""

_UPGRADE = (
    b"GET /v1/ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_LAST_ANSWER_SECONDS = 60


@dataclass(frozen=True)
class Running:
    """It needs Linux's /proc."""

    pid: int
    port: int
    start_seconds: float

    def cpu_seconds(self) -> float:
        ticks = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1e3


@contextmanager
def serving(*arguments: object, env: Mapping[str, str] | None = None) -> Iterator[Running]:
    command = [sys.executable, "-P", "-m", "playprint", "serve", *map(str, arguments), "--port=0"]
    began = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, env=env, **pipes) as server:
        try:
            port = int(re.search(r":(\d+)$", server.stdout.readline())[1])
            yield Running(server.pid, port, time.perf_counter() - began)
        finally:
            server.terminate()


@dataclass(frozen=True)
class Load:
    """The `seconds` from when each call was sent to its answer, and the server's CPU for all."""

    seconds: np.ndarray
    errors: int
    cpu_seconds: float


class _Player(asyncio.Protocol):
    """A bare WebSocket. A library's client would take more of this machine than the server does."""

    def __init__(self, seconds: list[float], errors: list[bytes]) -> None:
        self.sent, self._seconds, self._errors = deque[float](), seconds, errors
        self._buffer, self.is_open = b"", asyncio.Event()

    def connection_made(self, transport: asyncio.Transport) -> None:
        self._write = transport.write
        self._write(_UPGRADE)

    def send(self, text: bytes, opcode: int = 1) -> None:
        size = len(text)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        self._write(bytes([0x80 | opcode]) + length + bytes(4) + text)

    def data_received(self, data: bytes) -> None:
        if not self.is_open.is_set():
            assert data.startswith(b"HTTP/1.1 101"), data
            return self.is_open.set()
        data = self._buffer + data
        while len(data) >= 4:
            start, size = (2, data[1]) if data[1] < 126 else (4, int.from_bytes(data[2:4]))
            if len(data) < start + size:
                break
            opcode, text, data = data[0] & 15, data[start : start + size], data[start + size :]
            if opcode == 9:
                self.send(text, 10)
                continue
            self._seconds.append(time.perf_counter() - self.sent.popleft())
            if b'"result"' not in text[:30]:
                self._errors.append(text)
        self._buffer = data
        return None


def load(server: Running, strokes: Sequence[dict], players: int, seconds: int) -> Load:
    """Each player makes `CALLS` at random moments of every second."""
    return uvloop.run(_load(server, list(map(_messages, strokes)), players, seconds))


def _messages(stroke: dict) -> dict[str, bytes]:
    ends = {"start": stroke["points"][0][1:], "goal": stroke["points"][-1][1:]}
    own = {"player": "PLAYER", "objects": stroke["objects"]}
    arguments = {"ping": {}, "predict": own | ends, "learn": own | stroke | {"id": "ID"}}
    return {
        name: json.dumps({"id": "1", "call": name, "model": "ghost", "args": args}).encode()
        for name, args in arguments.items()
    }


async def _load(server: Running, messages: list[dict], players: int, seconds: int) -> Load:
    loop, rng = asyncio.get_running_loop(), np.random.default_rng(players)
    times, errors, connections = list[float](), list[bytes](), []
    for _ in range(players):
        opened = loop.create_connection(lambda: _Player(times, errors), "127.0.0.1", server.port)
        connections.append(await opened)
        await connections[-1][1].is_open.wait()
    shape = players, seconds * len(CALLS)
    moments = np.sort(np.arange(shape[1]) // len(CALLS) + rng.random(shape), axis=1)
    order = np.unravel_index(moments.argsort(axis=None), shape)
    chosen = rng.integers(len(messages), size=moments.size)
    plan = zip(*(each.tolist() for each in (moments[order], *order, chosen)), strict=True)
    idle, began = server.cpu_seconds(), time.perf_counter()
    for moment, number, turn, stroke in plan:
        while time.perf_counter() < began + moment:
            await asyncio.sleep(0.001)
        text = messages[stroke][CALLS[(turn + number) % len(CALLS)]]
        player = connections[number][1]
        player.sent.append(time.perf_counter())
        player.send(text.replace(b"PLAYER", b"p%d" % number).replace(b"ID", b"%r" % (began + turn)))
    async with asyncio.timeout(_LAST_ANSWER_SECONDS):
        while len(times) < moments.size:
            await asyncio.sleep(0.01)
    busy = server.cpu_seconds() - idle
    for transport, _ in connections:
        transport.close()
    return Load(np.array(times), len(errors), busy)
