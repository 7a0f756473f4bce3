"""What an operator asks: how busy the server is, and what goes wrong."""

import asyncio
from collections import defaultdict
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel, Field

from playprint.server.call import Call, Context
from playprint.server.schemas import Answer, Arguments, Result
from playprint.server.state.served import Served
from playprint.server.state.service import Service
from playprint.server.store import StoreError, snapshots

_TOTALS = {
    "playprint_workers": "workers",
    "playprint_connections": "connections",
    "playprint_live_objects": "live_objects",
    "playprint_cpu_seconds_total": "cpu_seconds",
}
_OF_CALLS = {
    "playprint_call_seconds_count": "answered",
    "playprint_call_seconds_sum": "seconds",
    "playprint_refusals_total": "refused",
}
_OF_MODELS = {
    "set_aside": "Stored records that the served fit could not learn.",
    "partly_learned": "Stored records that the served fit has learned without some value.",
}


class CallCounts(BaseModel):
    answered: float
    seconds: float = Field(description="That the answered ones took, together.")
    refused: float


class Fault(BaseModel):
    reason: str
    set_aside: bool = Field(description="If not, the records were learned without some value.")
    records: int
    player: str = Field(description="With `id`, one of the records.")
    id: str


class ModelStatus(BaseModel):
    name: str
    kind: str
    fit: str = Field(description="A digest of the file that is served.")
    reload_error: str | None = Field(description="Why a newer file is not.")
    set_aside: int = Field(description="Stored records that this fit could not learn.")
    partly_learned: int
    faults: list[Fault] = Field(description="The commonest reasons for both.")


class Status(Result):
    """Counts are of all workers on this host, since its start."""

    store_error: str | None
    workers: float
    connections: float
    live_objects: float
    cpu_seconds: float
    calls: dict[str, CallCounts]
    models: list[ModelStatus]
    errors: list[dict[str, Any]] = Field(
        description="This worker's latest, each with time, call, status and error."
    )


async def status(context: Context, arguments: Arguments) -> Answer:
    """The load, the latest errors, and the stored records that each model has set aside."""
    service = context.service
    service.count()
    found: Answer = dict.fromkeys(_TOTALS.values(), 0)
    calls: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(_OF_CALLS.values(), 0))
    for family in service.metrics.of_all_workers().collect():
        for sample in family.samples:
            if sample.name in _TOTALS:
                found[_TOTALS[sample.name]] = sample.value
            elif sample.name in _OF_CALLS:
                calls[sample.labels["call"]][_OF_CALLS[sample.name]] += sample.value
    models, store_error = await _models(service, with_reasons=True)
    errors = list(reversed(service.metrics.errors))
    return found | {"store_error": store_error, "calls": calls, "models": models, "errors": errors}


async def prometheus_text(service: Service) -> bytes:
    service.count()
    models, store_error = await _models(service, with_reasons=False)
    # These are the store's, and so the same from every worker.
    families = [GaugeMetricFamily("playprint_store_up", "The store answers.", not store_error)]
    for name, meaning in _OF_MODELS.items():
        families.append(GaugeMetricFamily(f"playprint_records_{name}", meaning, labels=["model"]))
        for model in () if store_error else models:
            families[-1].add_metric([model["name"]], model[name])
    return generate_latest(service.metrics.of_all_workers()) + generate_latest(_Fixed(families))


class _Fixed(Collector):
    def __init__(self, families: list[GaugeMetricFamily]) -> None:
        self._families = families

    def collect(self) -> list[GaugeMetricFamily]:
        return self._families


async def _models(service: Service, *, with_reasons: bool) -> tuple[list[Answer], str | None]:
    """Each one's status, and why the store could not tell its part of that."""
    models, store_error = [], None
    await service.gateway.flush()
    for name, served in list(service.models.items()):
        own = {"name": name, "kind": served.model.kind, "fit": served.fit}
        faults = {"set_aside": 0, "partly_learned": 0, "faults": []}
        try:
            if not store_error:
                faults = await asyncio.to_thread(_faults, served, with_reasons)
        except StoreError as error:
            store_error = str(error)
        models.append(own | {"reload_error": service.reload_errors.get(name)} | faults)
    return models, store_error


def _faults(served: Served[Any], with_reasons: bool) -> Answer:
    asked = served.store, served.name, served.fit
    lost, partly = snapshots.count_faults(*asked)
    reasons = snapshots.commonest_faults(*asked) if with_reasons and (lost or partly) else []
    return {"set_aside": lost, "partly_learned": partly, "faults": reasons}


CALLS = (Call(("status",), "GET /v1/status", None, status, Status, of_others=True),)
