"""What the server, the reports and the games need of a strategy model, beyond its public API."""

import zlib
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from playprint.kernels import Floats, chosen_runs
from playprint.storage.layout import storable, stored
from playprint.strategy.encoding.matches_table import as_matches
from playprint.strategy.encoding.observations import Observations
from playprint.strategy.evaluation.evaluate import StrategyEvaluation
from playprint.strategy.fitted import CaseBase
from playprint.strategy.live.cases import UNKNOWN, Cases
from playprint.strategy.live.difficulty import Profile as Profile
from playprint.strategy.live.exploration import Explorer as Explorer
from playprint.strategy.model import StrategyModel
from playprint.strategy.session import Match

_SAMPLED_ROWS = 10_000  # of a map, which give a median well enough


def players_of(model: StrategyModel) -> set[str]:
    """Everyone who has a game in the case base."""
    return {name for cases in model._fitted.cases.values() for name in cases.players}


def warm_up(model: StrategyModel) -> None:
    """Make each live call once, so that no player waits for a kernel to be compiled."""
    fitted = model._fitted
    for name, cases in fitted.cases.items():
        game = as_matches({name: cases.subset(np.zeros(1, dtype=np.int64))}, fitted.encoder)
        model.predict(game, time_unit="s", time_deltas=False)
        for mode in ("auto", "om") if name in fitted.maps else ():
            match = model.start(map=name, mode=mode, seed=0)
            for row in game.filter(player=game["player"][0]).rows(named=True):
                match.observe(row["t"] * model._clock.per_second, row, row)
            match.reasons()


def match_table(
    model: StrategyModel, match: Match, map: str | None, game: str, outcome: float
) -> pl.DataFrame:
    """The rows that `match.finish(outcome)` would learn, under the id `game`. Nothing is changed.

    They have our column names and the user's unit of time. A match that saw nothing has none.
    """
    fitted, cases = model._fitted, match._as_cases(outcome)
    if cases is None:
        return pl.DataFrame()
    frame = as_matches({fitted.map_named(map): replace(cases, games=(game,))}, fitted.encoder)
    return frame.with_columns(pl.col("t") * model._clock.per_second)


def learn_outcome(
    model: StrategyModel, opponent: str, win_rate: float | None, outcome: float
) -> None:
    """Count a game towards a win rate, if it had one, as `Match.finish` does."""
    model._fitted.add_outcome(opponent, win_rate, outcome)


