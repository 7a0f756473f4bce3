"""The parts of a report, and the page that holds them. All text is escaped; nothing is fetched."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from playprint.files import StrPath, atomic_path


@dataclass(frozen=True)
class Finding:
    """A headline figure."""

    value: str
    meaning: str


@dataclass(frozen=True)
class Picture:
    """`source` is a data URL. `title` and `caption` are page text, so any script can be shown."""

    source: str
    alt: str
    title: str = ""
    caption: str = ""


@dataclass(frozen=True)
class Key:
    """One entry in the legend of a section's pictures. `mark` is line, dashes or dot."""

    name: str
    colour: str
    mark: str = "line"


@dataclass(frozen=True)
class Section:
    """`columns` pictures stand in a row. The first of `rows` is a table's header."""

    title: str
    text: str
    pictures: Sequence[Picture] = ()
    columns: int = 1
    legend: Sequence[Key] = ()
    rows: Sequence[Sequence[str]] = ()
    folded: bool = False  # whether the table is shown only on a click


@dataclass(frozen=True)
class Chapter:
    title: str
    text: str
    findings: Sequence[Finding]
    sections: Sequence[Section]


def write_page(chapters: Sequence[Chapter], path: StrPath, *, note: str = "") -> None:
    loader = PackageLoader("playprint.reports")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    html = environment.get_template("page.html").render(chapters=chapters, note=note)
    with atomic_path(path, "report") as scratch:
        scratch.write_text(html, encoding="utf-8")
