"""Timing of single calls, and the peak memory of a job."""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np


def seconds_each(call: Callable[[Any], object], arguments: Iterable[Any]) -> np.ndarray:
    """The time of each call but the first ten, which warm the caches."""
    seconds = []
    for argument in arguments:
        start = time.perf_counter()
        call(argument)
        seconds.append(time.perf_counter() - start)
    return np.array(seconds[10:])


def alone(job: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float]:
    """Run a job in a new process. Returns its result, its seconds, and the process's peak in MB."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_measured, job, arguments).result()


def _measured(job: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, float, float]:
    start = time.perf_counter()
    result = job(*arguments)
    seconds = time.perf_counter() - start
    if sys.platform == "linux":  # There, getrusage inherits the parent's peak.
        status = Path("/proc/self/status").read_text()
        return result, seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return result, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
