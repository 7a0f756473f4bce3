"""The initial strategy, and the selection of another during play."""

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles, kernel
from playprint.strategy.cases import Cases
from playprint.strategy.choice import Choice
from playprint.strategy.columns import Columns
from playprint.strategy.paper.fitness import BEST, Fitness
from playprint.strategy.paper.index import Clusters, GameIndex, observed
from playprint.strategy.timing import Timing

PRESELECTED, SELECTED = 50, 5
"""The paper's N and M."""
# A strategy that was tried in few games is taken to be this many games nearer to the mean.
_DOUBT = 3
# The place of the phase among the strategic features.
_PHASE = 2


class Selector:
    """Retrieval from the cases of one map. A `style` narrows it to games against that style."""

    def __init__(
        self,
        cases: Cases,
        index: GameIndex,
        clusters: Clusters,
        fitness: Fitness,
        columns: Columns,
        timing: Timing,
    ) -> None:
        self._cases, self._index, self._clusters = cases, index, clusters
        self._fitness, self._columns, self._timing = fitness, columns, timing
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
        strategy, misses = self._cases.strategy[rows, self._side], np.abs(self._index.final - goal)
        among = self._against(style, np.ones(len(rows), dtype=np.bool_))

        def leads(games: Ints | slice) -> tuple[Floats, Floats]:
            """How much nearer than usual each strategy ended, and its share of the games."""
            counts = np.bincount(strategy[games], minlength=strategy.max() + 1)
            sums = np.bincount(strategy[games], misses[games].mean() - misses[games], len(counts))
            return sums / (counts + _DOUBT), counts / counts.sum()

        (against, met), (overall, tried) = leads(among), leads(slice(None))
        # A style is partly an answer to our own play, so some strategies hardly ever meet it.
        weight = share * np.minimum(met / np.maximum(tried, 1e-12), 1)
        best = int(np.where(tried > 0, weight * against + (1 - weight) * overall, -np.inf).argmax())
        shown = np.flatnonzero(strategy == best)
        shown = shown[np.lexsort((misses[shown], ~np.isin(shown, among)))[:SELECTED]]
        return Choice(best, lambda: (rows[shown], self._side[shown]))

    def select(
        self, curve: Floats, now: Floats, goal: float, style: int | None, rng: np.random.Generator
    ) -> Choice:
        """`curve` is this game's fitness at each step so far, and `now` its strategic features."""
        similar = self._preselect(curve, style, rng)
        # A case that stood 10 higher than this game does is expected to end 10 lower here.
        then = self._index.curves[min(len(curve), len(self._index.curves)) - 1, similar]
        expected = np.clip(self._index.final[similar] + curve[-1] - then, -BEST, BEST)
        chosen = similar[np.argsort(np.abs(expected - goal), kind="stable")[:SELECTED]]
        rows, sides = self._most_similar(chosen, now)
        return Choice(int(self._cases.strategy[rows[0], sides[0]]), lambda: (rows, sides))

    def _against(self, style: int | None, among: Bools) -> Ints:
        narrowed = among & (self._index.style == style) if style is not None else among
        return np.flatnonzero(narrowed if narrowed.any() else among)

    def _preselect(self, curve: Floats, style: int | None, rng: np.random.Generator) -> Ints:
        """The N cases with the least accumulated difference in fitness, nearest first."""
        lasts = self._index.lasts
        among = self._against(style, lasts >= min(len(curve) - 1, lasts.max()))
        # Early on, many games are exactly alike.
        tie_breaks = 1e-3 * rng.random(len(among))
        gaps = accumulated_differences(self._index.curves, curve)[among] + tie_breaks
        nearest = np.argpartition(gaps, min(PRESELECTED, len(gaps)) - 1)[:PRESELECTED]
        return among[nearest[np.argsort(gaps[nearest])]]

    def _most_similar(self, chosen: Ints, now: Floats) -> tuple[Ints, Ints]:
        """Each case's most similar observation, the best first, and from our cluster if it can."""
        cases, games = self._cases, self._game[chosen]
        lengths = cases.offsets[games + 1] - cases.offsets[games]
        case = np.repeat(np.arange(len(chosen)), lengths)
        rows = np.concatenate([cases.rows_of(game) for game in games])
        sides = self._side[chosen][case]
        points = observed(cases, self._fitness, self._columns, rows, sides)
        gaps = (np.abs(points - now) / self._clusters.spreads).sum(axis=1)
        gaps *= 1 + np.abs(points[:, _PHASE] - now[_PHASE])
        clusters = self._clusters.nearest(np.vstack([now, points]))
        order = np.lexsort((gaps, clusters[1:] != clusters[0]))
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
