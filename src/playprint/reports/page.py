"""Chapters as one HTML page. All text is escaped, and nothing is fetched."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from playprint.files import StrPath, atomic_path
from playprint.reports import svg
from playprint.reports.parts import Chapter
from playprint.reports.players import scales


def templates() -> Environment:
    return Environment(
        loader=PackageLoader("playprint.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def write_page(chapters: Sequence[Chapter], path: StrPath, *, note: str = "") -> None:
    environment, numbers = templates(), count()
    environment.filters.update(
        inline=lambda picture: svg.inline(picture.figure, picture.title, f"f{next(numbers)}"),
        least_width=svg.least_width,
        outline=svg.outline,
        scales=scales,
        themed=svg.themed,
    )
    script = (files("playprint.reports") / "templates" / "page.js").read_text(encoding="utf-8")
    html = environment.get_template("page.html").render(
        chapters=[replace(each, sections=list(each.sections)) for each in chapters],
        note=note,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with atomic_path(path, "report") as scratch:
        # The browser runs the script only if its bytes are those that were hashed.
        scratch.write_text(html, encoding="utf-8", newline="\n")
