"""Several workers on one port. One that dies is replaced."""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from prometheus_client.multiprocess import mark_process_dead

from playprint.errors import InputError, PlayprintError
from playprint.server.metrics import FOLDER_VARIABLE
from playprint.server.processes.worker import Setup, work

_RETRY_SECONDS = 2  # before a worker that could not start is tried again


def supervise(setup: Setup, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Until an interrupt. `ready` is called once all workers are warm."""
    running: list[BaseProcess] = []

    def start() -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        running.append(context.Process(target=_child, args=(setup, listener, theirs)))
        with theirs:
            running[-1].start()
        return ours

    with tempfile.TemporaryDirectory(prefix="playprint-metrics-") as folder:
        os.environ[FOLDER_VARIABLE] = folder
        try:
            for pipe in [start() for _ in range(setup.workers)]:
                if fault := _outcome(pipe):
                    raise InputError(fault)
            ready()
            while True:
                wait([each.sentinel for each in running])
                for dead in [each for each in running if not each.is_alive()]:
                    running.remove(dead)
                    mark_process_dead(dead.pid)  # type: ignore[no-untyped-call]
                    logging.getLogger("playprint").warning("A worker ended; starting another")
                    if fault := _outcome(start()):
                        logging.getLogger("playprint").warning("It could not start: %s", fault)
                        time.sleep(_RETRY_SECONDS)
        finally:
            for each in running:
                each.terminate()
            for each in running:
                each.join()


def _outcome(pipe: Connection) -> str:
    """Wait for a worker to start. Returns why it could not."""
    with pipe:
        try:
            return str(pipe.recv())
        except EOFError:
            return "a worker ended before it was ready"


def _child(setup: Setup, listener: socket.socket, pipe: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        work(setup, listener, lambda: pipe.send(""))
    except PlayprintError as error:
        pipe.send(str(error))
    except KeyboardInterrupt:
        pass


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
