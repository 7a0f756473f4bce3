"""Follows the tracker events of a game, and notes a side's state at each statistics record."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from playprint.formats.starcraft2.units import KINDS, RACE_OF_WORKER, kind_of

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
STATE_COLUMNS = (*STAT_FIELDS, "upgrades", "workers_killed", *(f"n_{kind}" for kind in KINDS))

# The game reports these as upgrades, also in mid-game. Skins come before the first loop.
_COSMETICS = (b"Spray", b"RewardDance", b"GameHeart")


@dataclass
class Side:
    """What the events so far say of one player."""

    race: str | None = None
    upgrades: int = 0
    workers_killed: int = 0
    finished: Counter[str] = field(default_factory=Counter)
    records: list[tuple[int, list[int]]] = field(default_factory=list)
    """The game loop, and the values of `STATE_COLUMNS`."""

    def record(self, loop: int, fields: dict[int, int]) -> None:
        # A refund can take a field below zero, as when a building is cancelled.
        stats = [sum(max(fields[number], 0) for number in each) for each in STAT_FIELDS.values()]
        counts = [self.finished[kind] for kind in KINDS]
        self.records.append((loop, [*stats, self.upgrades, self.workers_killed, *counts]))


@dataclass
class _Unit:
    # Changes of owner are not followed: between two sides, only a neural parasite causes one,
    # and it is temporary.
    owner: Side
    kind: str
    finished: bool


def follow_sides(values: Iterator[Any]) -> list[Side]:
    """Return the players who have statistics records, in the order of the replay's details."""
    sides: defaultdict[int, Side] = defaultdict(Side)
    units: dict[tuple[int, int], _Unit] = {}
    loop = 0
    for loops_passed, event, fields in zip(values, values, values, strict=True):
        loop += loops_passed
        if event == _STATISTICS:
            sides[fields[0]].record(loop, fields[1])
        elif event == _UPGRADED:
            sides[fields[0]].upgrades += loop > 0 and not fields[1].startswith(_COSMETICS)
        elif event in (_BORN, _BEGUN):
            new = _Unit(sides[fields[4]], kind_of(fields[2].decode()), finished=event == _BORN)
            units[fields[0], fields[1]] = new
            new.owner.finished[new.kind] += new.finished
            # The details name the race too, but in the language of the recording client.
            new.owner.race = new.owner.race or RACE_OF_WORKER.get(new.kind)
        elif event in (_FINISHED, _TYPE_CHANGED) and (unit := units.get((fields[0], fields[1]))):
            unit.owner.finished[unit.kind] -= unit.finished
            if event == _FINISHED:
                unit.finished = True
            else:
                unit.kind = kind_of(fields[2].decode())
            unit.owner.finished[unit.kind] += unit.finished
        elif event == _DIED and (unit := units.pop((fields[0], fields[1]), None)):
            unit.owner.finished[unit.kind] -= unit.finished
            killer = sides.get(fields[2])  # none for a drone that became a building
            if unit.kind in RACE_OF_WORKER and killer and killer is not unit.owner:
                killer.workers_killed += 1
    return [sides[number] for number in sorted(sides) if sides[number].records]
