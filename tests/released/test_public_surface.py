"""A program that was written against a release keeps working: nothing that it could use may go.

`surface.txt` has one promise a line. At a release, run this file to add the new ones.
"""

import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path

import typer

import playprint as pp

HERE = Path(__file__).parent
LISTED = HERE / "surface.txt"
# The modules whose `__all__` is public, and further names that the docs show.
MODULES = (
    "playprint",
    "playprint.clustering",
    "playprint.games.gym",
    "playprint.games.maze_arena",
    "playprint.games.microrts",
    "playprint.games.space_navigator",
    "playprint.games.wubble_arena",
)
FURTHER = {"playprint.games.doom": ["DoomWorld"]}
# Only playprint makes these, so their constructors promise nothing.
MADE_BY_US = re.compile(r"playprint\.(Bot|Match|Watch|Table|World|\w+Evaluation)$")


def of_signature(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for at, each in enumerate(parameters):
        if each.kind == each.VAR_KEYWORD:
            options = getattr(each.annotation, "__args__", [None])[0]
            yield from (f"{name}({key}=)" for key in getattr(options, "__annotations__", ()))
            continue
        if each.kind != each.VAR_POSITIONAL:
            yield f"{name}({each.name}=)"
        if each.kind != each.KEYWORD_ONLY:
            yield f"{name} takes {each.name} in place {at}"
        if each.default is not each.empty:
            simple = isinstance(each.default, str | int | float | tuple | None)
            yield f"{name} defaults {each.name}" + (f" to {each.default!r}" if simple else "")
    required = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    yield f"{name} needs only {', '.join(sorted(required)) or 'nothing'}"


def of_class(name, cls):
    if issubclass(cls, BaseException):
        yield from (f"{name} is a {base.__name__}" for base in cls.__mro__[1:-2])
        return
    if not MADE_BY_US.match(name):
        yield from of_signature(name, cls)
    fields = (
        [each.name for each in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )
    for member in {*dir(cls), *fields}:
        if not member.startswith("_"):
            yield f"{name}.{member}"
            value = getattr(cls, member, None)
            if inspect.isfunction(value) or inspect.ismethod(value):
                yield from of_signature(f"{name}.{member}", value)


def python_names():
    for module, names in ({m: import_module(m).__all__ for m in MODULES} | FURTHER).items():
        for own in names:
            name, value = f"{module}.{own}", getattr(import_module(module), own)
            yield name
            if inspect.isclass(value):
                yield from of_class(name, value)
            elif inspect.isfunction(value):
                yield from of_signature(name, value)
    for model in (pp.TrajectoryModel, pp.ActivityModel, pp.BotModel, pp.StrategyModel):
        yield from (f"playprint.{model.__name__}().{a}" for a in vars(model()) if a[0] != "_")


def of_command(name, command):
    yield name
    for place, each in enumerate(p for p in command.params if p.param_type_name == "argument"):
        yield f"{name} takes {each.name} in place {place}"
    for each in (p for p in command.params if p.param_type_name == "option"):
        yield from (f"{name} {flag}" for flag in [*each.opts, *each.secondary_opts])
        if "|" in (each.metavar or ""):
            yield from (f"{name} {each.opts[0]} {choice}" for choice in each.metavar.split("|"))
        if isinstance(each.default, str | int | float):
            yield f"{name} {each.opts[0]} defaults to {each.default!r}"
        if each.envvar:
            yield f"{name} reads {each.envvar}"
    required = sorted(each.opts[0] for each in command.params if each.required)
    yield f"{name} needs only {', '.join(required) or 'nothing'}"
    for own, each in getattr(command, "commands", {}).items():
        yield from of_command(f"{name} {own}", each)


def commands():
    from playprint.cli.app import app

    return of_command("$ playprint", typer.main.get_command(app))


def calls():
    from playprint.server.calls import CALLS

    for call in CALLS:
        name = call.route or f"WebSocket {call.names[0]}"
        yield from (f"{name} is the message {each}" for each in call.names)
        fields = call.arguments.model_fields
        yield from (f"{name} takes {field}" for field in fields)
        required = sorted(field for field in fields if fields[field].is_required())
        yield f"{name} needs only {', '.join(required) or 'nothing'}"
        yield from (f"{name} answers {field}" for field in call.result.model_fields)


def surface():
    return {*python_names(), *commands(), *calls()}


def holds(promise, offered):
    """Needing less than before is no break."""
    name, found, needed = promise.partition(" needs only ")
    if not found:
        return promise in offered
    now = [each.removeprefix(name + found) for each in offered if each.startswith(name + found)]
    return any(set(each.split(", ")) <= {*needed.split(", "), "nothing"} for each in now)


def test_nothing_that_was_released_has_gone():
    offered = surface()
    promised = LISTED.read_text(encoding="utf-8").splitlines()
    assert len(promised) > 1000
    assert [promise for promise in promised if not holds(promise, offered)] == []


def test_a_new_required_argument_is_a_break():
    assert holds("f needs only a, b", {"f needs only a"})
    assert not holds("f needs only a", {"f needs only a, b"})


if __name__ == "__main__":
    before = LISTED.read_text(encoding="utf-8").splitlines() if LISTED.exists() else []
    LISTED.write_text("\n".join(sorted({*before, *surface()})) + "\n", encoding="utf-8")
