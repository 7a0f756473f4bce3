"""Body babbling: trying primitives at random in a world, to see where they lead."""

import numpy as np

from playprint.bots.bayesian.codebook import Codebook
from playprint.bots.bayesian.pilot import BayesianPilot
from playprint.bots.bayesian.probabilities import Probabilities, direction_of
from playprint.bots.body import Body, Move
from playprint.bots.goals import Target
from playprint.bots.territory import Territory

_TRIAL_SECONDS = 0.6
# Between trials the bot plays on for a while, so that it babbles all over the map.
_PLAY_SECONDS = 0.6


class Babbler:
    """A pilot that adds to `trials`. One that ends in its own state has met a wall."""

    def __init__(
        self,
        territory: Territory,
        codebook: Codebook,
        trials: list[tuple[int, int, int]],
        rng: np.random.Generator,
    ) -> None:
        self._territory, self._trials, self._rng = territory, trials, rng
        self._pilot = BayesianPilot(territory, codebook, None, "roulette", rng)
        self._known = Probabilities.of(territory, codebook, None)
        self._trial: tuple[int, int, int] | None = None
        self._until = 0

    def move(self, body: Body, target: Target | None) -> Move:
        state = self._pilot.state_of(body)
        if self._trial:
            source, direction, _ = self._trial
            if state != source or body.now >= self._until:
                self._trials.append((source, direction, state))
                self._trial, self._until = None, body.now + self._territory.ticks(_PLAY_SECONDS)
        elif body.now >= self._until:
            action = int(self._rng.choice(len(self._known.prior), p=self._known.prior))
            course = self._known.courses(body.heading, body.velocity, action)
            self._trial = (state, int(direction_of(course)), action)
            self._until = body.now + self._territory.ticks(_TRIAL_SECONDS)
        if self._trial:
            return self._pilot.perform(body, self._trial[2])
        return self._pilot.move(body, target)
