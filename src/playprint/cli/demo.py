"""The demo command: every job, end to end, on simulated play."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from playprint.cli.options import Seed

if TYPE_CHECKING:
    import polars as pl

    from playprint.model import Evaluation
    from playprint.reports.parts import Chapter

PLAYERS, GAMES = 8, 4
USED_GAMES = 2  # Paths take longest to learn, and more games would show little more.
BETTORS, SITTINGS, HANDS = 12, 4, 200
EPISODES, SCENES = 8, 24
RUNNERS, LIVES, LIFE_SECONDS = 5, 8, 20.0


def demo(
    out: Annotated[Path, Option(help="The folder to write into.")] = Path("playprint-demo"),
    seed: Seed = 0,
) -> None:
    """Run everything on simulated play, and write a report, with the data and models behind it.

    \b
    Example:
      playprint demo --out demo
    """
    from playprint.reports.page import write_page

    jobs = (_trajectories, _decisions, _activities, _bots, _strategy)
    chapters = [job(out, seed) for job in jobs]
    write_page(chapters, out / "report.html", note="All players in this report are simulated.")
    print(f"Wrote the simulated play and the models to {out}")
    print(f"The report is {(out / 'report.html').resolve()}")


def _trajectories(out: Path, seed: int) -> "Chapter":
    import polars as pl

    from playprint.games.space_navigator import simulate
    from playprint.tables import read_strokes, write_table
    from playprint.trajectories.evaluation.evaluate import evaluate_trajectories

    play = simulate(players=PLAYERS, games=GAMES, seed=seed)
    strokes = read_strokes(_written(play.strokes, out / "strokes.parquet"))
    write_table(play.objects, out / "objects.parquet")
    strokes = strokes.filter(pl.col("episode").rank("dense").over("player") <= USED_GAMES)
    objects = play.objects.join(strokes.frame, on="stroke", how="semi", maintain_order="left")
    evaluation = evaluate_trajectories(strokes, objects=objects, seed=seed)
    evaluation.model.save(out / "ghost.playprint")
    setting = (
        f"{PLAYERS} simulated players each played {GAMES} games of Space Navigator, drawing paths "
        "from ships to their planets, around other ships and no-fly zones and through bonuses. "
        f"The first {USED_GAMES} games of each are used here."
    )
    return _chapter(evaluation, setting)


def _decisions(out: Path, seed: int) -> "Chapter":
    from playprint.decisions.evaluation.evaluate import evaluate_decisions
    from playprint.games.betting import simulate

    decisions = simulate(players=BETTORS, games=SITTINGS, hands=HANDS, seed=seed)
    evaluation = evaluate_decisions(
        _written(decisions, out / "decisions.parquet"), methods="auto", seed=seed
    )
    evaluation.model.save(out / "opponent.playprint")
    setting = (
        f"{BETTORS} simulated players each played {SITTINGS} games of {HANDS} hands of a betting "
        "game, in which they fold, call or raise. Some bluff, some shy from a large pot, and some "
        "chase their losses; the model is not told who."
    )
    return _chapter(evaluation, setting)


def _activities(out: Path, seed: int) -> "Chapter":
    from playprint.activities.evaluation.evaluate import evaluate_activities
    from playprint.games import wubble_arena

    episodes = wubble_arena.simulate(episodes=EPISODES, seed=seed)
    recording = wubble_arena.simulate_recording(scenes=SCENES, seed=seed + 1)
    evaluation = evaluate_activities(
        _written(episodes, out / "episodes.parquet"),
        test=_written(recording, out / "recording.parquet"),
        hidden=wubble_arena.HIDDEN,
        seed=seed,
    )
    evaluation.model.save(out / "activities.playprint")
    setting = (
        "Simulated agents wander, chase, flee, eat, kick and fight in a small arena. Their places "
        "can be observed; their goals, energy and mood are hidden. Each episode follows one "
        "agent, called self, with another, some food and a ball."
    )
    return _chapter(replace(evaluation, tested_on="the scenes of one long recording"), setting)


def _bots(out: Path, seed: int) -> "Chapter":
    from playprint.bots.evaluation.evaluate import evaluate_bots
    from playprint.bots.model import BotModel
    from playprint.games.maze_arena import Arena, simulate
    from playprint.reports.bots.chapter import evaluation_chapter
    from playprint.reports.players import Selection
    from playprint.tables import read_tracks

    tracks = simulate("courtyard", players=RUNNERS, lives=LIVES, seconds=LIFE_SECONDS, seed=seed)
    people = read_tracks(_written(tracks, out / "tracks.parquet"))
    model = BotModel(seed=seed).fit(people.filter(people.frame["player"] != tracks["player"].max()))
    played = model.run(Arena("courtyard"), lives=3 * LIVES, seconds=LIFE_SECONDS, seed=seed)
    model.save(out / "bot.playprint")
    setting = (
        f"{RUNNERS} simulated players roamed a walled courtyard. A bot learned from all but the "
        "last, and then played there by the same keys and mouse."
    )
    chapter = evaluation_chapter(evaluate_bots(played, people, seed=seed), Selection(), model=model)
    return replace(chapter, setting=setting)


def _strategy(out: Path, seed: int) -> "Chapter":
    from playprint.games.microrts import recorded_games
    from playprint.strategy.evaluation.evaluate import evaluate_strategy

    collected, played = recorded_games()
    matches = _written(collected, out / "matches.parquet")
    evaluation = evaluate_strategy(
        matches, test=_written(played, out / "played.parquet"), seed=seed
    )
    evaluation.model.save(out / "commander.playprint")
    setting = (
        "Recorded games of microRTS against its eight scripted players, who are not named to the "
        "AI. Time is in ticks."
    )
    return _chapter(replace(evaluation, tested_on="those that it then played"), setting)


def _written(frame: "pl.DataFrame", path: Path) -> Path:
    """Models learn from the files, so that the report can name them."""
    from playprint.tables import write_table

    write_table(frame, path)
    return path


def _chapter(evaluation: "Evaluation", setting: str) -> "Chapter":
    from playprint.reports.players import Selection
    from playprint.reports.writing import chapter_of

    return replace(chapter_of(evaluation, Selection()), setting=setting)
