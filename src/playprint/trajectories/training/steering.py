"""Learning what objects cost, by telling each real path from those that might have been drawn.

A contrast is the expected path plus another stroke's departure from its own expected path. If
objects did not matter, the real path would be just one more of them. So a softmax over real path
and contrasts learns how much likelier, or less likely, the objects make a path.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from playprint.kernels import Bools, Floats, Ints, Singles
from playprint.learning.kmeans import k_means
from playprint.learning.probabilities import softmax
from playprint.learning.scaling import StandardScores
from playprint.progress import announce
from playprint.trajectories.encoding.strokes import Strokes
from playprint.trajectories.live.coefficients import SINES
from playprint.trajectories.live.geometry import PATH_POINTS, acd
from playprint.trajectories.live.obstacles.costs import MEASURES, CostModel, PlayerCosts
from playprint.trajectories.live.obstacles.steering import Expectation, Steering, SteeringSettings

# In typical lengths, up to 0.4. The first is narrow, so that shaving past an object differs from
# hitting it. Each further range would add to the time of a live call.
RANGES = np.r_[0, 0.007, 0.02, 0.02 * 1.35 ** np.arange(2, 11)]
MIN_STROKES = 30  # among objects; fewer cannot show what an object does
MAX_STROKES = 3000  # More add time, and next to no accuracy.
MAX_VALUES = 20_000_000  # of all contrasts' features, which bounds memory when kinds are many
PLAYER_STROKES = 200  # A player's latest, from which their own costs are learned.
CONTRASTS = 40  # for each stroke
CANDIDATES = 192  # Half as many were worse by 2% on real walks, and twice as many no better.
OUTLIERS = 0.01  # the share of departures, the widest, that make no candidate
# Tried in turn, for as long as held-out strokes gain. With less, the costs of passing and of being
# alongside grow large and opposite, and their sum can make an obstacle of what a player ignores.
RIDGES = (64.0, 16.0, 4.0)
CONTEXT_RIDGE = 4.0  # times the ridge
ITERATIONS = 60  # of L-BFGS
HELD_OUT_EVERY = 4  # strokes
RATES = (0.03, 0.1)  # None is zero: a new player may heed objects in their own way.
FAST_RATE = 0.3  # for players who differ widely; a larger one made worse best guesses
FAST_GAIN = 0.08  # in nats a stroke, which it must add, since it also makes costs noisier
HALF_RATE = 30.0  # strokes
LAST_RATE = 0.2
MIN_GAIN = 0.08  # in nats a stroke; with less, steering adds only noise and time
PLAN_BELOW = (0.03, 0.3, 0.9)  # from planning as a last resort to planning almost always
PLANNED_STROKES = 300  # on which the planner's settings are chosen
USUAL_ROUTE_COSTS = np.array([8.0, 2.0])  # A route a tenth longer is taken half as often.
ROUTE_RIDGE = 0.1  # towards those

Styles = Callable[[int], Expectation]
"""What was expected of each stroke, by its row."""


def fit_steering(
    strokes: Strokes, style_of: Styles, kinds: int, seed: int
) -> tuple[Steering, dict[str, PlayerCosts]] | None:
    """The steering and each player's own costs, or None if objects make no difference."""
    rng = np.random.default_rng(seed)
    among = np.array([len(stroke.situation.objects) > 0 for stroke in strokes.items])
    if among.sum() < MIN_STROKES:
        return None
    announce("Learning what objects do")
    histories = {
        name: rows[among[rows]][-PLAYER_STROKES:] for name, rows in strokes.by_player.items()
    }
    width = kinds * MEASURES * (len(RANGES) - 1)
    limit = min(MAX_STROKES, MAX_VALUES // (width * CONTRASTS))
    rows = _latest(strokes, among, limit, rng)
    costs, departures = _without_weights(strokes, style_of, rows, kinds, rng)

    def contrast(row: int, contrasts: Singles) -> Singles:
        situation = strokes.items[row].situation
        return costs.contrast(style_of(row).path, strokes.paths[row], situation, contrasts)

    features = np.array([contrast(row, _drawn(departures, rng)) for row in rows])
    contexts = np.array([strokes.items[row].situation.context for row in rows])
    costs, gain = _fit_costs(costs, features, contexts, strokes.player_index[rows])
    if gain < MIN_GAIN:
        return None

    players = {name: PlayerCosts(np.zeros(width), 0) for name in histories}
    for name, history in histories.items():
        for row in history:
            context = strokes.items[row].situation.context
            costs.learn(players[name], contrast(row, costs.contrasts), context)
    places = np.concatenate([strokes.items[row].points[:, 1:] for row in rows])
    field = np.quantile(places, [0.0005, 0.9995], axis=0).ravel()
    candidates = _candidates(departures, seed)
    steering = Steering(
        costs, *candidates, field, PLAN_BELOW[0], USUAL_ROUTE_COSTS, SteeringSettings()
    )
    return _fit_planning(
        steering, strokes, style_of, rng.permutation(rows)[:PLANNED_STROKES]
    ), players


def _latest(strokes: Strokes, among: Bools, limit: int, rng: np.random.Generator) -> Ints:
    """Up to `limit` strokes, as runs of each player's latest, in their order of play."""
    histories = [rows[among[rows]] for rows in strokes.by_player.values()]
    most = max(limit // len(histories), MIN_STROKES) if among.sum() > limit else limit
    return np.concatenate([histories[at][-most:] for at in rng.permutation(len(histories))])[:limit]


def _without_weights(
    strokes: Strokes, style_of: Styles, rows: Ints, kinds: int, rng: np.random.Generator
) -> tuple[CostModel, Floats]:
    """A model that has its scales, and the strokes' departures, brought to the typical length."""
    typical = float(np.median(strokes.lengths))
    departures = strokes.paths[rows, :, 1:] - np.array([style_of(row).path[:, 1:] for row in rows])
    sizes = np.log(strokes.lengths[rows] / typical)
    widths = np.log(np.linalg.norm(departures, axis=2).mean(axis=1) + 1e-4)
    # From departures that grow with the stroke (0), to those of a fixed size in the world (-1).
    growth = float(np.clip(np.cov(sizes, widths)[0, 1] / (sizes.var() + 1e-3), -1, 0))
    departures /= np.exp(growth * sizes)[:, None, None]
    context = StandardScores.fit(np.array([strokes.items[row].situation.context for row in rows]))
    weights = np.zeros((1 + len(context.mean), kinds * MEASURES * (len(RANGES) - 1)))
    scales = typical, growth, RATES[0], HALF_RATE, LAST_RATE
    contrasts = _drawn(departures, rng)
    return CostModel(kinds, RANGES * typical, context, weights, contrasts, *scales), departures


def _drawn(departures: Floats, rng: np.random.Generator) -> Singles:
    return _with_opposites(departures[rng.integers(len(departures), size=CONTRASTS // 2)])


def _with_opposites(departures: Floats) -> Singles:
    """As a bundle. Unless the objects say otherwise, its median is then the expected path."""
    return np.ascontiguousarray(np.concatenate([departures, -departures]).T, dtype=np.float32)


def _fit_costs(
    costs: CostModel, features: Singles, contexts: Floats, players: Ints
) -> tuple[CostModel, float]:
    """Choose the ridge and the players' rate. Also returns the gain on held-out strokes."""
    terms = np.column_stack([np.ones(len(contexts)), costs.context.apply(contexts)])
    held_out = np.arange(len(features)) % HELD_OUT_EVERY == 0
    trained = features[~held_out], terms[~held_out]

    def gain(model: CostModel) -> float:
        own = {player: PlayerCosts(np.zeros(features.shape[1]), 0) for player in set(players)}
        steps = zip(players, features, contexts, strict=True)
        gains = np.array([model.learn(own[player], *stroke) for player, *stroke in steps])
        return float(gains[held_out].mean())

    best, most, chosen = costs, -np.inf, RIDGES[0]
    for ridge in RIDGES:
        trial = replace(costs, weights=_minimise(*trained, ridge, best.weights))
        if (found := gain(trial)) <= most:
            break
        best, most, chosen = trial, found, ridge
    most, rate = max((gain(replace(best, rate=rate)), rate) for rate in RATES)
    if (fast := gain(replace(best, rate=FAST_RATE))) > most + FAST_GAIN:
        most, rate = fast, FAST_RATE
    return replace(best, weights=_minimise(features, terms, chosen, best.weights), rate=rate), most


def _minimise(features: Singles, terms: Floats, ridge: float, start: Floats) -> Floats:
    """The weights of a softmax over each stroke's candidates, of which the last is right."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    penalty = ridge * np.r_[1, np.full(terms.shape[1] - 1, CONTEXT_RIDGE)][:, None]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(start.shape)
        costs = ((terms @ weights).astype(np.float32)[:, None] @ features)[:, 0]
        logs = log_softmax(-costs.astype(np.float64), axis=1)
        odds = np.exp(logs).astype(np.float32)
        slope = terms.T @ (features[:, :, -1] - (features @ odds[:, :, None])[:, :, 0])
        value = (penalty * weights**2).sum() / 2 - logs[:, -1].sum()
        return float(value), (slope + penalty * weights).ravel()

    found = minimize(
        loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}
    )
    weights: Floats = found.x.reshape(start.shape)
    return weights


def _candidates(departures: Floats, seed: int) -> tuple[Singles, Floats]:
    """Smooth departures that stand for all real ones, by k-means, and the share of each."""
    waves = (SINES @ departures).reshape(len(departures), -1) / (PATH_POINTS - 1)
    sizes = np.linalg.norm(waves, axis=1)
    # Opposites are added afterwards, so all are turned to bow to one side.
    waves = (waves * np.where(waves[:, 1:2] < 0, -1, 1))[sizes <= np.quantile(sizes, 1 - OUTLIERS)]
    scale = float(sizes.mean()) + 1e-9
    centres, cluster = k_means(waves / scale, CANDIDATES // 2, seed)
    shares = np.tile(np.bincount(cluster) / len(cluster) / 2, 2)
    return _with_opposites(SINES.T @ centres.reshape(len(centres), -1, 2) * scale), shares


def _fit_planning(steering: Steering, strokes: Strokes, style_of: Styles, rows: Ints) -> Steering:
    """Learn which routes people take, and how soon planning beats the candidates."""
    from scipy.optimize import minimize

    choices = []
    for row in rows:
        routes = steering.routes(strokes.items[row].situation, style_of(row))
        if len(routes.lines) > 1:
            choices.append((routes.features, acd(routes.lines, strokes.paths[row]).argmin()))
    if not choices:
        return steering

    def loss(costs: Floats) -> float:
        logs = (np.log(softmax(features @ -costs)[taken]) for features, taken in choices)
        return float(ROUTE_RIDGE * np.square(costs - USUAL_ROUTE_COSTS).sum() / 2 - sum(logs))

    def error(trial: Steering) -> float:
        paths = [trial.predict(strokes.items[row].situation, style_of(row)) for row in rows]
        return float(acd(np.array(paths), strokes.paths[rows]).mean())

    route_costs = minimize(loss, USUAL_ROUTE_COSTS, bounds=[(0, None)] * 2).x
    trials = (replace(steering, plan_below=each, route_costs=route_costs) for each in PLAN_BELOW)
    return min(trials, key=error)
