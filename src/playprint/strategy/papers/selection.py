"""The initial strategy, and the selection of another during play."""

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, chosen_runs, kernel
from playprint.storage.layout import expect, storable, stored
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.match_history import MAX_OBSERVATIONS
from playprint.strategy.live.policy import Choice
from playprint.strategy.live.styles import Styles
from playprint.strategy.live.timing import Timing
from playprint.strategy.papers.fitness import MAX_FITNESS, Fitness
from playprint.strategy.papers.index import Clusters, GameIndex, features_at

# The place of the phase among the strategic features.
_PHASE = 2


@storable
class Retrieval:
    """What the paper's method has fitted on one map, and its sizes.

    `preselected` and `selected` are the paper's N and M. A game is indexed for `indexed_steps`. A
    strategy's lead over the others is shrunk as if it had `strategy_prior` more games at the mean.
    """

    opponent_models: Styles = stored("opponent_models")
    clusters: Clusters = stored("clusters")
    preselected: int = stored("preselected")
    selected: int = stored("selected")
    indexed_steps: int = stored("indexed_steps")
    strategy_prior: float = stored("strategy_prior")

    def index(self, cases: Cases, fitness: Fitness, timing: Timing) -> GameIndex:
        return GameIndex.of(cases, fitness, self.opponent_models, timing, self.indexed_steps)

    def check(self) -> None:
        expect(min(self.preselected, self.selected, self.strategy_prior) > 0, "sizes above 0")
        expect(0 < self.indexed_steps <= MAX_OBSERVATIONS, "an index no longer than a game")


class Selector:
    """Retrieval from the cases of one map. A `style` narrows it to games against that style."""

    def __init__(
        self,
        retrieval: Retrieval,
        cases: Cases,
        index: GameIndex,
        fitness: Fitness,
        encoder: Encoder,
    ) -> None:
        self.retrieval, self.fitness, self.encoder = retrieval, fitness, encoder
        self._cases, self._index = cases, index
        self._game, self._side = cases.played

    def likeliest_style(self, opponent: str | None) -> tuple[int, float]:
        """The commonest opponent model of this player, or else of all, and its share."""
        cases, styles = self._cases, self._index.style
        if opponent in cases.players:
            theirs = cases.player[self._game, 1 - self._side] == cases.players.index(opponent)
            styles = styles[theirs] if theirs.any() else styles
        counts = np.bincount(styles)
        return int(counts.argmax()), float(counts.max() / len(styles))

    def initial(self, goal: float, style: int | None, share: float) -> Choice:
        """The first strategy whose games ended nearest to the goal.

        The games against `style` count by its `share`, and all games make up the rest: the best
        answer to a fifth of the opponents may lose to all the others.
        """
        rows = self._cases.firsts[self._game]
        strategy, errors = self._cases.strategy[rows, self._side], np.abs(self._index.final - goal)
        among = self._against(style, np.ones(len(rows), dtype=np.bool_))

        def leads(games: Ints | slice) -> tuple[Floats, Floats]:
            """How much nearer than usual each strategy ended, and its share of the games."""
            counts = np.bincount(strategy[games], minlength=strategy.max() + 1)
            sums = np.bincount(strategy[games], errors[games].mean() - errors[games], len(counts))
            return sums / (counts + self.retrieval.strategy_prior), counts / counts.sum()

        (against, met), (overall, tried) = leads(among), leads(slice(None))
        # A style is partly an answer to our own play, so some strategies hardly ever meet it.
        weight = share * np.minimum(met / np.maximum(tried, 1e-12), 1)
        best = int(np.where(tried > 0, weight * against + (1 - weight) * overall, -np.inf).argmax())
        shown = np.flatnonzero(strategy == best)
        shown = shown[
            np.lexsort((errors[shown], ~np.isin(shown, among)))[: self.retrieval.selected]
        ]
        return Choice(best, lambda: (rows[shown], self._side[shown]))

    def select(
        self, curve: Floats, now: Floats, goal: float, style: int | None, rng: np.random.Generator
    ) -> Choice:
        """`curve` is this game's fitness at each step so far, and `now` its strategic features."""
        similar = self._preselect(curve, style, rng)
        # A case that stood 10 higher than this game does is expected to end 10 lower here.
        then = self._index.curves[min(len(curve), len(self._index.curves)) - 1, similar]
        expected = np.clip(self._index.final[similar] + curve[-1] - then, -MAX_FITNESS, MAX_FITNESS)
        chosen = similar[
            np.argsort(np.abs(expected - goal), kind="stable")[: self.retrieval.selected]
        ]
        rows, sides = self._most_similar(chosen, now)
        return Choice(int(self._cases.strategy[rows[0], sides[0]]), lambda: (rows, sides))

    def _against(self, style: int | None, among: Bools) -> Ints:
        narrowed = among & (self._index.style == style) if style is not None else among
        return np.flatnonzero(narrowed if narrowed.any() else among)

    def _preselect(self, curve: Floats, style: int | None, rng: np.random.Generator) -> Ints:
        """The N cases with the least accumulated difference in fitness, nearest first."""
        lasts = self._index.lasts
        # A game that had ended by now has no strategy to offer for this moment.
        among = self._against(style, lasts >= min(len(curve) - 1, lasts.max()))
        # Early on, many games are exactly alike.
        tie_breaks = 1e-3 * rng.random(len(among))
        distances = accumulated_differences(self._index.curves, curve)[among] + tie_breaks
        count = self.retrieval.preselected
        nearest = np.argpartition(distances, min(count, len(distances)) - 1)[:count]
        return among[nearest[np.argsort(distances[nearest])]]

    def _most_similar(self, chosen: Ints, now: Floats) -> tuple[Ints, Ints]:
        """Each case's most similar observation, the best first, and from our cluster if it can."""
        cases = self._cases
        rows, offsets = chosen_runs(cases.offsets, self._game[chosen])
        case = np.repeat(np.arange(len(chosen)), np.diff(offsets))
        sides = self._side[chosen][case]
        points = features_at(cases, self.fitness, self.encoder, rows, sides)
        distances = (np.abs(points - now) / self.retrieval.clusters.scales).sum(axis=1)
        distances *= 1 + np.abs(points[:, _PHASE] - now[_PHASE])
        clusters = self.retrieval.clusters.nearest(np.vstack([now, points]))
        order = np.lexsort((distances, clusters[1:] != clusters[0]))
        best = order[np.sort(np.unique(case[order], return_index=True)[1])]
        return rows[best], sides[best]


@kernel
def accumulated_differences(curves: Singles, curve: Floats) -> Singles:
    total = np.zeros(curves.shape[1], dtype=np.float32)
    for step in range(min(len(curve), len(curves))):
        own = np.float32(curve[step])
        for case in range(len(total)):
            total[case] += abs(curves[step, case] - own)
    return total
