"""The demo command: every job, end to end, on simulated play."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from playprint.cli.options import Seed

if TYPE_CHECKING:
    from playprint.reports.page import Chapter

PLAYERS, GAMES = 8, 4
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
    from playprint.games.space_navigator import simulate
    from playprint.reports.trajectories.chapter import evaluation_chapter
    from playprint.tables import write_table
    from playprint.trajectories.evaluation.evaluate import evaluate_trajectories

    play = simulate(players=PLAYERS, games=GAMES, seed=seed)
    write_table(play.strokes, out / "strokes.parquet")
    write_table(play.objects, out / "objects.parquet")
    evaluation = evaluate_trajectories(play.strokes, objects=play.objects, seed=seed)
    evaluation.model.save(out / "ghost.playprint")
    setting = (
        f"{PLAYERS} simulated players each played {GAMES} games of Space Navigator, drawing paths "
        "from ships to their planets, around other ships and no-fly zones and through bonuses."
    )
    return evaluation_chapter(evaluation, setting=setting)


def _decisions(out: Path, seed: int) -> "Chapter":
    from playprint.decisions.evaluation.evaluate import evaluate_decisions
    from playprint.games.betting import simulate
    from playprint.reports.decisions.chapter import evaluation_chapter
    from playprint.tables import write_table

    decisions = simulate(players=BETTORS, games=SITTINGS, hands=HANDS, seed=seed)
    write_table(decisions, out / "decisions.parquet")
    evaluation = evaluate_decisions(decisions, methods="auto", seed=seed)
    evaluation.model.save(out / "opponent.playprint")
    setting = (
        f"{BETTORS} simulated players each played {SITTINGS} games of {HANDS} hands of a betting "
        "game, in which they fold, call or raise. Some bluff, some shy from a large pot, and some "
        "chase their losses; the model is not told who."
    )
    return evaluation_chapter(evaluation, setting=setting)


def _activities(out: Path, seed: int) -> "Chapter":
    from playprint.activities.evaluation.evaluate import evaluate_activities
    from playprint.games import wubble_arena
    from playprint.reports.activities.chapter import evaluation_chapter
    from playprint.tables import write_table

    episodes = wubble_arena.simulate(episodes=EPISODES, seed=seed)
    recording = wubble_arena.simulate_recording(scenes=SCENES, seed=seed + 1)
    write_table(episodes, out / "episodes.parquet")
    write_table(recording, out / "recording.parquet")
    evaluation = evaluate_activities(
        episodes, test=recording, hidden=wubble_arena.HIDDEN, seed=seed
    )
    setting = (
        "Simulated agents wander, chase, flee, eat, kick and fight in a small arena. Their places "
        f"can be observed; their goals, energy and mood are hidden. {EPISODES} episodes of each "
        "activity were learned."
    )
    return evaluation_chapter(
        replace(evaluation, tested_on="the scenes of one long recording"), setting=setting
    )


def _bots(out: Path, seed: int) -> "Chapter":
    from playprint.bots.evaluation.evaluate import evaluate_bots
    from playprint.bots.model import BotModel
    from playprint.games.maze_arena import Arena, simulate
    from playprint.reports.bots.chapter import evaluation_chapter
    from playprint.tables import write_table

    tracks = simulate("courtyard", players=RUNNERS, lives=LIVES, seconds=LIFE_SECONDS, seed=seed)
    model = BotModel(seed=seed).fit(tracks.filter(tracks["player"] != tracks["player"].max()))
    played = model.run(Arena("courtyard"), lives=3 * LIVES, seconds=LIFE_SECONDS, seed=seed)
    write_table(tracks, out / "tracks.parquet")
    model.save(out / "bot.playprint")
    setting = (
        f"{RUNNERS} simulated players roamed a walled courtyard. A bot learned from all but the "
        "last, and then played there by the same keys and mouse."
    )
    return evaluation_chapter(
        evaluate_bots(played, tracks, seed=seed), setting=setting, model=model
    )


def _strategy(out: Path, seed: int) -> "Chapter":
    from playprint.games.microrts import recorded_games
    from playprint.reports.strategy.chapter import evaluation_chapter
    from playprint.strategy.evaluation.evaluate import evaluate_strategy
    from playprint.tables import write_table

    collected, played = recorded_games()
    write_table(collected, out / "matches.parquet")
    write_table(played, out / "played.parquet")
    evaluation = evaluate_strategy(collected, test=played, seed=seed)
    evaluation.model.save(out / "commander.playprint")
    setting = (
        "Recorded games of microRTS against its eight scripted players, who are not named to the "
        "AI. Time is in ticks."
    )
    return evaluation_chapter(
        replace(evaluation, tested_on="those that it then played"), setting=setting
    )
