"""The pages that are drawn from the code: the API from docstrings, and the commands' help."""

import inspect
import json
import re
from collections.abc import Iterator
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

import typer
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from playprint.cli.app import app
from playprint.model import Model

GAMES = ("gym", "maze_arena", "microrts", "space_navigator", "wubble_arena")
# The modules whose `__all__` is public.
MODULES = ("playprint", "playprint.clustering", *(f"playprint.games.{each}" for each in GAMES))
# Names in no such list, and the records that public docstrings refer to.
FURTHER = (
    "playprint.games.doom.DoomWorld",
    "playprint.tables.RoleOptions",
    "playprint.trajectories.papers.settings.PaperSettings",
)
# A name stands on the page of the package that defines it, or else on `general`.
PAGES = {
    "trajectories": ("Trajectories API", "The guide is [Trajectories](../trajectories.md)."),
    "decisions": ("Decisions API", "The guide is [Decisions](../decisions.md)."),
    "activities": ("Activities API", "The guide is [Activities](../activities.md)."),
    "bots": ("Bots API", "The guide is [Bots](../bots.md)."),
    "strategy": ("Strategy API", "The guide is [Strategy](../strategy.md)."),
    "tables": ("Tables API", "The guides are [Tables](../tables.md) and [Replays](../replays.md)."),
    "general": ("Loading, reports and clustering", "These belong to no one job."),
    "games": ("Games API", "Built-in games, and adapters for engines. Import each by its module."),
    "errors": ("Errors", "[Python API](../api.md#errors) shows which is a kind of which."),
}
HELP_WIDTH = 80  # letters; what a code block shows on a desktop without scrolling


def on_files(files: Files, config: MkDocsConfig) -> None:
    pages = {name: [f"# {title}", opening] for name, (title, opening) in PAGES.items()}
    for name in sorted(_public_names(), key=_reading_order):
        pages[_page_of(name)].append(_entry(name))
    for name, parts in pages.items():
        files.append(File.generated(config, f"api/{name}.md", content="\n\n".join(parts)))

    opening = "What `--help` prints for each command. [Commands](commands.md) gives an overview."
    parts = ["# Command options", opening, *_helps(typer.main.get_command(app), "playprint")]
    files.append(File.generated(config, "command-options.md", content="\n\n".join(parts)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Link the names in api.md to their entries, which a repository browser does not have."""
    if page.file.src_uri != "api.md":
        return markdown
    names = _public_names()

    def linked(code: re.Match[str]) -> str:
        name = f"playprint.{code[1].removeprefix('playprint.')}"
        return f"[{code[0]}][{name}]" if name in names else code[0]

    return re.sub(r"(?<!\[)`([\w.]+)`", linked, markdown)


def _public_names() -> list[str]:
    names = [f"{module}.{own}" for module in MODULES for own in import_module(module).__all__]
    return [name for name in (*names, *FURTHER) if name not in MODULES]


def _page_of(name: str) -> str:
    home = name if name.count(".") > 1 else resolve_name(name).__module__
    package = home.split(".")[1].replace("formats", "tables")
    return package if package in PAGES else "general"


def _reading_order(name: str) -> tuple[object, ...]:
    """By module. In each, the model leads, then the classes, the functions and the evaluation."""
    module, value = name.rpartition(".")[0], resolve_name(name)
    evaluates = "evaluat" in name.lower()
    return module, not name.endswith("Model"), evaluates, inspect.isclass(value) == evaluates


def _entry(name: str) -> str:
    value, options = resolve_name(name), dict[str, object]()
    if name.startswith("playprint.games."):
        options["toc_label"] = name.removeprefix("playprint.games.")
        options["show_if_no_docstring"] = not callable(value)  # A constant shows its value.
    elif inspect.isclass(value):
        # Only playprint makes a class that has no `Args`, so its constructor is left out.
        options["merge_init_into_class"] = "Args:" in (value.__doc__ or "")
        if issubclass(value, Model):
            options["members"] = _own_methods_first(value)
    return f"::: {name}\n    options: {json.dumps(options)}"


def _own_methods_first(model: type) -> list[str]:
    members = (each for base in model.__mro__ for each in vars(base).items())
    methods = (name for name, m in members if inspect.isroutine(m) or isinstance(m, property))
    return [name for name in dict.fromkeys(methods) if not name.startswith("_")]


def _helps(command: Any, name: str, parent: Any = None) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=HELP_WIDTH)
    if parent:
        yield f"{'#' * len(context.command_path.split())} {context.command_path}"
    yield f"```text\n{command.get_help(context)}\n```"
    for own, each in getattr(command, "commands", {}).items():
        yield from _helps(each, own, context)
