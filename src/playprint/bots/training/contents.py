"""A model's indexes as the arrays that the core reads, in this process or from a pack."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from playprint.bots.fitted import FittedBots
from playprint.bots.live.clips import ClipIndex
from playprint.bots.live.combat import FightIndex
from playprint.bots.live.nav_graph import NavGraph
from playprint.bots.live.racing_lines import RacingLines
from playprint.bots.training.input_model import find_buttons
from playprint.bots.training.map_index import MapIndex
from playprint.core.contents import Contents, Names
from playprint.core.library import lib
from playprint.kernels import Floats, Singles
from playprint.messages import count_of, listing

_LARGEST_SINGLE = float(np.finfo(np.float32).max)


def bot_contents(
    fitted: FittedBots,
    indexes: Mapping[str, MapIndex],
    fights: FightIndex | None,
    players: Sequence[str],
) -> Contents:
    """The core learns whose rows are whose only for these `players`."""
    encoder = fitted.encoder
    axes = ("has_z", "has_yaw", "has_pitch", "yaw_sign", "yaw_zero")
    parameters = {
        **{name: getattr(encoder, name) for name in axes},
        "style_weight": fitted.style_weight,
        "inputs": _inputs(fitted),
        "vehicle": fitted.input_model.vehicle,
        "combat": fitted.combat,
        "fights": fights and _fights(fights, fitted.players, players),
        "maps": [_map(fitted, name, index, players) for name, index in indexes.items()],
    }
    names: dict[int, Names] = {
        lib.PP_PLAYERS: players,
        lib.PP_MAPS: list(indexes),
        lib.PP_FEATURES: {column.name: column.categories for column in encoder.conditions},
        lib.PP_OUTPUTS: {each.column.name: each.column.categories for each in encoder.inputs},
    }
    return Contents("bots", parameters, names, notice=_notice(fitted, players))


def _notice(fitted: FittedBots, players: Sequence[str]) -> str:
    seconds = fitted.tick * sum(len(each.recording) for each in fitted.maps.values())
    fought = ", and where their opponents were in fights" if fitted.combat else ""
    named = (
        f"It says which of the tracks are those of {listing(players)}, and names nobody else."
        if players
        else "It names nobody."
    )
    return (
        "This pack holds the recorded tracks of everyone whom the model learned from, "
        f"{seconds:,.0f} s of play on {count_of(len(fitted.maps), 'map')}, without names: their "
        f"positions, views, state and inputs at every tick{fought}. Each player's tracks lie "
        f"together. {named}"
    )


def _inputs(fitted: FittedBots) -> dict[str, Any]:
    model, trigger = fitted.input_model, fitted.combat.trigger if fitted.combat else -1
    values = [
        level if each.column.kind == "text" else each.column.value(level)
        for each in fitted.encoder.inputs
        for level in each.levels.tolist()
    ]
    return {
        "values": np.array(values, dtype=np.float64),
        "effects": model.effects,
        "bounds": model.bounds,
        "buttons": np.array([at for at in find_buttons(model) if at != trigger], dtype=np.int32),
        "inertia": model.inertia,
    }


def _map(fitted: FittedBots, name: str, index: MapIndex, players: Sequence[str]) -> dict[str, Any]:
    recorded, finish = fitted.maps[name], index.finish
    engaged = np.zeros(len(index.clips), dtype=np.bool_)
    if recorded.engagements:
        engaged[recorded.engagements.rows] = True
    rows = [index.player_rows.get(player, (0, 0)) for player in players]
    return {
        "scales": index.scales,
        "clips": {"offsets": recorded.recording.offsets, **_clips(index.clips)},
        "nav": _nav(index.nav, index.clips),
        "finish": finish and {"places": finish.places, "rows": finish.rows.astype(np.int32)},
        "players": np.array(rows, dtype=np.int32).reshape(-1, 2),
        "engaged": engaged if fitted.combat else None,
        "lines": index.lines and _lines(index.lines),
        "styles": None if index.lines else index.styles,
    }


def _clips(clips: ClipIndex) -> dict[str, Any]:
    """What is as quick to work out as to read, such as each row's step, is left to the core."""
    kept = ("position", "heading", "pitch", "conditions", "inputs", "command", "ranges")
    return {
        **{name: getattr(clips, name) for name in kept},
        "starts": clips.starts.astype(np.int32),
        "least": clips.conditions.min(axis=0),
        "usual": np.median(clips.conditions[clips.starts], axis=0).astype(np.float32),
    }


def _nav(nav: NavGraph, clips: ClipIndex) -> dict[str, Any]:
    column = np.empty(len(nav.centres))
    column[nav.node] = np.floor(clips.position[:, 0] / nav.cell)
    teleports = sorted(nav.entrances)
    return {
        "height_weight": nav.height_weight,
        "node": nav.node.astype(np.int32),
        "centres": nav.centres,
        "columns": np.r_[0, np.flatnonzero(np.diff(column)) + 1, len(column)],
        "teleports": np.array(teleports, dtype=np.int32).reshape(-1, 2),
        "entrances": np.array([nav.entrances[pair] for pair in teleports], dtype=np.complex128),
        "graph": nav.graph.incoming,
    }


def _lines(lines: RacingLines) -> dict[str, Any]:
    rough = ("speed", "course", "curvature", "push", "headroom", "boost", "form", "trouble")
    return {
        **{name: _singles(getattr(lines, name)) for name in rough},
        "distance": lines.distance,
        "drift": lines.drift.astype(np.int32),
        "one_way": lines.one_way,
    }


def _fights(fights: FightIndex, everyone: Sequence[str], players: Sequence[str]) -> dict[str, Any]:
    slots = {name: at for at, name in enumerate(players)}
    arrays = {each.name: getattr(fights, each.name) for each in fields(fights)}
    return {
        **{name: _singles(own) if own.dtype == np.float64 else own for name, own in arrays.items()},
        "last": fights.last.astype(np.int32),
        "course": fights.course.astype(np.uint8),
        "player": np.array([slots.get(name, -1) for name in everyone], np.int32)[fights.player],
    }


def _singles(values: Floats) -> Singles:
    return np.clip(values, -_LARGEST_SINGLE, _LARGEST_SINGLE).astype(np.float32)
