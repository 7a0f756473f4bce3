"""The moments at which a strategy was chosen, and what was known at each."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from playprint.kernels import Ints, Singles
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.cases import Cases
from playprint.strategy.columns import LARGEST
from playprint.strategy.history import compressed, first_events
from playprint.strategy.timing import MOST_PHASES, Timing
from playprint.tables import chosen_runs

MOST_CANDIDATES = 32
# Two openings can lead to the same figures and yet to other games, as by where a building stands.
OPENING = 3
# A phase is one to decide in if the strategy changed there in this share of the games that had it.
_CHANGED = 0.02
_TRIED_ENOUGH = 10


@storable
class Options:
    """What can be decided: at the start of which `phases`, and among which `candidates`.

    A strategy is described by its parameters, with one number for each of the `labels`, which are
    the pairs of a parameter's place and its text.
    """

    phases: Ints = stored("phases", Shape("stages", into="phases"))
    candidates: Ints = stored("candidates", Shape("candidates", into="strategies"))
    labels: tuple[str, ...] = stored("labels")

    @classmethod
    def of(cls, cases: Cases) -> Self:
        candidates = _candidates(cases)
        values = (json.loads(cases.strategies[at]) for at in candidates)
        texts = {f"{at}:{v}" for own in values for at, v in enumerate(own) if isinstance(v, str)}
        return cls(_deciding_phases(cases), candidates, tuple(sorted(texts)))

    def stage(self, phase: Any) -> Any:
        return np.maximum(np.searchsorted(self.phases, phase, side="right") - 1, 0)

    def among(self, strategies: Ints) -> Ints:
        """Which candidate each strategy is, or -1."""
        at = np.minimum(np.searchsorted(self.candidates, strategies), len(self.candidates) - 1)
        return np.where(self.candidates[at] == strategies, at, -1)

    def describe(self, strategies: tuple[str, ...]) -> Singles:
        """A row for each strategy, and lastly one for none."""
        values = [json.loads(each) for each in strategies]
        places = {label: at for at, label in enumerate(self.labels)}
        rows = np.zeros((len(values) + 1, len(places) + len(values[0])), dtype=np.float32)
        for row, own in zip(rows, values, strict=False):
            for at, value in enumerate(own):
                if not isinstance(value, str):
                    row[len(places) + at] = min(max(value or 0, -LARGEST), LARGEST)
                elif (place := places.get(f"{at}:{value}")) is not None:
                    row[place] = 1
        return rows

    def check(self) -> None:
        expect(len(self.candidates) and len(self.phases), "something to decide")
        expect((np.diff(self.phases) > 0).all(), "phases in order")


@dataclass(frozen=True)
class Decisions:
    """Those of each case follow one another. `following` is the case's next one, or -1."""

    row: Ints
    side: Ints
    stage: Ints
    following: Ints
    previous: Ints
    strategy: Ints

    @classmethod
    def of(cls, cases: Cases, options: Options) -> Self:
        game, side = cases.played
        row, bounds = chosen_runs(cases.offsets, game)
        begins, lengths = bounds[:-1], np.diff(bounds)
        case = np.repeat(np.arange(len(game)), lengths)
        side = side[case]
        # A phase that comes back is no new stage.
        reached = np.maximum.accumulate(case * MOST_PHASES + options.stage(cases.phase[row, side]))
        opens = np.diff(reached, prepend=-1) > 0
        # Nothing is decided in a game's last state, unless that is all there is of it.
        opens[(begins + lengths - 1)[lengths > 1]] = False
        at = np.flatnonzero(opens)
        first = np.isin(at, begins)
        following = np.where(np.r_[first[1:], True], -1, np.arange(len(at)) + 1)
        played = cases.strategy[row, side].astype(np.int64)
        # Where strategies change at any time, the one in the middle of a stage stands for it.
        ends = np.where(following < 0, (begins + lengths)[case[at]], np.roll(at, -1))
        strategy = played[(at + ends - 1) // 2]
        previous = np.where(first, -1, np.roll(strategy, 1))
        return cls(row[at], side[at], reached[at] % MOST_PHASES, following, previous, strategy)

    @cached_property
    def history(self) -> Ints:
        """For each decision, `remembered` of the strategies that its case played before it."""
        at = np.arange(len(self.row))
        opening = np.maximum.accumulate(np.where(self.previous < 0, at, 0))[:, None] + range(
            OPENING
        )
        played = np.where(
            opening < at[:, None], self.strategy[np.minimum(opening, at[:, None])], -1
        )
        return np.column_stack([played, self.previous])


def remembered(played: Sequence[int]) -> Ints:
    """The first few strategies of a game and its latest, with -1 for those not yet played."""
    return np.array([*[*played, *[-1] * OPENING][:OPENING], played[-1] if played else -1])


def situations(cases: Cases, timing: Timing, rows: Ints, sides: Ints, previous: Singles) -> Singles:
    """Both states, how they differ, the opponent's past, and the strategies played so far."""
    own, theirs = cases.states[rows, sides], cases.states[rows, 1 - sides]
    past = first_events(cases, timing, rows, 1 - sides)
    return np.hstack(
        [compressed(own), compressed(theirs), own - theirs, past, previous.reshape(len(rows), -1)]
    )


def _deciding_phases(cases: Cases) -> Ints:
    row, side = np.nonzero(cases.strategy >= 0)
    phase, later = cases.phase[row, side], cases.t[row] > 0
    changed = later & (cases.strategy[row, side] != cases.strategy[row - 1, side])
    entered = later & (phase != cases.phase[row - 1, side])
    changes, entries = (
        np.bincount(phase[each], minlength=phase.max() + 1) for each in (changed, entered)
    )
    deciding = np.flatnonzero((changes >= _CHANGED * entries) & (changes > 1) & (entries > 0))
    deciding = deciding[np.argsort(-changes[deciding], kind="stable")[: MOST_PHASES - 1]]
    return np.union1d(deciding, [0])


def _candidates(cases: Cases) -> Ints:
    """All strategies if they are few. Else the best half, and the rest from all down the ranks."""
    row, side = np.nonzero((cases.strategy >= 0) & cases.decided[cases.game][:, None])
    if len(cases.strategies) <= MOST_CANDIDATES:
        return np.unique(cases.strategy[row, side]).astype(np.int64)
    pairs = np.unique(np.c_[cases.strategy[row, side], cases.game[row], side], axis=0)
    used, which, counts = np.unique(pairs[:, 0], return_inverse=True, return_counts=True)
    outcome = cases.outcome[pairs[:, 1], pairs[:, 2]]
    scores = (np.bincount(which, outcome) + 1) / (counts + 2)
    if counts.mean() < _TRIED_ENOUGH:
        scores = _foreseen(cases, used, scores)
    ranked, half = used[np.argsort(-scores, kind="stable")], MOST_CANDIDATES // 2
    spread = np.linspace(min(half, len(ranked) - 1), len(ranked) - 1, half).astype(np.int64)
    return np.union1d(ranked[:half], ranked[spread])


def _foreseen(cases: Cases, used: Ints, scores: Any) -> Any:
    """Where each set of parameters was tried once or twice, its neighbours' scores say more."""
    from sklearn.ensemble import ExtraTreesRegressor

    everything = Options(np.zeros(1, dtype=np.int64), used, ())
    rows = everything.describe(cases.strategies)[used]
    trees = ExtraTreesRegressor(50, min_samples_leaf=8, max_features=0.5, random_state=0)
    return trees.fit(rows, scores).predict(rows) + 0.1 * scores
