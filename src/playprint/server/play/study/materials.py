"""What every participant meets: the paused scenes, and the game-play database."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from playprint.games.space_navigator import DIFFICULTIES, RULES, Game, simulate
from playprint.games.space_navigator.flight import Places
from playprint.games.space_navigator.habits import draw_habits
from playprint.games.space_navigator.player import SimulatedPlayer
from playprint.kernels import Ints
from playprint.server.play.base_model import WIDEST_BOW
from playprint.trajectories.interface import database_responses, state_cluster_distances
from playprint.trajectories.model import TrajectoryModel

SCENES = 60  # as in the paper
# A stroke begins this near to the ship. On a phone that is about a fingertip.
START_REACH = 4 * RULES.ship_radius
# And ends this near to the planet's centre, where a ship lands.
GOAL_REACH = RULES.planet_radius + RULES.ship_radius
# With a game at each difficulty, they give a database of some thousands of strokes.
_PLAYERS = 12
_SCENE_SEED = 1  # not the database's, so that no scene's own response is in it


@dataclass(frozen=True)
class Scene:
    """A `Game.snapshot`, the id of the ship to draw for, and the cluster of that ship's state."""

    snapshot: dict[str, Any]
    ship: int
    state_cluster: int

    @property
    def ends(self) -> tuple[complex, complex]:
        return _ends(self.snapshot, self.ship)


@dataclass(frozen=True)
class Materials:
    """A row of `responses` leads from 0 to 1, and answered a state of its `state_clusters`."""

    scenes: list[Scene]
    responses: Places
    state_clusters: Ints


class _RecordedGame(Game):
    """Keeps what the screen showed each time that its player began to draw."""

    def __init__(self, difficulty: str, seed: int) -> None:
        super().__init__(difficulty=difficulty, seed=seed)
        self.moments: list[tuple[dict[str, Any], int, list[Any]]] = []

    def draw(self, ship_id: int, points: ArrayLike) -> None:
        self.moments.append((self.snapshot(), ship_id, self.objects(ship_id)))
        super().draw(ship_id, points)


def make_materials() -> Materials:
    """Let simulated players play, and cluster their play as the paper does."""
    play = simulate(players=_PLAYERS, games=len(DIFFICULTIES), widest_bow=WIDEST_BOW)
    model = TrajectoryModel(method="clusters").fit(play.strokes, objects=play.objects)
    clusters, responses = database_responses(model)
    # Pruning empties some clusters. One response would be too few, as it may be the nearest, too.
    usable = np.flatnonzero(np.bincount(clusters) >= 2)
    scenes = []
    for snapshot, ship, objects in _chosen_moments():
        ends = np.array(_ends(snapshot, ship)).view(np.float64)
        distances = state_cluster_distances(model, ends, objects)
        scenes.append(Scene(snapshot, ship, int(usable[distances[usable].argmin()])))
    return Materials(scenes, responses[..., 0] + 1j * responses[..., 1], np.array(clusters))


def _chosen_moments() -> list[tuple[dict[str, Any], int, list[Any]]]:
    """Moments of a game at each difficulty, from the shortest way to the longest, shuffled."""
    random = np.random.default_rng(_SCENE_SEED)
    moments = []
    for difficulty in DIFFICULTIES:
        game = _RecordedGame(difficulty, int(random.integers(2**63)))
        SimulatedPlayer(draw_habits(random), game, random).play()
        moments += [moment for moment in game.moments if _can_be_drawn(*moment[:2])]
    lengths = [abs(np.subtract(*_ends(*moment[:2]))) for moment in moments]
    ranks = np.linspace(0, len(moments) - 1, SCENES).round().astype(int)
    return [moments[row] for row in random.permutation(np.argsort(lengths)[ranks])]


def _can_be_drawn(snapshot: dict[str, Any], ship: int) -> bool:
    """Whether the whole ship is in view, and too far from its planet for a tap to reach both."""
    start, goal = _ends(snapshot, ship)
    margin = min(start.real, start.imag, RULES.width - start.real, RULES.height - start.imag)
    return margin >= RULES.ship_radius and abs(goal - start) > START_REACH + GOAL_REACH


def _ends(snapshot: dict[str, Any], ship_id: int) -> tuple[complex, complex]:
    ship = next(each for each in snapshot["ships"] if each["id"] == ship_id)
    planet = next(each for each in snapshot["planets"] if each["colour"] == ship["colour"])
    return complex(ship["x"], ship["y"]), complex(planet["x"], planet["y"])
