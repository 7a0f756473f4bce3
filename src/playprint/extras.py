"""The optional dependencies, and what to say when one is missing."""

from importlib import import_module
from typing import Any

from playprint.errors import MissingPartError

# By extra: the module that it brings, and the package that holds the module.
_EXTRAS = {
    "dask": ("distributed", "distributed"),
    "doom": ("vizdoom", "vizdoom"),
    "microrts": ("jpype", "jpype1"),
    "postgres": ("psycopg", "psycopg[binary]"),
    "runtime": ("ziglang", "ziglang"),
    "sc2": ("sc2reader", "sc2reader"),
}


def import_extra(extra: str) -> Any:
    """Import the module that an extra brings, or refuse with the command that installs it."""
    module, package = _EXTRAS[extra]
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingPartError(
            f"this needs playprint's extra {extra} ({error}); install it with: "
            f"pip install {package} (in a checkout: uv sync --extra {extra})"
        ) from error
