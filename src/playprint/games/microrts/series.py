"""Many games on all cores: to collect a case base, and to try a model."""

import hashlib
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from playprint.arguments import checked_seed, checked_whole
from playprint.errors import InputError
from playprint.files import StrPath
from playprint.games.microrts.batches import Batch, Journal, play_batch
from playprint.games.microrts.game import find_java
from playprint.games.microrts.installation import engine_folder, map_file
from playprint.games.microrts.scripts import STRATEGIES, opponents_named
from playprint.messages import count_of, listing
from playprint.parallel.workers import Runner, processes
from playprint.progress import announce
from playprint.strategy.model import StrategyModel
from playprint.strategy.session import AI
from playprint.tables import check_table_path, write_table

MAX_GAMES = 100_000  # a run's games are held in memory
_BATCH = 20  # games for one worker at a time, and the most that it loses to an interruption
# A case base is collected in up to this many rounds, of at least this many games. Among many
# equal lines of play, one looks best only by luck, and it takes a round of play to show that.
_ROUNDS = 10
_SMALLEST_ROUND = 300


def collect(
    map: str,
    games: int,
    *,
    opponents: Sequence[str] = (),
    seed: int = 0,
    engine: StrPath | None = None,
    out: StrPath | None = None,
    scheduler: str | None = None,
) -> pl.DataFrame:
    """Play games for a case base, on all cores.

    In the first round the AI draws its scripts at random. In later ones it mostly plays as well as
    the games so far have taught it, and tries something else now and then, so that the games
    gather where good play leads.

    Args:
        map: One of the engine's maps, such as `16x16/basesWorkers16x16A`, or a map file.
        games: How many to play, at most 100,000.
        opponents: Names from `OPPONENTS`, or the groups `known`, which is the default, and
            `unseen`.
        seed: The same seed gives the same games, except against CoacAI.
        engine: The folder of your own microRTS. By default the pinned one is fetched, once.
        out: A file for the result. With it, an interrupted run goes on where it stopped.
        scheduler: A Dask scheduler, whose workers then play. They must see the engine and the
            folder of `out`.

    Returns:
        The games as matches. The AI's side is called "ai".

    Raises:
        InputError: The map or an opponent is unknown, or `games` or `out` is unusable.
        MissingPartError: Java or the `microrts` extra is missing, or the engine cannot be fetched.

    Example:
        >>> from playprint.games.microrts import collect
        >>> matches = collect("8x8/basesWorkers8x8A", 100)  # doctest: +SKIP
    """
    with _run("collect", map, games, opponents, seed, engine, out, scheduler) as run:
        rounds = int(np.clip(games // _SMALLEST_ROUND, 1, _ROUNDS))
        parts: list[pl.DataFrame] = []
        for first, last in pairwise(games * each // rounds for each in range(rounds + 1)):
            batches = run.batches(run.games[first:last])
            if parts and any(run.journal.read(batch) is None for batch in batches):
                model = run.journal.folder / f"{first}.playprint"
                StrategyModel(seed=seed).fit(pl.concat(parts)).save(model)
                batches = [replace(b, model=model, settings={"mode": "explore"}) for b in batches]
            parts += run.play(batches)
        return run.finish(pl.concat(parts))


def play(
    model: StrategyModel,
    map: str,
    games: int,
    *,
    mode: str | None = None,
    opponents: Sequence[str] = (),
    win_rate: float | None = None,
    fitness: float | None = None,
    seed: int = 0,
    engine: StrPath | None = None,
    out: StrPath | None = None,
    matches: StrPath | None = None,
    scheduler: str | None = None,
) -> pl.DataFrame:
    """Let a model play, on all cores. It learns nothing from these games.

    Args:
        model: A model whose strategies are among `STRATEGIES`.
        map: One of the engine's maps, such as `16x16/basesWorkers16x16A`, or a map file.
        games: How many to play, at most 100,000.
        mode: As for `StrategyModel.start`.
        opponents: Names from `OPPONENTS`, or the groups `known`, which is the default, and
            `unseen`.
        win_rate: A score to hold against each opponent. Only then is the model told who it is.
        fitness: A goal for each game, from -100 to 100.
        seed: The same seed gives the same games, except against CoacAI.
        engine: The folder of your own microRTS. By default the pinned one is fetched, once.
        out: A file for the result. With it, an interrupted run goes on where it stopped.
        matches: A file for every observation of the games, for `update` and `evaluate`.
        scheduler: A Dask scheduler, whose workers then play. They must see the engine and the
            folder of `out`.

    Returns:
        For each game: game, opponent, outcome, t (its length), seat and mode.

    Raises:
        InputError: As for `collect` and `StrategyModel.start`, or the strategies are no scripts.
        MissingPartError: Java or the `microrts` extra is missing, or the engine cannot be fetched.

    Example:
        >>> from playprint.games.microrts import recorded_games
        >>> model = StrategyModel().fit(recorded_games()[0])  # doctest: +SKIP
        >>> play(model, "16x16/basesWorkers16x16A", 20)["outcome"].mean()  # doctest: +SKIP
    """
    settings: dict[str, Any] = {
        "mode": mode or model.method,
        "win_rate": win_rate,
        "fitness": fitness,
    }
    if matches is not None:
        matches_path = check_table_path(matches).resolve()
        if out is not None and matches_path == Path(out).resolve():
            raise InputError(f"{out} is named for both the results and the matches; name two files")
    # What the model would refuse is refused before any worker starts.
    model.start(map=map, seed=0, **settings)
    if foreign := [str(each) for each in model.strategies(map) if each not in STRATEGIES]:
        raise InputError(f"the model's strategies {listing(foreign)} are no microRTS scripts")
    with tempfile.TemporaryDirectory() as scratch:
        model.save(copy := Path(scratch, "model.playprint"))
        job = f"play {settings} {hashlib.sha256(copy.read_bytes()).hexdigest()}"
        with _run(job, map, games, opponents, seed, engine, out, scheduler) as run:
            if scheduler is not None:  # Other machines do not see this one's temporary files.
                model.save(copy := run.journal.folder / copy.name)
            run.template = replace(run.template, model=copy, settings=settings)
            parts = run.play(run.batches(run.games)) if win_rate is None else _in_series(run)
            table = pl.concat(parts).with_columns(mode=pl.lit(settings["mode"]))
            number = pl.col("game").str.extract(r"(\d+)$").cast(int)
            table = table.sort(number, maintain_order=True)
            if matches is not None:
                write_table(table, matches)
            return run.finish(_results(table))


@dataclass
class _Run:
    template: Batch
    games: list[tuple[int, str]]
    journal: Journal
    tasks: Runner
    out: StrPath | None
    done: int = 0
    resumed: bool = False

    def batches(self, games: Sequence[tuple[int, str]]) -> list[Batch]:
        # A short run is cut finer, so that it too uses all cores.
        size = int(np.clip(len(self.games) // 8, 1, _BATCH))
        parts = (tuple(games[at : at + size]) for at in range(0, len(games), size))
        return [replace(self.template, games=part) for part in parts]

    def play(self, batches: Sequence[Batch]) -> list[pl.DataFrame]:
        found = {b.name: frame for b in batches if (frame := self.journal.read(b)) is not None}
        if found and not self.resumed:
            print(f"Going on with the unfinished run in {self.journal.folder}", file=sys.stderr)
            self.resumed = True
        self.done += sum(len(batch.games) for batch in batches if batch.name in found)
        step = f"Playing {count_of(len(self.games), 'game')}"
        announce(step, self.done, len(self.games))
        unplayed = [batch for batch in batches if batch.name not in found]
        for batch, frame in zip(unplayed, self.tasks.results(play_batch, unplayed), strict=True):
            self.journal.write(batch, frame)
            found[batch.name], self.done = frame, self.done + len(batch.games)
            announce(step, self.done, len(self.games))
        return [found[batch.name] for batch in batches]

    def finish(self, table: pl.DataFrame) -> pl.DataFrame:
        if self.out is not None:
            write_table(table, self.out)
        self.journal.remove()
        return table


@contextmanager
def _run(
    job: str,
    map: str,
    games: int,
    opponents: Sequence[str],
    seed: int,
    engine: StrPath | None,
    out: StrPath | None,
    scheduler: str | None,
) -> Iterator[_Run]:
    if checked_whole("games", games, least=1) > MAX_GAMES:
        raise InputError(f"games is {games:,}, but one run plays at most {MAX_GAMES:,}")
    names = opponents_named([opponents] if isinstance(opponents, str) else list(opponents))
    if out is not None:
        check_table_path(out)
    find_java()
    folder = engine_folder(engine)
    template = Batch(folder, map_file(folder, map), map, checked_seed(seed), ())
    # Each opponent comes up equally often, in an order that nothing can be told from.
    order = np.random.default_rng(seed).permutation(-(-games // len(names)) * len(names))[:games]
    schedule = [(number, names[drawn % len(names)]) for number, drawn in enumerate(order.tolist())]
    arguments = {
        "job": job,
        "batch": template,
        "games": games,
        "opponents": names,
        "out": out and Path(out).name,
    }
    with tempfile.TemporaryDirectory() as scratch, processes(scheduler) as tasks:
        journal = Journal(Path(out).parent if out else Path(scratch), arguments)
        yield _Run(template, schedule, journal, tasks, out)


def _in_series(run: _Run) -> list[pl.DataFrame]:
    """Each opponent's games follow one another, as each depends on the score so far."""
    names = sorted({name for _, name in run.games})
    waiting = {name: run.batches([g for g in run.games if g[1] == name]) for name in names}
    earlier: dict[str, tuple[float, ...]] = dict.fromkeys(names, ())
    parts: list[pl.DataFrame] = []
    while names := [name for name in names if waiting[name]]:
        played = run.play([replace(waiting[name].pop(0), earlier=earlier[name]) for name in names])
        for name, table in zip(names, played, strict=True):
            earlier[name] += tuple(_results(table)["outcome"])
        parts += played
    return parts


def _results(table: pl.DataFrame) -> pl.DataFrame:
    ours = pl.col("player") == AI
    return table.group_by("game", maintain_order=True).agg(
        pl.col("player").filter(~ours).first().alias("opponent"),
        pl.col("outcome").filter(ours).first(),
        pl.col("t").max(),
        pl.col("^(seat|mode)$").filter(ours).first(),
    )
