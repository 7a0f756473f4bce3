"""The steps of a fit: a table becomes cases, and the cases become a model."""

import numpy as np

from playprint.errors import warn
from playprint.messages import count_of
from playprint.progress import announce
from playprint.strategy.encoding.encoder import Encoder
from playprint.strategy.encoding.observations import Observations
from playprint.strategy.fitted import CaseBase, FittedStrategy, MapParameters
from playprint.strategy.live.cases import Cases
from playprint.strategy.live.difficulty import WinRateController
from playprint.strategy.live.timing import Timing
from playprint.strategy.papers.fitness import Fitness
from playprint.strategy.papers.index import Clusters
from playprint.strategy.papers.selection import Retrieval
from playprint.strategy.training.checks import warn_of_leakage
from playprint.strategy.training.fitted_q import fit_q
from playprint.strategy.training.style_names import style_names
from playprint.strategy.training.styles import fit_styles
from playprint.strategy.training.timing import STEPS, fit_timing
from playprint.strategy.training.win_probability import fit_win_probability
from playprint.tables import Table

CONTROLLER = WinRateController(
    gain=0.3,  # more would make wins and losses take turns
    max_deficit=3.5,  # a long run is not made up for ever, so a change in the player soon shows
)
_PRESELECTED = 50  # the paper's N
_SELECTED = 5  # the paper's M
_INDEXED_STEPS = 2 * STEPS  # covers all but the very longest games
_STRATEGY_PRIOR = 3.0  # games, so that one lucky game does not make a strategy the first choice


def encode_matches(
    table: Table, classify_at: float | None
) -> tuple[dict[str, Cases], Encoder, Timing]:
    """The cases of each map, and how they were encoded. `classify_at` is in seconds."""
    announce("Building the case base")
    encoder = Encoder.of(table)
    seen = Observations.of(table, encoder.parameters)
    timing = fit_timing(seen, classify_at, phases_logged=bool(encoder.phases))
    maps = seen.by_map(encoder, timing, thin=True, one_sided=seen.one_sided)
    bases = {name: cases for name, cases, _ in maps}
    if undecided := sum(int((~cases.decided).sum()) for cases in bases.values()):
        warn(f"{table.source}: {count_of(undecided, 'game')} with no outcome taught only styles")
    if not seen.one_sided:
        seen.warn_of_lone_sides()
    warn_of_leakage(list(bases.values()), encoder)
    return bases, encoder, timing


def fit_strategy(
    bases: dict[str, Cases], encoder: Encoder, timing: Timing, style_count: int | None, seed: int
) -> FittedStrategy:
    every = list(bases.values())
    announce("Learning the chance of winning")
    fitness = Fitness.fit(every, encoder, len(encoder.phases) or len(timing.starts), seed)
    win_probability = fit_win_probability(every, timing.step, seed)
    announce("Finding styles")
    styles = fit_styles(every, timing, style_count, seed)
    maps, case_bases = (
        {},
        {name: CaseBase(cases, np.zeros((0, 2))) for name, cases in bases.items()},
    )
    for name, cases in bases.items():
        if len(cases.played[0]):
            models = fit_styles([cases], timing, style_count, seed, of_opponents=True)
            clusters = Clusters.fit(cases, fitness, encoder, seed)
            sizes = (_PRESELECTED, _SELECTED, _INDEXED_STEPS, _STRATEGY_PRIOR)
            fitted_q, targets = fit_q(cases, timing, seed)
            maps[name] = MapParameters(Retrieval(models, clusters, *sizes), fitted_q)
            case_bases[name].q_targets = targets
    shared = (encoder, timing, fitness, styles, style_names(styles, encoder), win_probability)
    return FittedStrategy(*shared, CONTROLLER, maps, case_bases, {})
