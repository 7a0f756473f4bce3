"""The state of each side of a game, as a row of matches."""

from typing import Any

Side = dict[str, float]

# The unit types of the standard rules, by their ids. Type 0 is a heap of resources.
_BASE = 1
_WORKER = 3
_KINDS = {1: "base", 2: "barracks", 3: "worker", 4: "light", 5: "heavy", 6: "ranged"}
# The engine's action types.
_HARVESTING = (2, 3)
_PRODUCING = 4
_SECTORS = 4  # along each side of the map


def describe(state: Any) -> tuple[Side, Side]:
    """Distances are shares of the way across the map."""
    board = state.getPhysicalGameState()
    width, height = int(board.getWidth()), int(board.getHeight())
    sides = [_empty(seat, int(board.getPlayer(seat).getResources())) for seat in (0, 1)]
    places: list[list[tuple[int, int]]] = [[], []]
    homes: list[tuple[int, int] | None] = [None, None]
    for unit in board.getUnits().toArray():
        if (seat := unit.getPlayer()) < 0:
            continue
        side, kind = sides[seat], int(unit.getType().ID)
        place = (int(unit.getX()), int(unit.getY()))
        side[f"n_{_KINDS[kind]}"] += 1
        side["hit_points"] += int(unit.getHitPoints())
        places[seat].append(place)
        if kind == _BASE and homes[seat] is None:
            homes[seat] = place
        if kind <= _WORKER and (action := state.getUnitAction(unit)) is not None:
            doing = action.getType()
            if doing == _PRODUCING:
                side[f"making_{_KINDS[action.getUnitType().ID]}"] += 1
            elif kind == _WORKER:
                side["economy"] += doing in _HARVESTING or unit.getResources() > 0
    for seat, side in enumerate(sides):
        own, theirs = places[seat], places[1 - seat]
        side["positions"] = len({(x * _SECTORS // width, y * _SECTORS // height) for x, y in own})
        if (home := homes[seat]) is not None:
            distances = [
                [abs(x - home[0]) + abs(y - home[1]) for x, y in each] for each in (own, theirs)
            ]
            side["reach"] = round(max(distances[0]) / (width + height), 3)
            side["safety"] = round(min(distances[1], default=width + height) / (width + height), 3)
    return sides[0], sides[1]


def _empty(seat: int, resources: int) -> Side:
    """`economy` counts the workers who are harvesting, and `positions` the sectors with a unit.

    `safety` is how far the nearest enemy is from the base, and `reach` the furthest own unit.
    """
    side: Side = {"seat": seat, "resources": resources, "economy": 0, "positions": 0}
    side |= {"hit_points": 0, "safety": 0.0, "reach": 0.0}
    return side | {f"{what}_{kind}": 0 for what in ("n", "making") for kind in _KINDS.values()}
