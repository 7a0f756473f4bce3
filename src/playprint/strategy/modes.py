"""The ways to choose a strategy. Each decides, at each observation, whether to choose anew."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from playprint.strategy.choice import Choice
from playprint.strategy.course import Course
from playprint.strategy.exploration import Explorer
from playprint.strategy.paper.fitness import BEST
from playprint.strategy.paper.index import fitness_at, strategic_features
from playprint.strategy.playbook import Playbook
from playprint.strategy.state import Level, StrategyState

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
        self._explorer = Explorer(len(self._candidates), setting.rng, guided=True)
        if name in ("auto", "explore"):
            self._advisor = setting.playbook.advisor(setting.level.cases, setting.state.timing)

    def decide(self, course: Course) -> Choice | None:
        setting, values, first = self._setting, self._setting.playbook.values, self._stage < 0
        if (stage := int(values.options.stage(course.phases[-1][0]))) <= self._stage:
            return None
        self._stage = stage
        if self._name == "disabled":
            return (
                Choice(int(setting.rng.integers(len(setting.level.cases.strategies))))
                if first
                else None
            )
        if self._name in ("fixed", "blind"):
            return Choice(
                int(self._candidates[values.plan[stage] if self._name == "blind" else values.fixed])
            )
        previous = course.strategies[-1]
        advice = self._advisor.choose(
            course.as_cases(), stage, previous, setting.aim, setting.opponent
        )
        if self._name == "auto":
            return advice
        tried = int(
            self._candidates[
                self._explorer.choose(int(np.searchsorted(self._candidates, advice.strategy)))
            ]
        )
        return advice if tried == advice.strategy else Choice(tried)


class _Retrieving:
    """The paper's two modes, which select at each change of phase."""

    def __init__(self, setting: Setting, *, models_opponent: bool) -> None:
        state, self._setting = setting.state, setting
        self._selector = setting.playbook.selector(
            setting.level.cases, state.fitness, state.columns, state.timing
        )
        self._goal = BEST if setting.aim is None else BEST * (2 * setting.aim - 1)
        self._expected = (
            self._selector.likeliest_style(setting.opponent) if models_opponent else None
        )
        self._observed: int | None = None
        self._phase: int | None = None

    def decide(self, course: Course) -> Choice | None:
        state, last, self._phase = self._setting.state, self._phase, course.phases[-1][0]
        if last is None:
            return self._selector.initial(self._goal, self._expected)
        surprised = False
        if (
            self._expected is not None
            and self._observed is None
            and course.t[-1] >= state.timing.classify_at
        ):
            opponents, sides = self._setting.playbook.opponents, np.ones(1, dtype=np.int64)
            self._observed = int(
                opponents.final(course.as_cases(), state.timing, sides - 1, sides)[0]
            )
            surprised = self._observed != self._expected
        if self._phase == last and not surprised:
            return None
        game, (own, theirs) = course.as_cases(), course.states[-1]
        times = np.append(
            np.arange(min(state.timing.steps(course.t[-1]), 4096)) * state.timing.step, course.t[-1]
        )
        curve = fitness_at(game, state.fitness, game.rows_at(0, times), 0)
        now = strategic_features(state.fitness, state.columns, own, theirs, self._phase)
        return self._selector.select(curve, now, self._goal, self._observed, self._setting.rng)
