"""All that bots read of one map. It is not stored, but built when a model is fitted or opened."""

from dataclasses import dataclass

import numpy as np

from playprint.bots.encoding.recording import Recording
from playprint.bots.fitted import FittedBots, GridSettings
from playprint.bots.live.body import MotionScales
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.racing_lines import RacingLines
from playprint.bots.live.route import Target
from playprint.bots.live.style import BINS, PAST_EDGE, StyleIndex, measures
from playprint.bots.training.clips import index_clips
from playprint.bots.training.nav_graph import build_nav_graph
from playprint.bots.training.racing_lines import index_lines

_FULL_COMMAND = 0.9  # the quantile of people's commands that counts as full speed
_FAST_TURN = 0.95  # the quantile of their turns that counts as fast
_FINISHING = 0.6  # a map is a race if this share of lives end at one place
_MIN_FINISHES = 3  # and at least this many
_FINISH_CELLS = 5  # the radius of that place
_MAX_ENDS = 500  # their distances are taken in pairs


@dataclass(frozen=True, eq=False)
class MapIndex:
    """The parts that all bots on a map share.

    Attributes:
        finish: Where most lives end, if there is such a place, as in a race.
        player_rows: Where the rows of each player on this map begin and end.
        lines: The clips as lines to drive along, if the body is a vehicle.
    """

    clips: ClipIndex
    nav: NavGraph
    scales: MotionScales
    finish: Target | None
    player_rows: dict[str, tuple[int, int]]
    styles: StyleIndex
    lines: RacingLines | None


def index_map(fitted: FittedBots, recording: Recording) -> MapIndex:
    model = fitted.input_model
    clips = index_clips(recording, fitted.encoder, model)
    run_speed = _run_speed(clips, fitted.grid)
    nav = build_nav_graph(clips, run_speed, fitted.tick, fitted.grid)
    turns = np.abs(clips.turn[clips.turn != 0])
    own, world = (np.abs(model.effects[:, at : at + 2]).sum() for at in (0, 2))
    scales = MotionScales(
        tick=fitted.tick,
        cell=nav.cell,
        run_speed=run_speed,
        full_command=max(float(np.quantile(np.abs(clips.command), _FULL_COMMAND)), run_speed),
        fast_turn=float(np.quantile(turns, _FAST_TURN)) if len(turns) else 1e-3,
        coast_ticks=model.inertia / (1 - model.inertia),
        follows_heading=bool(model.steers and own > world),
    )
    players, firsts = np.unique(recording.player, return_index=True)
    bounds = [*recording.offsets[firsts].tolist(), len(recording)]
    rows = {fitted.players[p]: (bounds[at], bounds[at + 1]) for at, p in enumerate(players)}
    finish, lines = _finish(clips, nav.cell), index_lines(clips, scales, model.vehicle)
    return MapIndex(clips, nav, scales, finish, rows, _styles(clips), lines)


def _styles(clips: ClipIndex) -> StyleIndex:
    edges, bins = np.empty((3, BINS - 1)), np.empty((len(clips), 3), dtype=np.uint8)
    for at, values in enumerate(measures(clips.step, clips.turn, clips.heading + clips.turn).T):
        edges[at] = np.quantile(values, np.arange(1, BINS) / BINS) + PAST_EDGE * values.std()
        bins[:, at] = edges[at].searchsorted(values)
    return StyleIndex(edges, bins)


def _run_speed(clips: ClipIndex, grid: GridSettings) -> float:
    speeds = np.abs(clips.step)
    moving = speeds[speeds > np.quantile(speeds, grid.top_quantile) / grid.idle_ratio]
    return float(np.quantile(moving, grid.run_quantile)) if len(moving) else 1.0


def _finish(clips: ClipIndex, cell: float) -> Target | None:
    ends = np.append(clips.starts[1:], len(clips)) - 1
    ends = ends[:: len(ends) // _MAX_ENDS + 1]
    near = np.abs(clips.place[ends, None] - clips.place[ends]) < _FINISH_CELLS * cell
    rows = ends[near[near.sum(axis=1).argmax()]]
    enough = len(rows) >= max(_FINISHING * len(ends), _MIN_FINISHES)
    return Target(clips.place[rows] + clips.step[rows], rows) if enough else None
