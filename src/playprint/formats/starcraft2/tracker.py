"""Follows the tracker events of a game, and notes a side's state at each statistics record."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playprint.formats.starcraft2.units import KINDS, MADE_OF, RACE_OF_WORKER, kind_of

# The numbers of events and of their fields are those of Blizzard's replay protocol.
_STATISTICS, _BORN, _DIED, _TYPE_CHANGED, _UPGRADED, _BEGUN, _FINISHED = 0, 1, 2, 4, 5, 6, 7

# Each is a sum of fields. Values come as minerals and gas, of army, economy and technology.
STAT_FIELDS = {
    "minerals": (0,),
    "gas": (1,),
    "mineral_rate": (2,),
    "gas_rate": (3,),
    "workers": (4,),
    "supply_used": (29,),
    "supply_cap": (30,),
    "value_in_progress": range(5, 11),
    "value_lost": range(17, 23),
    "value_killed": range(23, 29),
    "army_value": (11, 14),
    "economy_value": (12, 15),
    "technology_value": (13, 16),
}
COUNT_COLUMNS = ("upgrades", "workers_killed", *(f"n_{kind}" for kind in KINDS))
"""These are counted from the events, so they need all events since the start."""
STATE_COLUMNS = (*STAT_FIELDS, *COUNT_COLUMNS)

# The game reports these as upgrades, also in mid-game. Skins come before the first loop.
_COSMETICS = (b"Spray", b"RewardDance", b"GameHeart")
# Templars die in the loop in which their archon is finished, and a drone in the next.
_MORPH_LAG = 1


class Event(NamedTuple):
    loop: int
    kind: int
    fields: Any


@dataclass(eq=False)
class _Morph:
    """A building or an archon in the making, and the kinds of the units that died to make it."""

    size: int
    kinds: tuple[str, ...]
    used: list[str] = field(default_factory=list)
    finished_at: float = math.inf


@dataclass
class Record:
    """One side at one statistics record."""

    loop: int
    stats: list[int]
    upgrades: int
    workers_killed: int
    finished: Counter[str]
    morphs: list[_Morph]

    def state(self) -> list[int]:
        """The values of `STATE_COLUMNS`. Only later events tell which templars are merging."""
        free = self.finished.copy()
        for morph in self.morphs:
            free.subtract(morph.used)
        for morph in self.morphs:
            for _ in range(morph.size - len(morph.used)):
                free.subtract([kind for kind in morph.kinds if free[kind] > 0][:1])
        counts = (max(free[kind], 0) for kind in KINDS)
        return [*self.stats, self.upgrades, self.workers_killed, *counts]


@dataclass
class Side:
    """What the events so far say of one player."""

    race: str | None = None
    upgrades: int = 0
    workers_killed: int = 0
    finished: Counter[str] = field(default_factory=Counter)
    morphs: list[_Morph] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)

    def record(self, loop: int, fields: dict[int, int]) -> None:
        # A refund can take a field below zero, as when a building is cancelled.
        stats = [sum(max(fields[number], 0) for number in each) for each in STAT_FIELDS.values()]
        counts = self.upgrades, self.workers_killed, self.finished.copy()
        self.records.append(Record(loop, stats, *counts, self._open_morphs(loop)))

    def use_up(self, loop: int, kind: str) -> None:
        """Give a unit that died without a killer to the morph that has just been finished."""
        for morph in self._open_morphs(loop):
            if morph.finished_at <= loop and kind in morph.kinds:
                morph.used.append(kind)
                return

    def _open_morphs(self, loop: int) -> list[_Morph]:
        self.morphs = [
            morph
            for morph in self.morphs
            if len(morph.used) < morph.size and loop <= morph.finished_at + _MORPH_LAG
        ]
        return list(self.morphs)


@dataclass
class _Unit:
    # Changes of owner are not followed: between two sides, only a neural parasite causes one,
    # and it is temporary.
    owner: Side
    kind: str
    finished: bool
    morph: _Morph | None = None


def parse_events(values: Iterator[Any]) -> list[Event]:
    events, loop = [], 0
    for loops_passed, kind, fields in zip(values, values, values, strict=True):
        loop += loops_passed
        events.append(Event(loop, kind, fields))
    return events


def first_births(events: Sequence[Event], kinds: Sequence[str]) -> dict[int, int]:
    """By player number, the loop at which a unit of these kinds first appears, finished."""
    return {
        fields[4]: loop
        for loop, event, fields in reversed(events)
        if event == _BORN and fields[4] and fields[2].decode() in kinds
    }


def has_first_record(events: Sequence[Event]) -> bool:
    """Whether the statistics begin with the game's first loop."""
    return any(event == _STATISTICS and loop <= 1 for loop, event, _ in events)


def follow_sides(events: Sequence[Event], start: int) -> dict[int, Side]:
    """Return the players who have statistics records after the loop `start`, by number."""
    sides: defaultdict[int, Side] = defaultdict(Side)
    units: dict[tuple[int, int], _Unit] = {}
    for loop, event, fields in events:
        if event == _STATISTICS and loop > start:
            sides[fields[0]].record(loop, fields[1])
        elif event == _UPGRADED:
            sides[fields[0]].upgrades += loop > start and not fields[1].startswith(_COSMETICS)
        elif event in (_BORN, _BEGUN):
            units[fields[0], fields[1]] = _new_unit(sides[fields[4]], event, fields[2].decode())
        elif event in (_FINISHED, _TYPE_CHANGED) and (unit := units.get((fields[0], fields[1]))):
            unit.owner.finished[unit.kind] -= unit.finished
            if event == _TYPE_CHANGED:
                unit.kind = kind_of(fields[2].decode())
            else:
                unit.finished = True
                if unit.morph:
                    unit.morph.finished_at = loop
            unit.owner.finished[unit.kind] += unit.finished
        elif event == _DIED and (unit := units.pop((fields[0], fields[1]), None)):
            _remove(unit, loop, killer=sides.get(fields[2]))
    return {number: sides[number] for number in sorted(sides) if sides[number].records}


def _new_unit(owner: Side, event: int, unit_type: str) -> _Unit:
    unit = _Unit(owner, kind_of(unit_type), finished=event == _BORN)
    owner.finished[unit.kind] += unit.finished
    # The details name the race too, but in the language of the recording client.
    owner.race = owner.race or RACE_OF_WORKER.get(unit.kind)
    if event == _BEGUN and unit.kind in MADE_OF:
        unit.morph = _Morph(*MADE_OF[unit.kind])
        owner.morphs.append(unit.morph)
    return unit


def _remove(unit: _Unit, loop: int, *, killer: Side | None) -> None:
    unit.owner.finished[unit.kind] -= unit.finished
    if unit.morph and not unit.finished:
        # Its units are free again if it was cancelled, and die with it if not.
        unit.owner.morphs.remove(unit.morph)
    if killer is None:
        unit.owner.use_up(loop, unit.kind)
    elif unit.kind in RACE_OF_WORKER and killer is not unit.owner:
        killer.workers_killed += 1
