"""Every kind of model and method, with what it takes to fit and to question one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import card_table
import playthings
import polars as pl
import pytest
import scenery
import skirmish

import playprint as pp
from playprint.games.maze_arena import simulate
from playprint.trajectories.live.exemplars import SamplingSettings


@dataclass(frozen=True)
class Case:
    model: type
    method: str
    training: Callable  # size -> the keywords of fit
    answers: Callable  # model -> frames of all that it has learned
    variant: str = ""
    roles: tuple = ()

    @property
    def name(self):
        return f"{self.model.kind}-{self.method}{self.variant}"

    def fit(self, size=1.0, change=lambda frame: frame, seed=0):
        tables = {name: change(frame) for name, frame in self.training(size).items()}
        return self.model(method=self.method, seed=seed).fit(**tables, **dict(self.roles))

    @property
    def table(self):
        """A little of the kind of table that the model learns from."""
        return next(iter(self.training(0.2).values()))

    @property
    def has_players(self):
        return self.model is not pp.ActivityModel

    def vectors(self, model):
        """Those of a table, and then those of the model's own players."""
        return [model.vectors(self.table), *([model.vectors()] if self.has_players else [])]

    @property
    def settings(self):
        """The constructor's keywords, with as few defaults among them as the method allows."""
        own = {
            pp.TrajectoryModel: {} if self.method == "auto" else {"paper": {"k": 3}},
            pp.ActivityModel: {"window": 3, "levels": 3},
            pp.BotModel: {"prototypes": 12, "primitives": 9, "choice": "map"},
            pp.StrategyModel: {"styles": 3, "classify_at": 4},
        }
        return {"method": self.method, "seed": 7, **own.get(self.model, {})}


@cache
def _strokes(size):
    strokes = playthings.arcs(each=round(180 * size), wind=0.05)
    return {"strokes": strokes, "objects": playthings.objects_of(strokes)}


@cache
def _walks(size):
    """Players of the same names, who heed the objects."""
    tables = scenery.walks(each=round(50 * size))
    names = dict(zip(scenery.HABITS, [*playthings.BOWS, "reckless"], strict=True))
    # At the sampling rate of the arcs, by which the model is asked.
    further = {"wind": pl.col("stroke") % 3 - 1.0, "t": pl.col("t") * 29 / 19}
    strokes = tables["strokes"].with_columns(pl.col("player").replace(names), **further)
    return tables | {"strokes": strokes}


def _paths(model):
    strokes = playthings.arcs({**playthings.BOWS, "new": 0.1}, each=2, seed=1, wind=0.05)
    queries, objects = playthings.queries_of(strokes), playthings.objects_of(strokes)
    return [
        model.predict(queries, objects=objects),
        model.identify(strokes),
        model.styles(),
        model.predict(queries, objects=objects, sample=True),
    ]


def _hands(size):
    return {"decisions": card_table.hands(round(100 * size))}


def _drafts(size):
    return {"decisions": card_table.drafts(round(60 * size))}


def _choices(model):
    table = (card_table.hands if model.summary()["form"] == "choices" else card_table.drafts)(6, 1)
    return [model.predict(table), model.identify(table), model.styles()]


@cache
def _intervals(size):
    return {"episodes": playthings.routines(each=max(round(6 * size), 1))}


@cache
def _series(size):
    return {"episodes": playthings.pursuits(each=max(round(4 * size), 1))}


def _activities(model):
    series = model.summary()["takes"] == "series"
    episodes = (playthings.pursuits if series else playthings.routines)(each=1, seed=1)
    watch = model.watch()
    samples = episodes.head(20).rows(named=True) if series else [["a"]] * 10 + [["b"]] * 10
    watched = [watch.observe(t / (10 if series else 1), each) for t, each in enumerate(samples)]
    return [
        model.predict(episodes),
        model.infer(episodes),
        model.segment(episodes),
        model.explain(episodes),
        pl.DataFrame([each.probabilities for each in watched[::5]]),
        model.signatures(),
    ]


@cache
def _tracks(size):
    return {"tracks": simulate("courtyard", players=2, lives=2, seconds=12 * size)}


def _bots(model):
    return [
        model.run(lives=2, seconds=2, seed=1),
        model.run(player="p02", lives=1, seconds=1),
    ]


def _matches(size):
    return {"matches": skirmish.matches(round(60 * size))}


def _strategies(model):
    """One fit serves every method. The paper's two draw lots among equal games."""
    game = skirmish.matches(1, seed=1)
    sides = list(zip(*(side.rows(named=True) for side in game.partition_by("player")), strict=True))

    def play(mode):
        match = model.start(mode=mode, seed=0)
        return match, [match.observe(own["t"], own, theirs) for own, theirs in sides]

    def choices(*modes):
        return pl.DataFrame({mode: play(mode)[1] for mode in modes})

    return [
        model.predict(game),
        model.styles(),
        choices("auto", "fixed", "blind"),
        play("auto")[0].reasons(),
        choices("om", "basic", "disabled", "explore"),
    ]


CASES = [
    Case(pp.TrajectoryModel, method, _strokes, _paths)
    for method in ("auto", "clusters", "neighbours")
]
CASES += [Case(pp.TrajectoryModel, "auto", _walks, _paths, "-steering")]
CASES += [
    Case(pp.DecisionModel, "auto", _hands, _choices, "-choices"),
    Case(pp.DecisionModel, "auto", _drafts, _choices, "-options"),
    Case(pp.DecisionModel, "clusters", _hands, _choices, "-choices"),
]
CASES += [
    Case(pp.ActivityModel, method, training, _activities, variant, roles)
    for method in ("auto", "cave")
    for training, variant, roles in (
        (_intervals, "-intervals", ()),
        (_series, "-series", (("hidden", "mood"),)),
    )
]
CASES += [Case(pp.BotModel, method, _tracks, _bots) for method in ("auto", "bayesian")]
CASES += [Case(pp.StrategyModel, "auto", _matches, _strategies)]

# Sizes that a model's file states for itself, turned down to keep the stored files small.
SMALL = {
    "activities.training.clips.MAX_FLUENTS": 12,
    "activities.training.ensemble.HIDDEN": 4,
    "activities.training.kernel.FILTERS": 5,
    "activities.training.timelines.MAX_FLUENTS": 12,
    "decisions.training.population.HIDDEN": (12, 6),
    "strategy.training.fitted_q.TREES": 4,
    "strategy.training.win_probability.TREES": 2,
    "trajectories.training.auto.POPULATION_STROKES": 6,
    "trajectories.training.auto.SAMPLING": SamplingSettings(own_strokes=3),
    "trajectories.training.correction.NETWORKS": 1,
    "trajectories.training.correction.TREES": 2,
    "trajectories.training.correction.WIDTHS": (8, 8, 20),
    "trajectories.training.pipeline.SCENES": 8,
    "trajectories.training.steering.CANDIDATES": 32,
    "trajectories.training.identifier.DIMENSIONS": 4,
    "trajectories.training.identifier.HIDDEN": 8,
}


def write_small_models(folder):
    """Fit each case that the folder lacks, on little data."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SMALL.items():
            patch.setattr(f"playprint.{name}", value)
        for case in CASES:
            if not (target := folder / f"{case.name}.playprint").exists():
                needs_all = case.name.startswith(("trajectories-auto", "strategy-auto"))
                case.fit(1.0 if needs_all else 0.5 if case.variant else 0.1).save(target)
