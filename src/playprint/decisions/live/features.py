"""A decision as the inputs of a network, and as small whole numbers that name its situation."""

import math

import numpy as np

from playprint.decisions.live.choice import BEFORE_RUN, NONE, RECENT, RUN, Batch
from playprint.kernels import Bools, Floats, Indices, Ints, Singles, kernel
from playprint.storage.layout import Shape, expect, storable, stored

RUN_LEVELS = 12  # Runs are told apart up to some sixty decisions, ever more coarsely.
NUMBERS = 3  # inputs for each feature beside its level: its score, its change, and its lag

# The first columns of `Featurizer.codes`. Each feature's level follows, then each previous level.
ACTION, REPEAT, ODDS, FAVOURITE, LAST, SECOND_LAST, THIRD_LAST, BEFORE, RUN_LEVEL = range(9)
FIXED_CODES = 9


@storable
class Featurizer:
    """Each feature has `levels`: 0 for a missing value, and then its categories or its bins.

    A number's bins are parted by `edges`, and `scores` has the normal score of each level. The
    first `named` actions have inputs of their own. With `options`, each option has its own values,
    and the features that vary within a decision are marked in `per_option`.
    """

    levels: Ints = stored("levels", Shape("features"))
    numeric: Bools = stored("numeric", Shape("features"))
    per_option: Bools = stored("per_option", Shape("features"))
    edges: Singles = stored("edges", Shape("features", "edges"))
    scores: Singles = stored("scores", Shape("features", "scores"))
    named: int = stored("named")
    options: bool = stored("options")

    @property
    def width(self) -> int:
        names = self.named + 1
        actions = names + RECENT + 1 if self.options else (RECENT + 2) * names
        return int(self.levels.sum()) + NUMBERS * len(self.levels) + actions + RUN_LEVELS

    def inputs(self, batch: Batch) -> Singles:
        """A row for each option if they have values of their own, else one for each decision."""
        count = int(batch.counts.sum()) if self.options else len(batch.counts)
        inputs = np.zeros((count, self.width), dtype=np.float32)
        scales = self.levels, self.numeric, self.edges, self.scores
        _inputs(batch, scales, self.per_option, self.named, self.options, inputs)
        return inputs

    def codes(self, batch: Batch, log_odds: Floats) -> Indices:
        """A row for each option. `log_odds` are the population's log probabilities of them."""
        return _codes(batch, (self.levels, self.numeric, self.edges), self.options, log_odds)

    def check(self) -> None:
        most = min(self.scores.shape[1], self.edges.shape[1] + 2)
        expect(((self.levels >= 2) & (self.levels <= most)).all(), "a score for each level")
        expect(0 <= self.named < 2**16, "a count of actions")


@kernel
def _level(value: float, feature: int, levels: Ints, numeric: Bools, edges: Singles) -> int:
    if math.isnan(value):
        return 0
    if not numeric[feature]:
        return int(value) + 1 if 0 <= value < levels[feature] - 1 else 0
    level = 1
    for at in range(levels[feature] - 2):
        level += int(value > edges[feature, at])
    return level


@kernel
def _run_level(run: int) -> int:
    return min(run if run < 5 else int(2 * math.log2(run)) + 1, RUN_LEVELS - 1)


@kernel
def _inputs(
    batch: Batch,
    scales: tuple[Ints, Bools, Singles, Singles],
    per_option: Bools,
    named: int,
    options: bool,
    out: Singles,
) -> None:
    levels, numeric, edges, scores = scales
    first = 0
    for decision in range(len(batch.counts)):
        count, trail = batch.counts[decision] if options else 1, batch.trails[decision]
        start, previous, at = batch.starts[decision], batch.previous[decision], 0
        for feature in range(len(levels)):
            before = np.nan if previous == NONE else batch.values[previous, feature]
            then, best = _level(before, feature, levels, numeric, edges), -np.inf
            numbers = at + levels[feature]
            for option in range(count):
                value = batch.values[batch.rows[decision] + option, feature]
                level, row = _level(value, feature, levels, numeric, edges), first + option
                out[row, at + level], out[row, numbers] = 1, scores[feature, level]
                best = max(best, scores[feature, level])
                if then and level:
                    change = scores[feature, level] - scores[feature, then]
                    out[row, numbers + 1] = abs(change) if per_option[feature] else value != before
                    out[row, numbers + 2] = change
            for row in range(first, first + count * per_option[feature]):
                out[row, numbers + 2] = out[row, numbers] - best
            at = numbers + NUMBERS
        for option in range(count):
            row = first + option
            out[row, at + _run_level(trail[RUN])] = 1
            place = at + RUN_LEVELS
            if options:
                action = batch.actions[start + option]
                for back in range(RECENT + 1):
                    out[row, place + back] = trail[back] == action
                out[row, place + RECENT + 1 + min(action, named)] = 1
                continue
            for back in range(RECENT + 1):
                if trail[back] != NONE:
                    out[row, place + back * (named + 1) + min(trail[back], named)] = 1
            # What is not allowed shapes the choice among the rest.
            place += (RECENT + 1) * (named + 1)
            for action in range(named):
                out[row, place + action] = 1
            for other in range(start, start + batch.counts[decision]):
                out[row, place + min(batch.actions[other], named)] = 0
        first += count


@kernel
def _codes(
    batch: Batch, scales: tuple[Ints, Bools, Singles], options: bool, log_odds: Floats
) -> Indices:
    levels, numeric, edges = scales
    features, first = len(levels), 0
    codes = np.empty((len(log_odds), FIXED_CODES + 2 * features), dtype=np.int32)
    for decision in range(len(batch.counts)):
        count, trail = batch.counts[decision], batch.trails[decision]
        start, previous = batch.starts[decision], batch.previous[decision]
        favourite = batch.actions[start + np.argmax(log_odds[first : first + count])]
        for option in range(count):
            own, action = codes[first + option], batch.actions[start + option]
            own[ACTION], own[FAVOURITE] = action, favourite
            own[REPEAT] = 1 * (action == trail[0]) + 2 * (action == trail[1])
            # Halvings of the probability down to 1/128, and of its complement above a half.
            odds = math.exp(log_odds[first + option])
            own[ODDS] = min(max(round(math.log2((odds + 1e-9) / (1 + 1e-9 - odds))), -7), 4)
            own[LAST], own[SECOND_LAST], own[THIRD_LAST] = trail[0], trail[1], trail[2]
            own[BEFORE], own[RUN_LEVEL] = trail[BEFORE_RUN], _run_level(trail[RUN])
            for feature in range(features):
                now, then = FIXED_CODES + feature, FIXED_CODES + features + feature
                if option:
                    own[now], own[then] = codes[first, now], codes[first, then]
                else:
                    before = np.nan if previous == NONE else batch.values[previous, feature]
                    own[then] = _level(before, feature, levels, numeric, edges)
                if options or not option:
                    value = batch.values[batch.rows[decision] + option, feature]
                    own[now] = _level(value, feature, levels, numeric, edges)
        first += count
    return codes
