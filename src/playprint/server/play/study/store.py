"""The study on disk: its materials, and each participant's trials."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from playprint.errors import InputError
from playprint.server.play.study.materials import Materials, Scene
from playprint.server.store import StoreError
from playprint.server.store.sqlite import create_private

FILE = "study.sqlite"
_VERSION = 1  # of the schema
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS scenes (number INTEGER PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS responses (
        number INTEGER PRIMARY KEY, state_cluster INTEGER NOT NULL, path BLOB NOT NULL
    );
    CREATE TABLE IF NOT EXISTS trials (
        participant TEXT NOT NULL,
        scene INTEGER NOT NULL,
        simulated INTEGER NOT NULL,
        points TEXT NOT NULL,
        offered TEXT NOT NULL,
        choice TEXT,
        PRIMARY KEY (participant, scene)
    );
    PRAGMA user_version = {_VERSION};
    COMMIT;
"""
_PLACE = "<c8"  # two little-endian singles, as precise as the model's own database


@dataclass(frozen=True)
class Trial:
    """One participant at one scene, which counts from 1. With a `choice`, it is an answer.

    `points` are the rows of (t, x, y) that were drawn. `offered` has the rows of (x, y) of each
    kind of path, in the order A, B, C. `choice` is a letter.
    """

    participant: str
    scene: int
    simulated: bool
    points: list[tuple[float, float, float]]
    offered: dict[str, list[list[float]]]
    choice: str | None = None


class StudyStore:
    """Each change is on the disk when its method returns. Any thread or process may call."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        create_private(self._path)
        with self._transaction() as database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version > _VERSION:
                raise InputError(f"{self._path} is from a later playprint; upgrade this one")
            if version < _VERSION:
                database.executescript(_SCHEMA)

    def scenes(self) -> list[Scene]:
        with self._transaction() as database:
            rows = database.execute("SELECT body FROM scenes ORDER BY number").fetchall()
        return [Scene(**json.loads(body)) for (body,) in rows]

    def materials(self) -> Materials | None:
        if not (scenes := self.scenes()):
            return None
        with self._transaction() as database:
            query = "SELECT state_cluster, path FROM responses ORDER BY number"
            clusters, paths = zip(*database.execute(query), strict=True)
        responses = np.array([np.frombuffer(path, _PLACE) for path in paths], np.complex128)
        return Materials(scenes, responses, np.array(clusters))

    def keep_materials(self, materials: Materials) -> None:
        scenes = [(json.dumps(asdict(scene)),) for scene in materials.scenes]
        paths = [path.astype(_PLACE).tobytes() for path in materials.responses]
        responses = zip(materials.state_clusters.tolist(), paths, strict=True)
        with self._transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            # Another server may have started on this folder meanwhile.
            if not database.execute("SELECT 1 FROM scenes").fetchone():
                database.executemany("INSERT INTO scenes VALUES (NULL, ?)", scenes)
                database.executemany("INSERT INTO responses VALUES (NULL, ?, ?)", responses)

    def add(self, trial: Trial) -> None:
        """Of two drawings for one scene, the first stays."""
        drawn = json.dumps(trial.points), json.dumps(trial.offered)
        with self._transaction() as database:
            database.execute(
                "INSERT OR IGNORE INTO trials VALUES (?, ?, ?, ?, ?, NULL)",
                (trial.participant, trial.scene, trial.simulated, *drawn),
            )

    def choose(self, participant: str, scene: int, choice: str) -> None:
        """Of two choices for one scene, the first stays."""
        with self._transaction() as database:
            database.execute(
                "UPDATE trials SET choice = ? "
                "WHERE participant = ? AND scene = ? AND choice IS NULL",
                (choice, participant, scene),
            )

    def latest(self, participant: str) -> Trial | None:
        found = self._trials("WHERE participant = ? ORDER BY scene DESC LIMIT 1", participant)
        return found[0] if found else None

    def trials_of(self, participant: str) -> list[Trial]:
        return self._trials("WHERE participant = ? ORDER BY scene", participant)

    def answers(self) -> list[Trial]:
        return self._trials("WHERE choice IS NOT NULL ORDER BY participant, scene")

    def erase(self, participant: str) -> int:
        """Returns how many trials were erased."""
        with self._transaction() as database:
            query = "DELETE FROM trials WHERE participant = ?"
            return database.execute(query, (participant,)).rowcount

    def _trials(self, clause: str, *values: str) -> list[Trial]:
        with self._transaction() as database:
            rows = database.execute(f"SELECT * FROM trials {clause}", values).fetchall()
        return [
            Trial(name, scene, bool(simulated), json.loads(points), json.loads(offered), choice)
            for name, scene, simulated, points, offered, choice in rows
        ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                # What is erased is overwritten, and does not linger in free pages.
                database.execute("PRAGMA secure_delete = ON")
                yield database
        except sqlite3.Error as error:
            raise StoreError(f"{self._path} cannot be read or written: {error}") from None
