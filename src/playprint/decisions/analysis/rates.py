"""How often a player takes an action, where the population reads that off their history.

If some players raise far more than others, the population learns to expect a raise of whoever has
been raising. It then predicts both kinds well, and their profiles hold next to no surplus. No count
of actions is stored, so the rate is inferred: each rate would leave certain sums in a profile, and
certain actions at the ends of its episodes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from playprint.core.library import lib
from playprint.decisions.analysis.vocabulary import MOST_ACTIONS
from playprint.decisions.live.auto import AutoMethod
from playprint.decisions.live.choice import NONE, RUN, Batch, History
from playprint.decisions.live.features import ACTION
from playprint.decisions.live.habits import UNUSED, Habits
from playprint.decisions.training.contexts import BASIC_WEIGHT
from playprint.kernels import Bools, Floats, Indices, Ints

RECENT: int = lib.PP_TRAIL_RECENT  # actions in a history
FRESH = 3  # of those, the latest; they also tell of a streak, which any player may have
RATES = np.linspace(0.005, 0.995, 100)  # that are tried
# An inferred rate gets no trust below the first figure of each pair, and all from the second on.
# The pull is what one older action adds to a probability. With little, the surplus has the habit.
PULL = (0.04, 0.07)
# The same, as a share of the pull of any action in a history: streaks give a small one,
BEYOND_STREAKS = (0.3, 0.6)
# and even moods of 100 decisions give less than rates that last.
BEYOND_MOODS = (0.85, 0.95)
# The lasting contexts' weights together. Where players only have moods, a fit gives the least.
LASTING_WEIGHT = (BASIC_WEIGHT, BASIC_WEIGHT + 0.15)
PRIOR_STEPS = 10  # of expectation-maximisation; more would only sharpen the prior's peaks
ANY_RATE = 0.1  # of the prior is spread evenly, as a new player may be unlike all in the fit
SHARE_ERROR = 0.015  # The networks that filled a profile differ by so much from their mean.
VARIANCE_ERROR = 0.1  # the same, as a share of the variance
MOST_LATEST = 12  # actions' worth of evidence from the ends of episodes, which may be untypical
MOST_TILTS = 12  # bounded Newton steps, enough to go from one end of the rates to the other
NEAR = 0.01  # The step from a rate that is so near its goal is the last.
SETTLED = 30  # decisions; a rate from fewer counts for less
# How a visit fades a profile's sums, as in the core's habits.c.
MOST_VARIANCE = 0.25
LEAST_FADING = 0.2


@dataclass(frozen=True)
class RateModel:
    """What the population would expect of a player who took one `action` at each of the `RATES`.

    `means` and `errors` have a row for its probability, its variance, and the fading of a visit.
    `errors` are variances among the scenes, and `support` is how many scenes each mean rests on.
    """

    action: int
    trust: float
    prior: Floats
    means: Floats
    errors: Floats
    support: Floats

    @classmethod
    def of(cls, action: int, trust: float, batch: Batch, usual: Floats) -> Self:
        taken, lengths = _taken(action, batch.trails), RECENT - _taken(NONE, batch.trails)
        likelihoods = np.exp(_log_likelihoods(taken[:, None], lengths[:, None]))
        prior = np.full(len(RATES), 1 / len(RATES))
        for _ in range(PRIOR_STEPS):
            prior = prior * (likelihoods / (likelihoods @ prior)[:, None]).mean(axis=0)
        # Each scene counts by how much likelier its history is at that rate than among everyone.
        weights = likelihoods / (likelihoods @ prior)[:, None]
        weights /= weights.sum(axis=0)
        share, offered = (_of_action(action, batch, each) for each in (usual, np.ones_like(usual)))
        variance = share * (1 - share)
        fading = np.minimum(variance / MOST_VARIANCE + LEAST_FADING, 1) * offered
        values = np.array([share, variance, fading])
        means = values @ weights
        errors = np.maximum(values**2 @ weights - means**2, 0)
        prior = (1 - ANY_RATE) * prior + ANY_RATE / len(RATES)
        return cls(action, trust, prior, means, errors, 1 / (weights**2).sum(axis=0))

    def posterior(self, sums: Floats, keep: float, decisions: int, latest: Ints) -> Floats:
        """Over the `RATES`, given a profile's surplus and variance, and its `latest` actions."""
        share, variance, fading = self.means
        loss = np.maximum((1 - keep) * fading, 1e-9)
        remembered = (1 - (1 - loss) ** decisions) / loss
        # Neighbouring decisions share most of their history, so they are no separate evidence.
        chance = self.errors * (1 / self.support + RECENT / remembered)
        surplus_error = chance[0] / RECENT + variance / remembered + SHARE_ERROR**2
        variance_error = chance[1] + (VARIANCE_ERROR * variance) ** 2 + 1e-9
        log_odds = (
            np.log(self.prior)
            + _log_normal(sums[0] / remembered - (RATES - share), surplus_error)
            + _log_normal(sums[1] / remembered - variance, variance_error)
            + _log_likelihoods((latest == self.action).sum(), len(latest))
            * (MOST_LATEST / max(len(latest), MOST_LATEST))
        )
        odds: Floats = np.exp(log_odds - log_odds.max())
        return odds / float(odds.sum())


