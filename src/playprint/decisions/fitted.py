"""All that a decision model has learned: its parameters, and a profile of each player."""

from typing import Any

import numpy as np

from playprint.core.contents import Contents, Names
from playprint.core.library import lib
from playprint.decisions.encoding.decisions import Decisions, Histories
from playprint.decisions.encoding.encoder import NEW_ACTIONS, Encoder
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.calls import AutoCalls
from playprint.decisions.live.choice import Batch, Choice, History
from playprint.decisions.live.habits import Habits
from playprint.decisions.live.scenes import Scenes
from playprint.decisions.papers.calls import ClustersCalls
from playprint.decisions.papers.clusters import ClustersMethod
from playprint.decisions.papers.likelihoods import Likelihoods
from playprint.kernels import Floats
from playprint.storage.layout import expect, storable, stored

Method = AutoMethod | ClustersMethod
"""Each has `predict` and `learn`, which take its part of a profile, or None for a stranger."""
Calls = AutoCalls | ClustersCalls
"""A method's single calls."""

OPEN_EPISODES = 16  # A profile keeps the history of so many, the latest.


@storable(frozen=False)
class Profile:
    """What has been learned of one player, and where their latest episodes stand."""

    method: Habits | Likelihoods = stored("method")
    decisions: int = stored("decisions")
    episodes: dict[str, History] = stored("episodes")
    new_actions: tuple[str, ...] = stored("new_actions", default=())

    def keep(self, episode: str, history: History) -> None:
        self.episodes.pop(episode, None)
        self.episodes[episode] = history
        if len(self.episodes) > OPEN_EPISODES:
            del self.episodes[next(iter(self.episodes))]


@storable
class FittedDecisions:
    """The root of a model file. Only `profiles` changes after the fit."""

    encoder: Encoder = stored("encoder")
    method: Method = stored("method")
    profiles: dict[str, Profile] = stored("profiles", stacked=True)
    scenes: Scenes = stored("scenes")

    def method_profile(self, player: str | None) -> Any:
        return self.profiles[player].method if player in self.profiles else None

    def new_actions(self, player: str | None) -> tuple[str, ...]:
        return self.profiles[player].new_actions if player in self.profiles else ()

    def further(self, players: list[str]) -> dict[str, tuple[str, ...]]:
        """The `new_actions` of those players who have any."""
        return {name: actions for name in players if (actions := self.new_actions(name))}

    def histories(self, players: list[str]) -> Histories:
        """They are copies, which later learning leaves alone."""
        known = ((name, self.profiles[name]) for name in players if name in self.profiles)
        return {(name, k): each.copy() for name, own in known for k, each in own.episodes.items()}

    def contents(self) -> Contents:
        """What the core's calls need of an `auto` model, without any player."""
        own = self.encoder.per_option
        columns = {column.name: column.categories for column in self.encoder.features}
        names: dict[int, Names] = {
            lib.PP_FEATURES: {name: each for name, each in columns.items() if name not in own},
            lib.PP_OPTION_FEATURES: {name: each for name, each in columns.items() if name in own},
            lib.PP_ACTIONS: self.encoder.actions,
        }
        return Contents("decisions", self.method, names)

    def calls(self) -> Calls:
        if isinstance(self.method, AutoMethod):
            return AutoCalls(self.contents())
        return ClustersCalls(self.method, self.encoder.options)

    def learn(
        self, calls: Calls, player: str, episode: str, choice: Choice, chosen: int, action: str
    ) -> None:
        profile = self.profiles.get(player)
        known = profile.episodes.get(episode) if profile else None
        history = known or History.empty(len(self.encoder.features))
        part = calls.learn(self.method_profile(player), history, choice, chosen)
        if profile is None:
            profile = self.profiles[player] = Profile(part, 0, {})
        profile.method, profile.decisions = part, profile.decisions + 1
        profile.keep(episode, history)
        self._note_action(player, action)

    def learn_all(self, decisions: Decisions) -> Floats:
        """`learn` each in order. Returns the log probabilities that each had just before."""
        answers = [
            self._learn(player, decisions.batch.take(block), decisions.chosen[block])
            for player, part in decisions.by_player().items()
            for block in decisions.blocks(part)
        ]
        self.remember(decisions)
        batch = decisions.batch
        taken = batch.actions[batch.starts + decisions.chosen]
        for at in np.flatnonzero(taken >= len(self.encoder.actions)).tolist():
            self._note_action(decisions.keys["player"][at], decisions.names[taken[at]])
        return np.concatenate(answers)

    def remember(self, decisions: Decisions) -> None:
        """Keep where the decisions' episodes stand, so that they can go on."""
        for (player, episode), history in decisions.histories().items():
            self.profiles[player].keep(episode, history)

    def _learn(self, player: str, batch: Batch, chosen: Any) -> Floats:
        part, answers = self.method.learn(self.method_profile(player), batch, chosen)
        profile = self.profiles.setdefault(player, Profile(part, 0, {}))
        profile.method, profile.decisions = part, profile.decisions + len(chosen)
        return answers

    def _note_action(self, player: str, action: str) -> None:
        profile = self.profiles[player]
        if not (
            self.encoder.options or action in self.encoder.ids or action in profile.new_actions
        ):
            profile.new_actions = (*profile.new_actions, action)[-NEW_ACTIONS:]

    def sizes(self) -> dict[str, int]:
        return {"features": len(self.encoder.features)}

    def check(self) -> None:
        part: type
        if isinstance(self.method, AutoMethod):
            part, same = Habits, self.method.population.featurizer.options == self.encoder.options
        else:
            part, same = Likelihoods, self.method.responses is None or self.encoder.options
        expect(same, "a method for this form of table")
        fitting = (isinstance(profile.method, part) for profile in self.profiles.values())
        expect(all(fitting), "profiles of the model's method")
        expect(self.scenes.options == self.encoder.options, "scenes of this form of table")
