"""From a table of tracks to the parameters that all methods share."""

import numpy as np

from playprint.bots.encoding.opponents import find_sightings, without_npcs
from playprint.bots.encoding.recording import encode_tracks
from playprint.bots.encoding.resampling import Resampler, usual_tick
from playprint.bots.fitted import FittedBots, FittedMap, GridSettings
from playprint.bots.training.checks import (
    on_named_maps,
    warn_of_coarse_times,
    warn_of_fault,
    warn_of_headings,
    warn_of_shift,
)
from playprint.bots.training.combat import fit_combat, why_peaceful
from playprint.bots.training.encoder import fit_encoder
from playprint.bots.training.input_model import find_buttons, fit_input_model
from playprint.errors import InputError
from playprint.kernels import chosen_runs
from playprint.tables import Table, warn_of_units

_GRID = GridSettings(
    cell_seconds=0.07,  # in most games, this makes a cell about as wide as a body
    max_nodes=20_000,  # each bot holds a route over them all
    height_weight=2.0,  # height separates floors
    top_quantile=0.99,  # leaves out falls and blows
    idle_ratio=10.0,  # leaves out standing and shuffling
    run_quantile=0.7,  # above the median, which walking and cornering pull down
)
_STYLE_WEIGHT = 5.0  # chosen on two Doom matches; more makes a bot stray from its clips


def fit_bots(table: Table) -> FittedBots:
    everyone, table = table, on_named_maps(without_npcs(table))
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
    warn_of_fault(table, input_model.fault, recording)
    combat = engagements = None
    if not why_peaceful(encoder, input_model):
        sightings = find_sightings(resampler, recording.heading, [everyone])
        found = fit_combat(sightings, recording, encoder, find_buttons(input_model), tick)
        combat, engagements = found or (None, None)
    names = resampler.of_clips("map").to_numpy()
    order = np.argsort(recording.player, kind="stable")
    maps = {}
    for name in sorted(set(names)):
        clips = order[names[order] == name]
        fights = (
            engagements.among(chosen_runs(recording.offsets, clips)[0]) if engagements else None
        )
        maps[name] = FittedMap(recording.clips(clips), engagements=fights)
    return FittedBots(tick, players, encoder, input_model, _GRID, maps, combat, _STYLE_WEIGHT)
