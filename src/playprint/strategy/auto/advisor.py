"""The default method during play: to win, or to keep the game near a wanted score."""

from collections.abc import Sequence

import numpy as np

from playprint.kernels import Floats, Indices, Ints, Singles
from playprint.strategy.auto import estimates
from playprint.strategy.auto.decisions import Decisions, remembered, situations
from playprint.strategy.auto.stage import Stage
from playprint.strategy.auto.values import Values, safest, weakest
from playprint.strategy.cases import Cases
from playprint.strategy.choice import Choice
from playprint.strategy.timing import Timing

_SHOWN = 5
# Before a game, what is known of everyone counts as this many games against the player at hand.
_STRANGER_GAMES = 8
# Among strategies that can all reach the wanted score, one that keeps the game open is preferred.
_OPENNESS = 0.2


class Advisor:
    """It is made from stored values, and learns a further game in a few milliseconds."""

    def __init__(self, cases: Cases, values: Values, timing: Timing) -> None:
        self._values, self._timing, self._cases = values, timing, cases
        self._described = values.options.describe(cases.strategies)
        decisions = Decisions.of(cases, values.options)
        members = [np.flatnonzero(decisions.stage == at) for at in range(len(values.forests))]
        self._stages = [self._stage(at, cases, decisions, own) for at, own in enumerate(members)]
        self._sources = [np.c_[decisions.row[own], decisions.side[own]] for own in members]
        self._onward = [values.onward[own] for own in members]
        self._sums = [
            [s.table(each) for each in o.T] for s, o in zip(self._stages, self._onward, strict=True)
        ]

    def choose(
        self,
        game: Cases,
        stage: int,
        played: Sequence[int],
        aim: float | None,
        opponent: str | None,
    ) -> Choice:
        """For the first side, at the last row of a `game` in progress. With no `aim`, to win."""
        first_side = np.zeros(1, dtype=np.int64)
        seen = situations(
            game, self._timing, game.lasts, first_side, self._described[remembered(played)]
        )
        asked, best, worst = self._assess(stage, seen)
        if not played and opponent in self._cases.players:
            best, worst = self._against(stage, opponent, np.r_[best, worst])
        doubt = self._stages[stage].doubt(asked)
        if aim is None or aim >= best.max():
            option = int(safest(best, doubt, int(self._values.plan[stage]))[0])
        elif aim <= worst.min():
            option = int(weakest(worst, doubt)[0])
        else:
            out_of_reach = np.maximum(worst - aim, 0) + np.maximum(aim - best, 0)
            lopsided = np.abs((best + worst) / 2 - aim) + doubt / 2
            option = int((out_of_reach + _OPENNESS * lopsided).argmin())
        strategy = int(self._values.options.candidates[option])
        return Choice(strategy, lambda: self._evidence(stage, asked, option))

    def learn(self, cases: Cases, values: Values) -> Floats:
        """Take in the last game of `cases`. Returns its decisions' values, for `Values.onward`."""
        self._cases, self._values = cases, values
        if len(self._described) <= len(cases.strategies):
            self._described = values.options.describe(cases.strategies)
        game = cases.some(np.array([len(cases) - 1]))
        decisions = Decisions.of(game, values.options)
        onward = np.repeat(game.outcome[0, decisions.side][:, None], 2, axis=1)
        for own in reversed(range(len(onward))):
            at, one = int(decisions.stage[own]), np.array([own])
            if decisions.previous[own] >= 0:
                onward[own - 1] = self._backed_up(at, self._seen(game, decisions, one))
            source = (cases.firsts[-1] + decisions.row[own], decisions.side[own])
            self._remember(at, self._stage(at, game, decisions, one), source, onward[own])
        return onward

    def _backed_up(self, at: int, seen: Singles) -> tuple[float, float]:
        """What one situation is worth if play goes on at its best, and at its worst."""
        asked, best, worst = self._assess(at, seen)
        doubt, planned = self._stages[at].doubt(asked), int(self._values.plan[at])
        return best[0, safest(best, doubt, planned)[0]], worst[0, weakest(worst, doubt)[0]]

    def _remember(self, at: int, new: Stage, source: tuple[int, int], onward: Floats) -> None:
        """Add one decision, which was made in the row and by the side of its `source`."""
        stage = self._stages[at]
        for table, value in zip((stage.counts, *self._sums[at]), (1.0, *onward), strict=True):
            estimates.tally(table, new.leaves, new.candidate, np.array([value]))
        stage.leaves = np.r_[stage.leaves, new.leaves]
        stage.candidate = np.r_[stage.candidate, new.candidate]
        self._sources[at] = np.r_[self._sources[at], [source]]
        self._onward[at] = np.r_[self._onward[at], [onward]]

    def _seen(self, cases: Cases, decisions: Decisions, own: Ints) -> Singles:
        previous = self._described[decisions.history[own]]
        return situations(cases, self._timing, decisions.row[own], decisions.side[own], previous)

    def _stage(self, at: int, cases: Cases, decisions: Decisions, own: Ints) -> Stage:
        options, played = self._values.options, decisions.strategy[own]
        return Stage.of(
            self._values.forests[at],
            self._described[options.candidates],
            self._seen(cases, decisions, own),
            self._described[played],
            options.among(played),
        )

    def _assess(self, at: int, seen: Singles) -> tuple[Indices, Floats, Floats]:
        stage = self._stages[at]
        asked = stage.ask(seen)
        return asked, stage.worth(asked, self._sums[at][0]), stage.worth(asked, self._sums[at][1])

    def _against(self, at: int, opponent: str, usual: Floats) -> tuple[Floats, Floats]:
        """Nothing of the opponent shows at the start of a game, but their earlier games tell."""
        cases, (row, side), candidate = self._cases, self._sources[at].T, self._stages[at].candidate
        faced = cases.player[cases.game[row], 1 - side]
        theirs = (faced == cases.players.index(opponent)) & (candidate >= 0)
        count = usual.shape[1]
        games = np.bincount(candidate[theirs], minlength=count) + _STRANGER_GAMES
        sums = [np.bincount(candidate[theirs], each[theirs], count) for each in self._onward[at].T]
        best, worst = (sums + _STRANGER_GAMES * usual) / games
        return best[None], worst[None]

    def _evidence(self, at: int, asked: Indices, option: int) -> tuple[Ints, Ints]:
        weights = self._stages[at].influence(asked, np.ones(1), option)
        most = np.argsort(-weights, kind="stable")[:_SHOWN]
        rows, sides = self._sources[at][most[weights[most] > 0]].T
        return rows, sides
