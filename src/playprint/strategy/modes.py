"""The ways to choose a strategy. Each decides, at each observation, whether to choose anew."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from playprint.strategy.choice import Choice
from playprint.strategy.course import MOST_KEPT, Course
from playprint.strategy.exploration import Explorer
from playprint.strategy.fitted import Level, StrategyState
from playprint.strategy.paper.fitness import BEST
from playprint.strategy.paper.index import fitness_at, strategic_features
from playprint.strategy.playbook import Playbook

MODES = ("auto", "om", "basic", "fixed", "blind", "disabled", "explore")


@dataclass(frozen=True)
class Setting:
    """`aim` is the wanted score of this game, from 0 to 1, or None to win."""

    state: StrategyState
    level: Level
    playbook: Playbook
    opponent: str | None
    aim: float | None
    rng: np.random.Generator


class Mode(Protocol):
    def decide(self, course: Course) -> Choice | None: ...


def mode_named(name: str, setting: Setting) -> Mode:
    if name in ("om", "basic"):
        return _Retrieving(setting, models_opponent=name == "om")
    return _Staged(setting, name)


class _Staged:
    """The modes that decide where the games of the case base did."""

    def __init__(self, setting: Setting, name: str) -> None:
        self._setting, self._name, self._stage = setting, name, -1
        self._candidates = setting.playbook.values.options.candidates
        self._played: list[int] = []
        self._explorer = Explorer(len(self._candidates), setting.rng, guided=True)
        if name in ("auto", "explore"):
            self._advisor = setting.playbook.advisor(setting.level.cases, setting.state.timing)

    def decide(self, course: Course) -> Choice | None:
        setting, values, first = self._setting, self._setting.playbook.values, self._stage < 0
        if (stage := int(values.options.stage(course.phases[-1][0]))) <= self._stage:
            return None
        self._stage = stage
        if self._name == "disabled":
            strategies = len(setting.level.cases.strategies)
            return Choice(int(setting.rng.integers(strategies))) if first else None
        if self._name == "fixed":
            return Choice(int(self._candidates[values.fixed]))
        if self._name == "blind":
            return Choice(int(self._candidates[values.plan[stage]]))
        game = course.as_cases()
        advice = self._advisor.choose(game, stage, self._played, setting.aim, setting.opponent)
        choice = advice if self._name == "auto" else self._explored(advice)
        self._played.append(choice.strategy)
        return choice

    def _explored(self, advice: Choice) -> Choice:
        advised = int(np.searchsorted(self._candidates, advice.strategy))
        tried = self._explorer.choose(advised)
        return advice if tried == advised else Choice(int(self._candidates[tried]))


class _Retrieving:
    """The paper's two modes, which select at each change of phase."""

    def __init__(self, setting: Setting, *, models_opponent: bool) -> None:
        state, self._setting = setting.state, setting
        self._selector = setting.playbook.selector(
            setting.level.cases, state.fitness, state.columns, state.timing
        )
        self._goal = BEST if setting.aim is None else BEST * (2 * setting.aim - 1)
        self._expected: int | None = None
        self._share = 0.0
        if models_opponent:
            self._expected, self._share = self._selector.likeliest_style(setting.opponent)
        self._observed: int | None = None
        self._phase: int | None = None

    def decide(self, course: Course) -> Choice | None:
        last, self._phase = self._phase, course.phases[-1][0]
        if last is None:
            return self._selector.initial(self._goal, self._expected, self._share)
        if not self._is_surprised(course) and self._phase == last:
            return None
        state, (own, theirs) = self._setting.state, course.states[-1]
        now = strategic_features(state.fitness, state.columns, own, theirs, self._phase)
        curve, rng = self._fitness_so_far(course), self._setting.rng
        return self._selector.select(curve, now, self._goal, self._observed, rng)

    def _is_surprised(self, course: Course) -> bool:
        """Classify the opponent once the time has come, and say if another style was expected."""
        timing, opponents = self._setting.state.timing, self._setting.playbook.opponents
        if (
            self._expected is None
            or self._observed is not None
            or course.t[-1] < timing.classify_at
        ):
            return False
        game, theirs = np.array([0]), np.array([1])
        self._observed = int(opponents.final(course.as_cases(), timing, game, theirs)[0])
        return self._observed != self._expected

    def _fitness_so_far(self, course: Course) -> Any:
        """At each whole step, and now."""
        state, game, now = self._setting.state, course.as_cases(), course.t[-1]
        steps = np.arange(min(state.timing.steps(now), MOST_KEPT))
        times = np.append(steps * state.timing.step, now)
        return fitness_at(game, state.fitness, game.rows_at(0, times), 0)
