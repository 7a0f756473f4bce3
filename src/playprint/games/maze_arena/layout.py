"""A level's floor plan: a grid of square cells, each of them floor or wall."""

import re
from collections.abc import Iterator
from typing import NamedTuple

CELL = 144.0
"""The width of a corridor: four and a half bodies, so that it has a left and a right side."""

Cell = tuple[int, int]


class Wall(NamedTuple):
    """A solid rectangle."""

    left: float
    bottom: float
    right: float
    top: float


class Spot(NamedTuple):
    """A place on the floor."""

    x: float
    y: float


def cell_at(place: complex) -> Cell:
    return int(place.real // CELL), int(place.imag // CELL)


def centre(cell: Cell) -> complex:
    return complex(cell[0] + 0.5, cell[1] + 0.5) * CELL


class Layout:
    """Read from a drawing: `#` wall, `S` start, `A` armour, `W` weapon, `G` goal, `.` bare floor.

    The drawing's lower left corner is the origin, and y points up.
    """

    def __init__(self, drawing: str) -> None:
        rows = drawing.split()[::-1]
        marks = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        places = {mark: centre(cell) for cell, mark in marks.items()}
        self.floor = frozenset(cell for cell, mark in marks.items() if mark != "#")
        self.starts = tuple(centre(cell) for cell, mark in marks.items() if mark == "S")
        self.items = {
            item: places[mark] for item, mark in (("armor", "A"), ("weapon", "W")) if mark in places
        }
        self.goal = places.get("G")
        self.walls = tuple(
            Wall(run.start() * CELL, y * CELL, run.end() * CELL, (y + 1) * CELL)
            for y, row in enumerate(rows)
            for run in re.finditer("#+", row)
        )

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        x, y = cell
        return (c for c in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if c in self.floor)
