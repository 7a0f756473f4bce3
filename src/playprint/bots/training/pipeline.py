"""From a table of tracks to the parameters that all methods share."""

import numpy as np

from playprint.bots.encoding.recording import encode_tracks
from playprint.bots.encoding.resampling import Resampler, usual_tick
from playprint.bots.fitted import FittedBots, FittedMap, GridSettings
from playprint.bots.training.checks import (
    on_named_maps,
    warn_of_coarse_times,
    warn_of_headings,
    warn_of_shift,
)
from playprint.bots.training.encoder import fit_encoder
from playprint.bots.training.input_model import fit_input_model
from playprint.errors import InputError
from playprint.tables import Table, warn_of_units

_GRID = GridSettings(
    cell_seconds=0.07,  # in most games, this makes a cell about as wide as a body
    max_nodes=20_000,  # the search for the nearest node visits them all
    height_weight=2.0,  # height separates floors
    top_quantile=0.99,  # leaves out falls and blows
    idle_ratio=10.0,  # leaves out standing and shuffling
    run_quantile=0.7,  # above the median, which walking and cornering pull down
)


def fit_bots(table: Table) -> FittedBots:
    table = on_named_maps(table)
    tick, encoder = usual_tick(table), fit_encoder(table)
    resampler = Resampler.of(table, tick)
    players = tuple(resampler.of_clips("player").unique().sort())
    recording = encode_tracks(resampler, encoder, players)
    moved = np.diff(recording.position[:, :2], axis=0).any(axis=1)
    if not np.delete(moved, recording.offsets[1:-1] - 1).any():
        raise InputError(f"{table.source}: nobody moves, so there is nothing to learn")
    warn_of_units(table)
    warn_of_coarse_times(table)
    warn_of_headings(table, encoder)
    input_model, recording = fit_input_model(recording, resampler.logged, encoder, tick)
    warn_of_shift(table, input_model.shift, tick)
    names = resampler.of_clips("map").to_numpy()
    order = np.argsort(recording.player, kind="stable")
    maps = {m: FittedMap(recording.clips(order[names[order] == m])) for m in sorted(set(names))}
    return FittedBots(tick, players, encoder, input_model, _GRID, maps)
