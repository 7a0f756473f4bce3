"""What a report is made of. A page and a notebook show the same parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from playprint.kernels import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Rows = Sequence[Sequence[str]]
"""A table. The first row is its header."""

Grade = Literal["good", "fair", "poor", "unsure", "trivial", "untested"]
ANSWERS: dict[Grade, str] = {
    "good": "Yes.",
    "fair": "Partly.",
    "poor": "No.",
    "unsure": "Too little was tested to say.",
    "trivial": "There was nothing to get wrong.",
    "untested": "A model alone cannot say.",
}


@dataclass(frozen=True)
class Finding:
    """A headline figure."""

    value: str
    meaning: str


@dataclass(frozen=True)
class Verdict:
    """The answer to "Is that good?", with its reasons, and any `commands` that would tell more."""

    grade: Grade
    text: str
    commands: Sequence[str] = ()

    @property
    def answer(self) -> str:
        return ANSWERS[self.grade]


@dataclass(frozen=True)
class Picture:
    """`title` stands above the figure. It and `caption` are page text, in any script."""

    figure: "Figure"
    title: str
    caption: str = ""


@dataclass(frozen=True)
class Key:
    """One entry in the legend of a section's pictures."""

    name: str
    colour: str
    mark: Literal["line", "dashes", "dot"] = "line"


@dataclass(frozen=True)
class Replay:
    """An animated SVG that repeats after `seconds`. Names in it have been escaped."""

    svg: str
    seconds: float
    title: str
    legend: Sequence[Key]


@dataclass(frozen=True)
class Trait:
    """One measure of a player and of the typical player: as numbers, and as they are shown."""

    name: str
    own: float
    usual: float
    own_text: str
    usual_text: str


@dataclass(frozen=True)
class Sketch:
    """Lines of (x, y) within the unit square. `dotted` ones mark each point, to show the pace."""

    lines: Sequence[Floats]
    dotted: bool = False


@dataclass(frozen=True)
class Portrait:
    """One player. Their `sketch` is drawn over the gallery's backdrop of that number."""

    name: str
    played: str
    description: str
    traits: Sequence[Trait]
    sketch: Sketch | None = None
    backdrop: int = 0


@dataclass(frozen=True)
class Gallery:
    """Players to search among. `left_out` more are known, but have no portrait."""

    portraits: Sequence[Portrait]
    left_out: int
    backdrops: Sequence[Sketch] = ()


@dataclass(frozen=True)
class Statistics:
    """The part of a section that is shown only to those who unfold it."""

    text: str = ""
    rows: Rows = ()
    pictures: Sequence[Picture] = ()
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    pictures: Sequence[Picture] = ()
    legend: Sequence[Key] = ()
    rows: Rows = ()
    replays: Sequence[Replay] = ()
    gallery: Gallery | None = None
    statistics: Sequence[Statistics] = ()


@dataclass(frozen=True)
class Chapter:
    """`sections` may be a generator, so that a summary draws no more than it shows.

    `origin` names the model and the data, and `setting` says what game they are from.
    """

    title: str
    question: str
    learned: str
    verdict: Verdict | None
    findings: Sequence[Finding]
    sections: Iterable[Section]
    origin: str = ""
    setting: str = ""
