"""A participant's way through the study: draw, choose, and on to the next scene.

Nothing that is returned here says which path is of which kind.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playprint.errors import InputError
from playprint.server.play.study.candidates import LETTERS, as_places, candidates
from playprint.server.play.study.materials import GOAL_REACH, START_REACH, make_materials
from playprint.server.play.study.store import StudyStore, Trial
from playprint.server.refusal import RefusedError
from playprint.server.schemas import Answer

_DECIMALS = 2  # A hundredth of a pixel is finer than any screen.


class Study:
    """The first start makes the materials and stores them, so that no upgrade changes them.

    With a `seed`, the order of the paths and the random one follow from the name and the scene.
    """

    def __init__(self, folder: Path, seed: int | None) -> None:
        self.store, self._seed = StudyStore(folder), seed
        while (materials := self.store.materials()) is None:
            self.store.keep_materials(make_materials())
        self._materials = materials

    def state(self, participant: str) -> Answer:
        """What to show next: a `scene`, unless all are answered, and `paths` once it is drawn."""
        scenes = self._materials.scenes
        answered, waiting = self._progress(participant)
        state = {"answered": answered, "scenes": len(scenes), "scene": None, "paths": None}
        if answered == len(scenes):
            return state
        scene = scenes[answered]
        shown = {"number": answered + 1, "snapshot": scene.snapshot, "ship": scene.ship}
        reach = {"start_reach": START_REACH, "goal_reach": GOAL_REACH}
        return state | {"scene": shown | reach, "paths": _lettered(waiting) if waiting else None}

    def draw(
        self,
        participant: str,
        number: int,
        points: Sequence[tuple[float, float, float]],
        *,
        simulated: bool,
    ) -> Answer:
        """Store a stroke with the three paths for it. A scene's second stroke changes nothing."""
        answered, _ = self._progress(participant)
        if number > answered + 1:
            raise RefusedError(409, f"scene: {number} comes later; answer {answered + 1} first")
        scene, stroke = self._materials.scenes[number - 1], as_places(points)
        start, goal = scene.ends
        if abs(stroke[0] - start) > START_REACH or abs(stroke[-1] - goal) > GOAL_REACH:
            raise InputError("points: draw from the blinking ship, and end on its planet")
        seed = None if self._seed is None else [self._seed, number, *participant.encode()]
        paths = candidates(self._materials, scene, stroke, np.random.default_rng(seed))
        offered = {
            kind: np.column_stack((path.real, path.imag)).round(_DECIMALS).tolist()
            for kind, path in paths.items()
        }
        self.store.add(Trial(participant, number, simulated, list(points), offered))
        return self.state(participant)

    def choose(self, participant: str, number: int, choice: str) -> Answer:
        """Store the letter of the most similar path. A scene's second choice changes nothing."""
        latest = self.store.latest(participant)
        if latest is None or number > latest.scene:
            raise RefusedError(409, f"scene: nothing is drawn for {number} yet")
        self.store.choose(participant, number, choice)
        return self.state(participant)

    def export(self, participant: str) -> Answer:
        trials = [
            {"scene": t.scene, "points": t.points, "paths": _lettered(t), "choice": t.choice}
            for t in self.store.trials_of(participant)
        ]
        return {"participant": participant, "trials": trials}

    def _progress(self, participant: str) -> tuple[int, Trial | None]:
        """How many scenes are answered, and the trial that waits for a choice."""
        latest = self.store.latest(participant)
        if latest is None:
            return 0, None
        return (latest.scene, None) if latest.choice else (latest.scene - 1, latest)


def _lettered(trial: Trial) -> dict[str, list[list[float]]]:
    return dict(zip(LETTERS, trial.offered.values(), strict=True))
