"""How each player differs from the population, and of which type they are, in plain words."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from playprint.decisions.analysis.lasting import lasting_odds
from playprint.decisions.analysis.traits import Comparison, Trait
from playprint.decisions.analysis.types import find_types, telling_axes
from playprint.decisions.fitted import FittedDecisions
from playprint.kernels import Floats
from playprint.learning.blas import single_threaded_blas

LEAST_DECISIONS = 30  # With fewer, finding no trait says nothing of a player.
MOST_GROUPED = 500  # players from whom the types are found; the others join the nearest
ALIKE = "much like the others"
TOO_FEW = "too few decisions"


@dataclass(frozen=True)
class PlayerStyle:
    """Players who decide alike have near `point`s. One with too few decisions has none."""

    player: str
    decisions: int
    type: int | None
    description: str
    point: Floats | None


@dataclass(frozen=True)
class TypeStyle:
    """`figures` has this type's for the traits of every type, in one order for them all."""

    type: int
    players: int
    description: str
    figures: list[Trait]


@dataclass(frozen=True)
class Styles:
    """Types are numbered from 1, the commonest first."""

    players: list[PlayerStyle]
    types: list[TypeStyle]


def styles(fitted: FittedDecisions) -> pl.DataFrame:
    schema = {"player": pl.String, "decisions": pl.Int64, "type": pl.Int64}
    rows = [(p.player, p.decisions, p.type, p.description) for p in find_styles(fitted).players]
    return pl.DataFrame(rows, schema | {"description": pl.String}, orient="row")


def player_types(fitted: FittedDecisions) -> pl.DataFrame:
    schema = {"type": pl.Int64, "players": pl.Int64, "description": pl.String}
    rows = [(each.type, each.players, each.description) for each in find_styles(fitted).types]
    return pl.DataFrame(rows, schema, orient="row")


def find_styles(fitted: FittedDecisions) -> Styles:
    """Where there are several types, a player with too few decisions is of none."""
    counts = {name: profile.decisions for name, profile in fitted.profiles.items()}
    known = [name for name, count in counts.items() if count >= LEAST_DECISIONS]
    with single_threaded_blas():
        found = _described(fitted, known) if known else Styles([], [])
    described, types = {each.player: each for each in found.players}, found.types
    if counts and len(types) < 2:
        only = types[0] if types else TypeStyle(1, 0, TOO_FEW, [])
        types = [replace(only, players=len(counts))]
    rest = 1 if len(types) == 1 else None
    players = [
        described.get(name) or PlayerStyle(name, count, rest, TOO_FEW, None)
        for name, count in counts.items()
    ]
    return Styles(players, types)


def _described(fitted: FittedDecisions, names: list[str]) -> Styles:
    batch, profiles = fitted.scenes.batch, fitted.profiles
    odds_of = lasting_odds(fitted.method, batch)
    comparison = Comparison(fitted.encoder, batch, odds_of(None))

    drawn = np.random.default_rng(0).permutation(len(names))[:MOST_GROUPED]
    sample = {names[at]: odds_of(profiles[names[at]]) for at in drawn}
    odds = np.array(list(sample.values()))
    axes = telling_axes(comparison, odds)
    points = np.array([comparison.departures(each).ravel()[axes] for each in odds])
    kinds = find_types(comparison, odds, points, np.array([profiles[n].decisions for n in sample]))
    centres = np.array([kind.centre for kind in kinds])

    players, nearest = [], []
    for name in names:
        profile = profiles[name]
        own = sample[name] if name in sample else odds_of(profile)
        point = comparison.departures(own).ravel()[axes]
        words = _words(comparison.traits(own, profile.decisions), ALIKE)
        players.append(PlayerStyle(name, profile.decisions, None, words, point))
        nearest.append(int(((centres - point) ** 2).sum(axis=1).argmin()))

    sizes = Counter(nearest).most_common()
    numbers = {at: number for number, (at, _) in enumerate(sizes, 1)}
    places = dict.fromkeys(trait.place for at in numbers for trait in kinds[at].traits)
    types = [
        TypeStyle(
            numbers[at],
            size,
            _words(kinds[at].traits, "much like the population as a whole"),
            [comparison.trait(kinds[at].odds, place) for place in places],
        )
        for at, size in sizes
    ]
    typed = [replace(each, type=numbers[at]) for each, at in zip(players, nearest, strict=True)]
    return Styles(typed, types)


def _words(traits: list[Trait], otherwise: str) -> str:
    return "; ".join(trait.words for trait in traits) or otherwise
