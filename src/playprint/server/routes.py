"""The calls as HTTP routes, which FastAPI describes in OpenAPI."""

import inspect
import re
from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from playprint.server.call import Call, resolve
from playprint.server.refusal import RefusedError, naming_fields, status_and_message
from playprint.server.schemas import Arguments
from playprint.server.service import Service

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


def refusal(error: Exception) -> Response:
    status, message = status_and_message(error)
    return Response(as_json({"error": message}), status, media_type="application/json")


def add_routes(app: FastAPI, service: Service, calls: Sequence[Call]) -> None:
    for call in calls:
        if call.route:
            method, path = call.route.split()
            app.add_api_route(
                path,
                _endpoint(service, call, re.findall(r"{(\w+)", path)),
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
    app.add_exception_handler(RequestValidationError, _on_invalid)
    app.add_exception_handler(HTTPException, _on_unknown)


def _endpoint(service: Service, call: Call, in_path: list[str]) -> Any:
    async def endpoint(arguments: Arguments | None = None, **given: str) -> Response:
        try:
            _, context = resolve(service, [call], given, None)
            result = await call.answer(context, arguments or call.arguments())
            return Response(as_json(result), media_type="application/json")
        except Exception as error:
            return refusal(error)

    def parameter(
        name: str, kind: Any, default: Any = inspect.Parameter.empty
    ) -> inspect.Parameter:
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default
        )

    parameters = [parameter(name, str) for name in in_path]
    if fields := call.arguments.model_fields:
        optional = not any(field.is_required() for field in fields.values())
        parameters.append(parameter("arguments", call.arguments, *[None] * optional))
    vars(endpoint)["__signature__"] = inspect.Signature(parameters)
    return endpoint


async def _on_invalid(request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    if isinstance(error.body, bytes) and "json" not in request.headers.get("content-type", ""):
        return refusal(RefusedError(415, "Content-Type: send the body as application/json"))
    return refusal(RefusedError(422, naming_fields(error.errors())))


async def _on_unknown(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = refusal(RefusedError(error.status_code, f"{error.detail}; see /openapi.json"))
    response.headers.update(error.headers or {})
    return response
