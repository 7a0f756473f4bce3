"""A small model of each shape that the core serves, packed, with live calls recorded on it."""

from functools import cache

import card_table
import playthings
import scenery
import skirmish
from bot_cases import deathmatch

import playprint as pp
from benchmarks.recorded_calls import Recording, command, decide, draw, play, watch
from playprint.games import race_track
from playprint.games.maze_arena import Arena, Deathmatch, simulate

MIDDLE = {"x": 1080.0, "y": 790.0}


def _arcs(pack):
    strokes = playthings.arcs(each=60, wind=0.05)
    tables = {"strokes": strokes, "objects": playthings.objects_of(strokes)}
    own = Recording(pp.TrajectoryModel().fit(**tables), pack, strokes["player"][0])
    draw(own, 6, **tables)
    return own


def _obstacles(pack):
    tables = scenery.walks(each=40)
    own = Recording(pp.TrajectoryModel().fit(**tables), pack, tables["strokes"]["player"][0])
    draw(own, 3, **tables)
    return own


def _decisions(table, count, pack):
    own = Recording(pp.DecisionModel().fit(table), pack, table["player"][0])
    decide(own, count, table)
    return own


def _intervals(pack):
    own = Recording(pp.ActivityModel().fit(playthings.routines(each=3)), pack)
    moves = next(iter(playthings.ROUTINES.values()))
    watch(own, [(t, {moves[t // 10]: True}) for t in range(30)])
    return own


def _series(pack):
    model = pp.ActivityModel().fit(playthings.pursuits(each=3), hidden="mood")
    rows = playthings.pursuits(each=1, seed=1).head(25).to_dicts()
    watch(own := Recording(model, pack), [(at / 10, row) for at, row in enumerate(rows)])
    return own


def _runner(pack):
    model = pp.BotModel().fit(simulate("courtyard", players=2, lives=2, seconds=15))
    play(own := Recording(model, pack, "p01"), 60, Arena("courtyard"), MIDDLE)
    return own


def _fighter(pack):
    own = Recording(pp.BotModel().fit(deathmatch()), pack, "p01")
    play(own, 80, Deathmatch(opponents=8), MIDDLE)
    return own


def _driver(pack):
    races = race_track.simulate(players=2, laps=2, tick=0.1)
    own = Recording(pp.BotModel().fit(races), pack, races["player"][0])
    play(own, 60, race_track.RaceTrack(tick=0.1), races.select("x", "y").row(150, named=True))
    return own


def _commander(pack):
    own = Recording(pp.StrategyModel().fit(skirmish.matches(40)), pack)
    command(own, skirmish.matches(3, seed=1).partition_by("game"))
    return own


CASES = {
    "arcs": _arcs,
    "obstacles": _obstacles,
    "choices": lambda pack: _decisions(card_table.hands(100), 12, pack),
    "options": lambda pack: _decisions(card_table.drafts(60), 6, pack),
    "intervals": _intervals,
    "series": _series,
    "runner": _runner,
    "fighter": _fighter,
    "driver": _driver,
    "commander": _commander,
}
JOBS = {
    "trajectories": "arcs",
    "decisions": "choices",
    "activities": "intervals",
    "bots": "fighter",
    "strategy": "commander",
}


@cache
def recorded(case, folder):
    own = CASES[case](folder / f"{case}.pack")
    own.write()
    return own
