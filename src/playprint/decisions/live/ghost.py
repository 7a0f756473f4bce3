"""Drawing a ghost's action from the probabilities of its player, without locking into a loop.

A model can be right about people's next action and still go wrong when it is fed its own: it
copies its last action, or waits for a state that only its own move would bring. `LoopBreaker`
guards against that in every game, and `Pacer` in those that are played tick by tick.
"""

from collections import deque

import numpy as np

from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import RUN, Batch
from playprint.decisions.live.features import FIXED_CODES
from playprint.kernels import Floats, Indices

LOOP_MEMORY = 64  # decisions, which is the longest cycle that is noticed
PATIENCE = 24  # decisions with nothing new; with fewer, a loyal player's ghost strays too often
LOOP_PENALTY = 0.25  # log odds for each further one, so that even a sure action yields within 40

COMMONEST = 0  # the id of the action that may be a game's way to wait
WAIT_CHANGES = 0.6  # A wait changes at most this share of the features that other actions change.
WAIT_PRIOR = 5.0  # changes charged to it in advance, so that a few decisions prove nothing
# These four were chosen by play in the Overcooked engine, where neither rule helps much alone.
MOVE_SHARPNESS = 3.0  # the power to which the odds among moves are raised
PACE_MEMORY = 4  # decisions, enough for a step there and back
PACE_PENALTY = 0.7  # log odds for each decision in a row that met one of their situations
MOST_PACE_PENALTY = 3.5  # A player who is sure to wait still waits.


def levels_of(method: object, batch: Batch, log_odds: Floats) -> Indices:
    """Each option's features. Numbers are binned, so that a running clock does not hide a loop."""
    if not isinstance(method, AutoMethod):
        return batch.values[:-1].view(np.int32)
    featurizer = method.population.featurizer
    codes = featurizer.codes(batch, log_odds)
    return codes[:, FIXED_CODES : FIXED_CODES + len(featurizer.levels)]


class LoopBreaker:
    """Once a ghost has long done only what it lately did, favours what it has not tried.

    The odds among the options that it has tried stay as they are, and so does a player's mix.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[int, int]] = deque(maxlen=LOOP_MEMORY)
        self._repeats = 0

    @property
    def stuck(self) -> bool:
        return self._repeats > PATIENCE

    def adjust(self, scores: Floats, situation: int) -> None:
        if self.stuck:
            scores[_tried(self._recent, situation)] -= LOOP_PENALTY * (self._repeats - PATIENCE)

    def record(self, situation: int, chosen: int) -> None:
        self._repeats = self._repeats + 1 if (situation, chosen) in self._recent else 0
        self._recent.append((situation, chosen))


class Pacer:
    """Keeps a ghost purposeful in a game whose commonest action is to wait.

    There a goal takes many moves, and independent draws undo one another. So the ghost keeps to
    its likelier moves, and tires of what has just led nowhere. Such a game is recognised in play:
    the commonest action changes far fewer features than the others do.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[int, int]] = deque(maxlen=PACE_MEMORY)
        self._stalled = 0
        # For the other actions, and for the commonest: how many were seen, and what they changed.
        self._seen, self._changes = [0, 0], [0.0, WAIT_PRIOR]

    def observe(self, action: int, changes: int) -> None:
        self._seen[action == COMMONEST] += 1
        self._changes[action == COMMONEST] += changes

    def adjust(self, scores: Floats, situation: int, moves: Indices) -> None:
        tried = _tried(self._recent, situation)
        self._stalled = self._stalled + 1 if tried else 0
        (moved, waited), (by_moves, by_waits) = self._seen, self._changes
        if len(moves) and by_waits * moved < WAIT_CHANGES * by_moves * waited:
            sharp = MOVE_SHARPNESS * scores[moves]
            scores[moves] = sharp - np.logaddexp.reduce(sharp) + np.logaddexp.reduce(scores[moves])
            scores[tried] -= min(PACE_PENALTY * self._stalled, MOST_PACE_PENALTY)

    def record(self, situation: int, chosen: int) -> None:
        self._recent.append((situation, chosen))


class Sampler:
    """Draws the actions of one episode, in order."""

    def __init__(self, temperature: float, rng: np.random.Generator) -> None:
        self._temperature, self._rng = temperature, rng
        self._loops, self._pacer = LoopBreaker(), Pacer()
        self._state = np.empty(0, dtype=np.int32)

    def draw(self, batch: Batch, levels: Indices, log_odds: Floats, weights: Floats) -> int:
        """The position of the option taken. One whose weight is 0 is never taken."""
        situation, trail = hash((batch.actions.tobytes(), levels.tobytes())), batch.trails[0]
        # Only a change of action counts, or a feature that echoes the last would suggest a wait.
        if trail[RUN] == 1:
            self._pacer.observe(int(trail[0]), int(np.count_nonzero(levels[0] != self._state)))
        self._state = levels[0]
        scores, allowed = log_odds.copy(), np.flatnonzero(weights)
        moves = allowed[batch.actions[allowed] != COMMONEST].astype(np.int32)
        self._pacer.adjust(scores, situation, moves)
        self._loops.adjust(scores, situation)
        # A cold ghost would never leave a run that its player ends by chance.
        locked = self._loops.stuck or trail[RUN] > PATIENCE
        temperature = max(self._temperature, 1.0) if locked else self._temperature
        noise = temperature * self._rng.gumbel(size=len(allowed))
        chosen = int(allowed[np.argmax(scores[allowed] + np.log(weights[allowed]) + noise)])
        self._pacer.record(situation, chosen)
        self._loops.record(situation, chosen)
        return chosen


def _tried(recent: deque[tuple[int, int]], situation: int) -> list[int]:
    return [option for seen, option in recent if seen == situation]
