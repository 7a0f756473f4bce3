"""Which model a chapter is about, what it learned from, and the command that would test it."""

import shlex
from collections.abc import Collection, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

from playprint.model import Model, names_of, roles_of
from playprint.reports.parts import Verdict
from playprint.tables import Roles
from playprint.tables.parsing.paths import TABLE_SUFFIXES, suffix_of


def origin(model: Model[Any]) -> str:
    (file, data), method = names_of(model), model.get_params()["method"]
    return (
        f"Model: {file or 'not saved to a file'} (method {method}). "
        f"Data: {data or 'not recorded in this file'}."
    )


def untested(
    model: Model[Any],
    settings: Collection[str] = (),
    *,
    before: str = "",
    after: str = "",
    advice: str = "",
) -> Verdict:
    """How to find out. `settings` are those that the job's `evaluate` takes as flags.

    `before` and `after` are the job's own arguments around the data, with words in capitals.
    """
    data, own, usual = names_of(model)[1], model.get_params(), _defaults(type(model))
    named = data if suffix_of(Path(data)) in TABLE_SUFFIXES else "YOUR_DATA"
    changed = _changed(own, usual)
    given = {name: value for name, value in changed.items() if name in settings}
    if paper := given.pop("paper", None):
        given |= _changed(paper, _defaults(type(vars(model)["paper"])))
    roles = _changed(roles_of(model).to_dict(), Roles().to_dict())
    roles.pop("whole_vectors", None)  # Only a migration sets it.
    words = ["playprint", model.kind, "evaluate", before, shlex.quote(named), after]
    words += [*_flags(given), *_flags(roles), "--report evaluation.html"]
    text = advice or (
        "It has to be tested on play that it has not seen. This command fits a model to the "
        "earlier part of your data, and tests it on the rest."
    )
    if settings and (lost := sorted(changed.keys() - set(settings))):
        text += f" It leaves {', '.join(lost)} at the default."
    if named != data or before or after:
        text += " Put your files in the place of the words in capitals."
    else:
        text += " Run it in the data's folder."
    text += f" In Python, it is evaluate_{model.kind}."
    return Verdict("untested", text, [" ".join(filter(None, words))])


def _defaults(constructor: type) -> dict[str, Any]:
    return {name: each.default for name, each in signature(constructor).parameters.items()}


def _changed(values: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != usual[name]}


def _flags(values: Mapping[str, Any]) -> list[str]:
    flags = []
    for name, value in values.items():
        flag = name.replace("_", "-")
        if isinstance(value, dict):
            flags += [f"--{flag[:-1]} {shlex.quote('='.join(pair))}" for pair in value.items()]
        elif isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, list):
            # A comma would part one name into two, and a wildcard still finds it.
            names = ",".join(each.replace(",", "?") for each in value)
            flags.append(f"--{flag} {shlex.quote(names)}")
        elif value is not None:
            flags.append(f"--{flag} {shlex.quote(str(value))}")
    return flags
