"""The moments at which a strategy was chosen, and what was known at each."""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from playprint.core.library import lib
from playprint.kernels import Bools, Ints, Singles, chosen_runs
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.live.cases import MAX_MAGNITUDE, Cases


@storable
class ActionSpace:
    """What can be decided: at the start of which `phases`, and among which `candidates`.

    A strategy is described by its parameters, with one number for each of the `labels`, which are
    the pairs of a parameter's place and its text. The first `opening_length` strategies of a game
    are features of its later decisions.
    """

    phases: Ints = stored("phases", Shape("stages", into="phases"))
    candidates: Ints = stored("candidates", Shape("candidates"))
    labels: tuple[str, ...] = stored("labels")
    opening_length: int = stored("opening_length")

    def stage(self, phase: Any) -> Any:
        return np.maximum(np.searchsorted(self.phases, phase, side="right") - 1, 0)

    def candidate_of(self, strategies: Ints) -> Ints:
        """Which candidate each strategy is, or -1."""
        at = np.minimum(np.searchsorted(self.candidates, strategies), len(self.candidates) - 1)
        return np.where(self.candidates[at] == strategies, at, -1)

    def features(self, strategies: tuple[str, ...]) -> Singles:
        """A row of features for each strategy, and lastly one for no strategy."""
        values = [json.loads(each) for each in strategies]
        places = {label: at for at, label in enumerate(self.labels)}
        rows = np.zeros((len(values) + 1, len(places) + len(values[0])), dtype=np.float32)
        for row, own in zip(rows, values, strict=False):
            for at, value in enumerate(own):
                if not isinstance(value, str):
                    row[len(places) + at] = min(max(value or 0, -MAX_MAGNITUDE), MAX_MAGNITUDE)
                elif (place := places.get(f"{at}:{value}")) is not None:
                    row[place] = 1
        return rows

    def check(self) -> None:
        expect(len(self.candidates) and len(self.phases), "something to decide")
        expect(len(self.candidates) <= lib.PP_Q_MAX_CANDIDATES, "fewer candidates")
        expect((np.diff(self.phases) > 0).all(), "phases in order")
        expect(self.opening_length >= 0, "an opening of some length")


@dataclass(frozen=True)
class Decisions:
    """Those of each case follow one another. `following` is the case's next one, or -1.

    `history` has the case's opening strategies and its latest before each, or -1 if not yet played.
    """

    row: Ints
    side: Ints
    stage: Ints
    following: Ints
    first: Bools
    strategy: Ints
    history: Ints

    @classmethod
    def of(cls, cases: Cases, actions: ActionSpace) -> Self:
        game, side = cases.played
        row, bounds = chosen_runs(cases.offsets, game)
        begins, lengths = bounds[:-1], np.diff(bounds)
        case = np.repeat(np.arange(len(game)), lengths)
        side, stages = side[case], len(actions.phases)
        # A phase that comes back is no new stage.
        reached = np.maximum.accumulate(case * stages + actions.stage(cases.phase[row, side]))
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
        order = np.arange(len(at))[:, None]
        opening = np.maximum.accumulate(order * first[:, None]) + np.arange(actions.opening_length)
        opened = np.where(opening < order, strategy[np.minimum(opening, order)], -1)
        history = np.column_stack([opened, previous])
        return cls(row[at], side[at], reached[at] % stages, following, first, strategy, history)
