"""Body babbling: trying primitives at random in a world, to see where they lead."""

import numpy as np

from playprint.bots.live.body import Body, MotionScales, Move
from playprint.bots.live.route import Target
from playprint.bots.papers.policy import BayesianPolicy

_TRIAL_SECONDS = 0.6  # a trial that has not left its state by then has met a wall
_PLAY_SECONDS = 0.6  # between trials the bot plays on, so that it babbles all over the map


class BabblingPolicy:
    """Adds to `trials`: the state, the direction taken, and the state reached."""

    def __init__(
        self,
        policy: BayesianPolicy,
        scales: MotionScales,
        trials: list[tuple[int, int, int]],
        rng: np.random.Generator,
    ) -> None:
        self._policy, self._scales, self._trials, self._rng = policy, scales, trials, rng
        self._trial: tuple[int, int, int] | None = None
        self._until = 0

    def move(self, body: Body, target: Target | None) -> Move:
        policy, state = self._policy, self._policy.state_of(body)
        if self._trial:
            source, direction, _ = self._trial
            if state != source or body.now >= self._until:
                self._trials.append((source, direction, state))
                self._trial, self._until = None, body.now + self._scales.ticks(_PLAY_SECONDS)
        elif body.now >= self._until:
            prior = policy.probabilities.prior
            action = int(self._rng.choice(len(prior), p=prior))
            course = policy.tables.courses(body.heading, body.velocity, action)
            self._trial = (state, int(policy.tables.codebook.direction_of(course)), action)
            self._until = body.now + self._scales.ticks(_TRIAL_SECONDS)
        return policy.perform(body, self._trial[2]) if self._trial else policy.move(body, target)