class OwnRates:
    """Puts back into a player's probabilities what the population has absorbed of their rates."""

    def __init__(
        self, method: AutoMethod, batch: Batch, usual: Floats, keys: Indices, lasting: list[int]
    ) -> None:
        """`keys` are by option and context, and `lasting` has the contexts that hold no mood."""
        contexts = method.contexts
        alone = [at for at in lasting if contexts.columns[at, :2].tolist() == [ACTION, UNUSED]]
        weight = float(contexts.weights[lasting].sum())
        absorbed = _absorbed(method, batch, usual, weight) if alone else ()
        self._batch, self._keep = batch, float(contexts.keeps[alone].max(initial=0))
        self._models = [RateModel.of(action, trust, batch, usual) for action, trust in absorbed]
        self._options = [batch.actions == each.action for each in self._models]
        self._keys = [keys[options.argmax(), alone[0]] for options in self._options]

    def restored(
        self, odds: Floats, habits: Habits, decisions: int, episodes: Iterable[History]
    ) -> Floats:
        if not (self._models and decisions):
            return odds
        latest = np.array([each.trail[:RECENT] for each in episodes], dtype=np.int64)
        latest, scenes, goals = latest[latest != NONE], len(self._batch.counts), []
        for model, options, key in zip(self._models, self._options, self._keys, strict=True):
            sums = habits.sums[habits.keys == key].sum(axis=0, dtype=np.float64)
            now, shift = odds[options].sum() / scenes, 0.0
            if sums[1]:
                posterior = model.posterior(sums, self._keep, decisions, latest)
                gaps = RATES - now
                # Traits are tested as if the rate were known, so a doubtful shift is shrunk.
                shift = (posterior @ gaps) ** 3 / (posterior @ gaps**2 + 1e-12)
            goals.append(now + shift * model.trust * min(decisions / SETTLED, 1))
        return _with_rates(odds, self._batch, self._options, goals)


def _absorbed(
    method: AutoMethod, batch: Batch, usual: Floats, weight: float
) -> Iterator[tuple[int, float]]:
    """The actions whose rate the population reads off a history, each with a trust up to 1.

    An action may also recur because its situation lasts, or in streaks. Neither makes the older
    actions matter, so those are swapped between scenes, to see how far the population follows.
    Long moods do make them matter, but give the lasting contexts no `weight`.
    """
    actions = np.unique(batch.actions[batch.actions < MOST_ACTIONS]).tolist()
    pulls = {a: _slope(_taken(a, batch.trails), _of_action(a, batch, usual)) for a in actions}
    if not (recurring := [action for action in actions if pulls[action] > PULL[0]]):
        return
    trails = _with_older_swapped(batch.trails)
    change = np.exp(method.population.log_odds(batch._replace(trails=trails))) - usual
    for action in recurring:
        added = _taken(action, trails) - _taken(action, batch.trails)
        pull = _slope(added, _of_action(action, batch, change))
        strong, part = np.interp(pull, PULL, (0, 1)), pull / pulls[action]
        lasts = max(
            np.interp(part, BEYOND_MOODS, (0, 1)),
            np.interp(part, BEYOND_STREAKS, (0, 1)) * np.interp(weight, LASTING_WEIGHT, (0, 1)),
        )
        if trust := float(strong * lasts):
            yield action, trust


def _with_older_swapped(trails: Ints) -> Ints:
    """Each trail takes the older actions of the next, as the scenes are in random order."""
    found, others = trails.copy(), np.roll(trails, 1, axis=0)[:, FRESH:RECENT]
    recent = found[:, :RECENT]
    older = recent[:, FRESH:]
    older[:] = np.where((older != NONE) & (others != NONE), others, older)
    differs = recent != recent[:, :1]
    ended = np.flatnonzero(differs.any(axis=1))
    found[:, RUN] = np.maximum(found[:, RUN], RECENT * (recent[:, 0] != NONE))
    found[ended, RUN] = differs[ended].argmax(axis=1)
    found[ended, lib.PP_TRAIL_BEFORE_RUN] = recent[ended, found[ended, RUN]]
    return found


def _with_rates(odds: Floats, batch: Batch, actions: list[Bools], rates: list[float]) -> Floats:
    """`odds`, with one factor on the options of each action, so that it is taken at its rate."""
    odds, scenes = odds.copy(), len(batch.counts)
    for _ in range(MOST_TILTS):
        worst = 0.0
        for options, rate in zip(actions, rates, strict=True):
            own = odds[options]
            miss = rate * scenes - own.sum()
            odds[options] *= np.exp(np.clip(miss / (own @ (1 - own) + 1e-9), -1, 1))
            odds /= np.add.reduceat(odds, batch.starts).repeat(batch.counts)
            worst = max(worst, abs(miss) / scenes)
        if worst < NEAR:
            break
    return odds


def _taken(action: int, trails: Ints) -> Ints:
    return np.asarray((trails[:, :RECENT] == action).sum(axis=1))


def _of_action(action: int, batch: Batch, values: Floats) -> Floats:
    """By scene, the value of the option that is this action, or 0."""
    return np.add.reduceat(values * (batch.actions == action), batch.starts)


def _slope(cause: Ints, effect: Floats) -> float:
    centred = cause - cause.mean()
    return float(centred @ effect / max(centred @ centred, 1))


def _log_likelihoods(taken: Ints, among: Ints | int) -> Floats:
    """Of each of the `RATES`, if an action was `taken` so often `among` so many."""
    return np.asarray(taken * np.log(RATES) + (among - taken) * np.log1p(-RATES))


def _log_normal(miss: Floats, variance: Floats) -> Floats:
    return -(miss**2 / variance + np.log(variance)) / 2
