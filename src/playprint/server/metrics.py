"""What an operator watches: counts for Prometheus, and the latest errors."""

import os
import time
from collections import defaultdict, deque
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.multiprocess import MultiProcessCollector

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
"""Names the folder in which several workers add up their figures."""

# In seconds, and closest about a frame.
_BUCKETS = (0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 0.3, 1, 3, 10)
_LATEST_ERRORS = 50


class Metrics:
    """No label holds a player's name. The `errors` may, so an erasure clears them."""

    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()
        self.errors: deque[dict[str, Any]] = deque(maxlen=_LATEST_ERRORS)
        self._seconds = Histogram(
            "playprint_call_seconds", "Answered calls.", ["call"], buckets=_BUCKETS, registry=own
        )
        self._refusals = Counter(
            "playprint_refusals", "Calls that were not answered.", ["call", "status"], registry=own
        )
        self._cpu = Counter("playprint_cpu_seconds", "Of all workers.", registry=own)
        self._cpu_counted = 0.0
        self._answered: dict[str, list[float]] = defaultdict(list)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            summed = {"registry": own, "multiprocess_mode": "livesum"}
            return Gauge(f"playprint_{name}", meaning, labels, **summed)  # type: ignore[arg-type]

        gauge("workers", "Processes that answer calls.").set(1)
        self.connections = gauge("connections", "Open connections.")
        self.live_objects = gauge("live_objects", "Ghosts, bots, watches and games.")
        self.profiles = gauge("profiles_in_memory", "Loaded profiles.", "model")
        self.reload_failed = gauge("reload_failed", "A new file could not be served.", "model")

    def answered(self, call: str, seconds: float) -> None:
        self._answered[call].append(seconds)

    def refused(self, call: str, status: int, message: str) -> None:
        self._refusals.labels(call, status).inc()
        self.errors.append({"time": time.time(), "call": call, "status": status, "error": message})

    def update(self) -> None:
        """The histogram is several times quicker when it is told many calls at once."""
        while self._answered:
            call, times = self._answered.popitem()
            histogram = self._seconds.labels(call)
            for seconds in times:
                histogram.observe(seconds)
        self._cpu.inc((spent := time.process_time()) - self._cpu_counted)
        self._cpu_counted = spent

    def of_all_workers(self) -> CollectorRegistry:
        if FOLDER_VARIABLE not in os.environ:
            return self._registry
        MultiProcessCollector(summed := CollectorRegistry())  # type: ignore[no-untyped-call]
        return summed
