"""All that a strategy model has learned, which is what its file holds."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import field, replace
from itertools import count
from typing import Self

import numpy as np

from playprint.core.contents import Contents, CoreModel, Names
from playprint.core.library import lib
from playprint.errors import InputError, warn
from playprint.kernels import Floats, Indices, Ints
from playprint.messages import listing
from playprint.storage.layout import Shape, expect, storable, stored
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.encoding.outputs import Outputs
from playprint.strategy.live.cases import Cases, mostly_one_sided
from playprint.strategy.live.difficulty import NEW_PROFILE, Profile, WinRateController
from playprint.strategy.live.fitted_q import FittedQ, QFunction
from playprint.strategy.live.fitted_q_policy import FittedQPolicy
from playprint.strategy.live.match_history import MatchHistory
from playprint.strategy.live.policy import Policy
from playprint.strategy.live.styles import Styles
from playprint.strategy.live.timing import Timing
from playprint.strategy.live.win_probability import WinProbability
from playprint.strategy.papers.fitness import MAX_FITNESS, Fitness
from playprint.strategy.papers.index import GameIndex
from playprint.strategy.papers.policy import RetrievalPolicy
from playprint.strategy.papers.selection import Retrieval, Selector


@storable
class MapParameters:
    """What was fitted for all modes, on a map where strategies and outcomes were logged."""

    retrieval: Retrieval = stored("retrieval")
    fitted_q: FittedQ = stored("fitted_q")


@storable(frozen=False)
class CaseBase:
    """The games of one map, which grow as matches are finished.

    On a map with parameters, `q_targets` has a row for each decision, and there are two indexes.
    """

    cases: Cases = stored("cases")
    q_targets: Floats = stored("q_targets", Shape("decisions", 2))
    q_function: QFunction = field(init=False, repr=False, compare=False)
    game_index: GameIndex = field(init=False, repr=False, compare=False)


@storable(frozen=False)
class FittedStrategy:
    """Only `case_bases` and `profiles` change after a fit.

    Fitness, styles and the win probability are learned from all maps. Matches without a map are on
    "". A model is `one_sided` if the matches, for the most part, logged only one side of a game.
    """

    encoder: Encoder = stored("encoder")
    timing: Timing = stored("timing")
    fitness: Fitness = stored("fitness")
    styles: Styles = stored("styles")
    style_names: tuple[str, ...] = stored("style_names")
    win_probability: WinProbability | None = stored("win_probability")
    controller: WinRateController = stored("controller")
    maps: dict[str, MapParameters] = stored("maps")
    case_bases: dict[str, CaseBase] = stored("case_bases")
    profiles: dict[str, Profile] = stored("profiles", stacked=True)
    one_sided: bool = field(init=False)
    core: CoreModel = field(init=False, repr=False, compare=False)

    def build_indexes(self) -> None:
        """Make what play needs beyond the stored arrays, once after a fit or a load."""
        self.one_sided = mostly_one_sided(np.concatenate([c.player for c in self.cases.values()]))
        for name, own in self.maps.items():
            base = self.case_bases[name]
            base.q_function = QFunction(own.fitted_q, self.timing, base.cases, base.q_targets)
            base.game_index = own.retrieval.index(base.cases, self.fitness, self.timing)
        if self.maps:
            self.core = CoreModel(self.contents(packed=False))

    def contents(self, *, packed: bool) -> Contents:
        """What the core plays with. Unless it is `packed`, it sees the games that are added."""
        functions = {name: self.case_bases[name].q_function for name in self.maps}
        candidates = [each for q in functions.values() for each in q.candidates]
        outputs = Outputs(self.encoder, candidates)
        parameters = {
            "one_sided": self.one_sided,
            "timing": self.timing,
            "styles": self.styles,
            "win_probability": self.win_probability,
            "controller": self.controller,
            "maps": [
                q.parameters(self.record_keys(name), packed=packed) | outputs.of(q.candidates)
                for name, q in functions.items()
            ],
        }
        names: dict[int, Names] = {
            lib.PP_FEATURES: {each.name: each.categories for each in self.encoder.features},
            lib.PP_OUTPUTS: outputs.categories,
            lib.PP_MAPS: list(self.maps),
            lib.PP_STYLES: self.style_names,
            lib.PP_PHASES: self.encoder.phases,
        }
        return Contents("strategy", parameters, names)

    def record_keys(self, map: str) -> Ints:
        """What a profile in the core knows each stage's candidates by, whichever fit it meets."""
        q, names = self.case_bases[map].q_function, self.encoder.phases
        phases = [names[at] if names else at for at in q.fitted.actions.phases.tolist()]
        keys = [[_hashed(map, phase, each) for each in q.candidates] for phase in phases]
        return np.array(keys, dtype=np.int64)

    @property
    def cases(self) -> dict[str, Cases]:
        """The games of each map as they are now. Later games do not change them."""
        return {name: base.cases for name, base in self.case_bases.items()}

    def playable_maps(self) -> list[str]:
        """There must be one."""
        if not self.maps:
            raise InputError(
                "the model has no strategies to choose from: no game had both an outcome and a "
                "column strategy (see --parameters)"
            )
        return list(self.maps)

    def map_named(self, name: str | None) -> str:
        """A map to play on. The only one needs no name, and matches that had none do for any."""
        playable = self.playable_maps()
        if playable == [""] or (name is None and len(playable) == 1):
            return playable[0]
        if (name := name or "") in playable:
            return name
        problem = f"there are no strategies for the map {name!r}" if name else "say which map"
        raise InputError(f"{problem}; the model has them for {listing(filter(None, playable))}")

    def target(self, opponent: str, win_rate: float | None, fitness: float | None) -> float | None:
        """The score to aim the next game at, from 0 to 1, or None to win."""
        if win_rate is not None:
            return self.controller.target(self.profiles.get(opponent, NEW_PROFILE), win_rate)
        return None if fitness is None else (fitness / MAX_FITNESS + 1) / 2

    def history(self, map: str, target: float | None) -> MatchHistory:
        """A new match in the core."""
        slot = list(self.maps).index(map)
        return MatchHistory(self.core, slot, target, self.timing, one_sided=self.one_sided)

    def policy(
        self,
        map: str,
        mode: str,
        opponent: str | None,
        target: float | None,
        generator: Callable[[], np.random.Generator],
    ) -> Policy:
        """A new policy, for one match."""
        base, retrieval = self.case_bases[map], self.maps[map].retrieval
        if mode not in ("om", "basic"):
            return FittedQPolicy(base.q_function, mode, opponent, generator)
        selector = Selector(retrieval, base.cases, base.game_index, self.fitness, self.encoder)
        return RetrievalPolicy(selector, mode, opponent, target, generator())

    def add_outcome(self, opponent: str, win_rate: float | None, outcome: float) -> None:
        """Count a game towards the `win_rate` that it was played for, if any."""
        if win_rate is not None:
            profile = self.profiles.get(opponent, NEW_PROFILE)
            self.profiles[opponent] = self.controller.updated(profile, float(win_rate), outcome)

    def add_game(self, name: str, game: Cases, began_in: Self) -> None:
        """Learn one game that was played on a map, perhaps before the model was fitted again.

        Forests and clusters stay as they are.
        """
        ours, then = self.encoder, began_in.encoder
        same_columns = (ours.names, ours.parameters) == (then.names, then.parameters)
        if name not in self.case_bases or not same_columns:
            warn("a match was not learned, as the model has other columns or maps since it began")
            return
        if began_in is not self:
            game = replace(game, phase=self._phases_of(game, then.phases))
        self.add_games(name, replace(game, games=(game.games[0] or self._new_id(),)), [None])

    def add_games(self, name: str, games: Cases, known: Sequence[Floats | None]) -> list[Floats]:
        """Learn games in this fit's coding. Returns each one's targets, which may be `known`."""
        base = self.case_bases[name]
        first, base.cases = len(base.cases), base.cases.joined(games)
        if name not in self.maps:
            return [np.zeros((0, 2))] * len(games)
        in_core = self.core.parameters("pp_strategy_model").maps + list(self.maps).index(name)
        targets = [
            base.q_function.learn(base.cases, number, in_core, own)
            for number, own in enumerate(known, first)
        ]
        base.q_targets = np.concatenate([base.q_targets, *targets])
        entries = self.maps[name].retrieval.index(games, self.fitness, self.timing)
        base.game_index = base.game_index.joined(entries)
        return targets

    def catch_up(self, older: Self, fitted_on: dict[str, Cases]) -> None:
        """Take over the profiles of an `older` fit, and its games beyond those `fitted_on`."""
        self.profiles = older.profiles
        for name, cases in older.cases.items():
            for game in range(len(fitted_on[name]), len(cases)):
                self.add_game(name, cases.subset(np.array([game])), older)

    def _new_id(self) -> str:
        """Ids must differ across maps too, as `update` puts all games into one table."""
        bases = self.cases.values()
        ids = (f"live-{number}" for number in count(sum(map(len, bases))))
        return next(each for each in ids if all(each not in cases.games for cases in bases))

    def _phases_of(self, game: Cases, names: tuple[str, ...]) -> Indices:
        """Our phases for a game whose own have these `names`, or else went by the time."""
        if not self.encoder.phases:
            return self.timing.phases_of_both(game.t)
        places = {name: at for at, name in enumerate(self.encoder.phases)}
        codes = np.array([places.get(name, 0) for name in names] or [0], dtype=np.int32)
        return codes[np.minimum(game.phase, len(codes) - 1)]

    def sizes(self) -> dict[str, int]:
        phases = len(self.encoder.phases) or len(self.timing.starts)
        return {"features": len(self.encoder.names), "phases": phases}

    def check(self) -> None:
        expect(self.case_bases and self.maps.keys() <= self.case_bases.keys(), "games on each map")
        expect(len(self.style_names) == len(self.styles.shares), "a name for each style")
        expect(self.styles.times[0] == 0, "times from the start of a game")
        for name, base in self.case_bases.items():
            widths = np.array([len(json.loads(each)) for each in base.cases.strategies])
            expect((widths == len(self.encoder.parameters)).all(), "a value for each parameter")
            if name in self.maps:
                self.maps[name].fitted_q.check_against(base.cases, base.q_targets)


def _hashed(*names: object) -> int:
    """Of 7 bytes, so that it is positive as a signed integer."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:7], "little")
