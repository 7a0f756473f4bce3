"""The calls as HTTP routes, which FastAPI describes in OpenAPI."""

import inspect
import re
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from pydantic_core import to_json
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.exceptions import HTTPException

from playprint.server.call import Call, Context, resolve
from playprint.server.metrics import Metrics
from playprint.server.refusal import RefusedError, for_a_player, naming_fields, status_and_message
from playprint.server.schemas import Arguments
from playprint.server.state.service import Service

CALLER = "playprint.caller"
"""The key under which the guard leaves the caller in a request's scope."""

# Generated clients are named after the tags, which therefore stay when a module is renamed.
_TAGS = {
    "trajectories": "trajectory",
    "decisions": "decision",
    "activities": "activity",
    "bots": "bot",
    "rows": "recording",
}


class Refusal(BaseModel):
    error: str = Field(description="What is wrong, beginning with the field where there is one.")


def as_json(value: object) -> bytes:
    return to_json(value, inf_nan_mode="null")


def refusal(
    error: Exception, metrics: Metrics, call: str = "", to_player: bool = False
) -> Response:
    status, message = status_and_message(error)
    metrics.refused(call, status, message)
    message = for_a_player(error, message) if to_player else message
    headers = {"Retry-After": "1"} if status in (429, 503) else None
    return Response(as_json({"error": message}), status, headers, "application/json")


class _AnyText(PathConvertor):
    """Starlette's own `path` stops at a newline, which a player's name may hold."""

    regex = r"[\s\S]*"


register_url_convertor("player_name", _AnyText())


def add_routes(app: FastAPI, service: Service, calls: Sequence[Call]) -> None:
    for call in calls:
        if call.route:
            method, path = call.route.split()
            app.add_api_route(
                path.replace(":path}", ":player_name}"),
                _endpoint(service, call, re.findall(r"{(\w+)", path), method),
                methods=[method],
                name=call.names[0],
                description=inspect.getdoc(call.run),
                tags=[_TAGS.get(module := call.run.__module__.rpartition(".")[2], module)],
                responses={
                    200: {"model": call.result},
                    "4XX": {"model": Refusal},
                    503: {"model": Refusal},
                },
            )
    app.add_exception_handler(RequestValidationError, partial(_on_invalid, service.metrics))
    app.add_exception_handler(HTTPException, partial(_on_unknown, service.metrics))


def _endpoint(service: Service, call: Call, in_path: list[str], method: str) -> Any:
    async def endpoint(
        request: Request, arguments: Arguments | None = None, **given: str
    ) -> Response:
        try:
            resolve([call], given, context := Context(service, None, request.scope[CALLER]))
            result = await call.answer(context, arguments or call.arguments())
            return Response(as_json(result), media_type="application/json")
        except Exception as error:
            return refusal(error, service.metrics, call.names[0], bool(request.scope[CALLER]))

    def parameter(
        name: str, kind: Any, default: Any = inspect.Parameter.empty
    ) -> inspect.Parameter:
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default
        )

    parameters = [parameter("request", Request), *(parameter(name, str) for name in in_path)]
    if (fields := call.arguments.model_fields) and method == "GET":
        parameters.append(parameter("arguments", Annotated[call.arguments, Query()]))
    elif fields:
        optional = not any(field.is_required() for field in fields.values())
        parameters.append(parameter("arguments", call.arguments, *[None] * optional))
    vars(endpoint)["__signature__"] = inspect.Signature(parameters)
    return endpoint


async def _on_invalid(metrics: Metrics, request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    if isinstance(error.body, bytes) and "json" not in request.headers.get("content-type", ""):
        refused = RefusedError(415, "Content-Type: send the body as application/json")
    else:
        refused = RefusedError(422, naming_fields(error.errors()))
    return refusal(refused, metrics, getattr(request.scope.get("route"), "name", ""))


async def _on_unknown(metrics: Metrics, request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = refusal(RefusedError(error.status_code, f"{error.detail}; see /docs"), metrics)
    response.headers.update(error.headers or {})
    return response