def usual_features(model: StrategyModel) -> dict[str, float | None]:
    """Each feature's median in the case base, or None for one that holds text."""
    encoder, bases = model._fitted.encoder, model._fitted.cases.values()
    states = np.concatenate([each.states[:: 1 + len(each.t) // _SAMPLED_ROWS, 0] for each in bases])
    medians = dict(zip(encoder.names, np.median(states, axis=0).tolist(), strict=True))
    return {each.name: None if each.categories else medians[each.name] for each in encoder.features}


def map_marks(model: StrategyModel) -> dict[str, list[int]]:
    """For each map, sorted digests of its games, by which a later fit knows it under any name."""
    return {
        name: sorted(
            zlib.crc32(ascii((game, outcome, round(seconds))).encode())
            for game, outcome, seconds in zip(
                each.games, each.outcome[:, 0].tolist(), each.t[each.lasts].tolist(), strict=True
            )
        )
        for name, each in model._fitted.cases.items()
    }


def game_ids(model: StrategyModel) -> set[str]:
    """Of all games in the case base."""
    return {game for cases in model._fitted.cases.values() for game in cases.games}


@storable
class PlayedGame:
    """One game in one fit's coding. It has `q_targets` once it has been learned."""

    map: str = stored("map")
    cases: Cases = stored("cases")
    q_targets: Floats | None = stored("q_targets")


def encoded_games(model: StrategyModel, games: pl.DataFrame) -> dict[str, PlayedGame]:
    """By id. `games` has our column names, and times in seconds. Nothing is learned."""
    table, fitted = model._read(model._read_case_base(games), {}), model._fitted
    table.require(*fitted.encoder.parameters, why="the model learned from it")
    seen = Observations.of(table, fitted.encoder.parameters)
    maps = seen.by_map(fitted.encoder, fitted.timing, thin=False, one_sided=fitted.one_sided)
    return {
        game: PlayedGame(name, cases.alone(at), None)
        for name, cases, _ in maps
        for at, game in enumerate(cases.games)
    }


def learn_games(model: StrategyModel, games: Sequence[PlayedGame]) -> list[PlayedGame]:
    """Learn games in order, as `Match.finish` does. They come back with their targets."""
    learned = list(games)
    for name in {game.map for game in games}:
        own = {at: game for at, game in enumerate(games) if game.map == name}
        first, *others = (game.cases for game in own.values())
        known = [game.q_targets for game in own.values()]
        with model._lock:
            targets = model._fitted.add_games(name, first.joined(*others), known)
        for at, each in zip(own, targets, strict=True):
            learned[at] = replace(games[at], q_targets=each)
    return learned


def with_games(model: StrategyModel, games: Sequence[PlayedGame]) -> StrategyModel:
    """A model that also has these games, with their targets. The two share their profiles."""
    bases = {}
    for name, base in model._fitted.case_bases.items():
        own = [game for game in games if game.map == name]
        targets = [game.q_targets for game in own if game.q_targets is not None]
        cases = base.cases.joined(*(game.cases for game in own))
        bases[name] = CaseBase(cases, np.concatenate([base.q_targets, *targets]))
    grown = copy(model)
    grown._adopt(replace(model._fitted, case_bases=bases), model._origin)
    return grown


@dataclass(frozen=True)
class WinCurve:
    """One side's win probability through a game, with `t` in the user's unit."""

    game: str
    player: str
    t: Floats
    probability: Floats
    outcome: float


def case_base_curves(model: StrategyModel, count: int) -> Iterator[WinCurve]:
    """Of up to `count` decided games, spread evenly over the case base."""
    fitted = model._fitted
    games = [(cases, g) for cases in fitted.cases.values() for g in np.flatnonzero(cases.decided)]
    if not fitted.win_probability:
        return
    for cases, game in (
        games[at] for at in np.unique(np.linspace(0, len(games) - 1, count, dtype=int))
    ):
        rows, player = (
            chosen_runs(cases.offsets, np.array([game]))[0],
            cases.players[cases.player[game, 0]],
        )
        t = cases.t[rows] * model._clock.per_second
        probability = fitted.win_probability.predict(cases, rows, fitted.timing.step)
        yield WinCurve(cases.games[game], player, t, probability, cases.outcome[game, 0])


def tested_curves(evaluation: StrategyEvaluation, count: int) -> Iterator[WinCurve]:
    """Of up to `count` tested games, from the side that chose strategies if one did."""
    rows = evaluation._rows
    ours = rows.sort("chooses", descending=True, maintain_order=True)
    games = ours.unique("game", keep="first", maintain_order=True)
    # Wins, losses and draws take turns, however rare some of them are.
    turns = games.sort(pl.int_range(pl.len()).over("outcome"), -pl.col("outcome")).head(count)
    for name, player, outcome in turns.select("game", "player", "outcome").rows():
        side = rows.filter(game=name, player=player)
        seconds, probability = side.select("seconds", "win_probability").to_numpy().T
        yield WinCurve(
            name, player, seconds * evaluation.model._clock.per_second, probability, outcome
        )


@dataclass(frozen=True)
class StyleScores:
    """The mean outcome on one map, by the opponent's style and the strategy played for longest.

    A style is its row in `model.styles()`, or None where the opponent was not logged. The
    commonest strategy comes first.
    """

    map: str
    styles: list[int | None]
    strategies: list[str]
    scores: Floats


def style_scores(model: StrategyModel, min_games: int) -> Iterator[StyleScores]:
    """A cell with fewer than `min_games` is NaN. Rows and columns of only those are left out."""
    fitted = model._fitted
    for name in fitted.maps:
        game, side = (cases := fitted.cases[name]).played
        faced = fitted.styles.final(cases, fitted.timing, game, 1 - side)
        faced[cases.player[game, 1 - side] == UNKNOWN] = UNKNOWN
        spans = zip(cases.firsts[game], cases.lasts[game] + 1, side, strict=True)
        main = np.array([np.bincount(cases.strategy[a:b, own]).argmax() for a, b, own in spans])
        met, row = np.unique(faced, return_inverse=True)
        games, won = np.zeros((2, len(met), main.max() + 1))
        np.add.at(games, (row, main), 1)
        np.add.at(won, (row, main), cases.outcome[game, side])
        scores = np.where(games >= min_games, won / np.maximum(games, 1), np.nan)
        rows, used = (np.flatnonzero(np.isfinite(scores).any(axis=axis)) for axis in (1, 0))
        used = used[np.argsort(-games.sum(axis=0)[used], kind="stable")]
        if len(used):
            styles = [None if at == UNKNOWN else at for at in met[rows].tolist()]
            strategies = [fitted.encoder.in_words(cases.strategies[at]) for at in used]
            yield StyleScores(name, styles, strategies, scores[np.ix_(rows, used)])


def knows_outcomes(model: StrategyModel) -> bool:
    return model._fitted.win_probability is not None


def commonest_outcome(evaluation: StrategyEvaluation) -> float:
    """The share of the tested rows, draws aside, in which always saying won, or lost, is right."""
    won = evaluation._rows.filter(pl.col("outcome") != 0.5)["outcome"].to_numpy() > 0.5
    return float(max(won.mean(), 1 - won.mean()))


def played_sides(model: StrategyModel) -> pl.DataFrame:
    """A row for each named side of the case base: `player`, `outcome` or null, and `style`."""
    fitted, frames = model._fitted, []
    for cases in fitted.cases.values():
        game, side = np.nonzero(cases.player != UNKNOWN)
        columns = {
            "player": pl.Series(cases.players, dtype=pl.String).gather(cases.player[game, side]),
            "outcome": pl.Series(cases.outcome[game, side]).replace(UNKNOWN, None),
            "style": fitted.styles.final(cases, fitted.timing, game, side),
        }
        frames.append(pl.DataFrame(columns))
    return pl.concat(frames)


def unit_weights(model: StrategyModel) -> list[tuple[str, float]]:
    """Each unit that counts in the paper's fitness, with its weight. The heaviest comes first."""
    pairs = zip(model._fitted.encoder.names, model._fitted.fitness.units.tolist(), strict=True)
    return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -abs(pair[1]))
