"""Every kind of model and method, with what it takes to fit and to question one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import playthings

import playprint as pp


@dataclass(frozen=True)
class Case:
    model: type
    method: str
    training: Callable  # size -> the keywords of fit
    answers: (
        Callable  # model -> frames that show all that it has learned; the last is drawn at random
    )

    @property
    def name(self):
        return f"{self.model.kind}-{self.method}"

    def fit(self, size=1.0, change=lambda frame: frame, seed=0):
        tables = {name: change(frame) for name, frame in self.training(size).items()}
        return self.model(method=self.method, seed=seed).fit(**tables)


@cache
def _strokes(size):
    strokes = playthings.arcs(each=round(180 * size), wind=0.05)
    return {"strokes": strokes, "objects": playthings.objects_of(strokes)}


def _paths(model):
    strokes = playthings.arcs({**playthings.BOWS, "new": 0.1}, each=2, seed=1, wind=0.05)
    queries, objects = playthings.queries_of(strokes), playthings.objects_of(strokes)
    return [
        model.predict(queries, objects=objects),
        model.identify(strokes),
        model.styles(),
        model.predict(queries, objects=objects, sample=True),
    ]


CASES = [
    Case(pp.TrajectoryModel, method, _strokes, _paths)
    for method in ("auto", "clusters", "neighbours")
]
