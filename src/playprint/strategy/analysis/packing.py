"""What goes into a pack, beyond what the core plays with in Python."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from playprint.core.contents import Contents
from playprint.core.library import lib
from playprint.messages import count_of, listing
from playprint.model import checked_players
from playprint.strategy.fitted import FittedStrategy
from playprint.strategy.live.difficulty import NEW_PROFILE


def pack_contents(fitted: FittedStrategy, players: list[str]) -> Contents:
    fitted.playable_maps()
    known = {name for cases in fitted.cases.values() for name in cases.players}
    checked_players(players, sorted(known.union(fitted.profiles) - {""}))
    contents = fitted.contents(packed=True)
    return replace(
        contents,
        names={**contents.names, lib.PP_PLAYERS: players},
        profiles=[_profile(fitted, name) for name in players],
        notice=_notice(fitted, players),
        # A profile's keys name maps, phases and strategies, so it suits any fit of the same game.
        fit={"outputs": np.frombuffer(json.dumps(fitted.encoder.parameters).encode(), np.uint8)},
    )


def _profile(fitted: FittedStrategy, player: str) -> dict[str, Any]:
    """If there are too many records, those of the earliest stages stay: games begin there."""
    parts = [
        (stage, keys, fitted.case_bases[name].q_function.record(stage, player))
        for name in fitted.maps
        for stage, keys in enumerate(fitted.record_keys(name))
    ]
    _, keys, records = zip(*sorted(parts, key=lambda part: part[0]), strict=True)
    every = np.concatenate(records)
    kept = np.flatnonzero(every[:, lib.PP_RECORD_GAMES])[: lib.PP_OPPONENT_MAX_RECORDS]
    deficit = float(fitted.profiles.get(player, NEW_PROFILE).deficit)
    return {"deficit": deficit, "keys": np.concatenate(keys)[kept], "records": every[kept]}


def _notice(fitted: FittedStrategy, players: list[str]) -> str:
    games = count_of(sum(map(len, fitted.cases.values())), "game")
    profiles = (
        f"For {listing(players)} it has the name, the score towards a win rate, and how often and "
        "how well each strategy was played against them. Nobody else is named."
        if players
        else "No player is named."
    )
    return (
        f"This pack was learned from {games}, and holds none of their ids or observations. It has "
        "the names of maps, phases, strategies and features, with the values of text features; the "
        "mean early play of each style; and trees with the counts and scores of past decisions in "
        f"like situations. A rare style or situation can stand for a single game. {profiles}"
    )
