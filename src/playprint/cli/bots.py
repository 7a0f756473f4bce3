"""The `playprint bots` commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from playprint.cli.options import (
    AsJson,
    ModelPath,
    OutModel,
    OutTable,
    Report,
    Roles,
    Scheduler,
    Seed,
    Tables,
    assignments,
)
from playprint.cli.output import check_output, save_model, save_table, show_evaluation
from playprint.cli.running import register
from playprint.errors import InputError

if TYPE_CHECKING:
    from playprint.bots.model import BotModel
    from playprint.bots.world import World

app = Typer(
    help="Move, fight and drive as these people did.",
    epilog="Example: playprint bots fit tracks.parquet --out bot.playprint",
    no_args_is_help=True,
)

Doom = Annotated[Path | None, Option(metavar="WAD", help="Play this level in ViZDoom.")]
Arena = Annotated[
    str | None, Option(metavar="maze|extended-maze|courtyard", help="Play in the built-in arena.")
]
Map = Annotated[str | None, Option(help="Which map, if the model knows several.")]
Lives = Annotated[int, Option(help="How many lives to play.")]
Seconds = Annotated[float, Option(help="The longest that a life lasts.")]


def fit(
    tracks: Tables,
    out: OutModel,
    *,
    method: Annotated[str, Option(metavar="auto|bayesian", help="Ours, or the paper's.")] = "auto",
    prototypes: Annotated[
        int | None, Option(help="bayesian: how many states. Default: by the map's size.")
    ] = None,
    primitives: Annotated[int, Option(help="bayesian: how many actions.")] = 150,
    choice: Annotated[
        str, Option(metavar="roulette|map", help="bayesian: draw, or take the likeliest.")
    ] = "roulette",
    seed: Seed = 0,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Learn how people move and fight on each map, from their inputs too if the tracks have them.

    \b
    Example:
      playprint bots fit tracks.parquet --out bot.playprint
    """
    from playprint.bots.model import BotModel

    check_output(out, *tracks)
    model = BotModel(
        method=method, seed=seed, prototypes=prototypes, primitives=primitives, choice=choice
    )
    save_model(model.fit(tracks, **roles), out, as_json=as_json)


def run(
    model: ModelPath,
    out: OutTable,
    *,
    doom: Doom = None,
    arena: Arena = None,
    map: Map = None,
    player: Annotated[str | None, Option(help="Play in this player's style.")] = None,
    goal: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Go here first, as in x=640,y=128,armor=100."),
    ] = None,
    opponents: Annotated[
        int, Option(help="Play a deathmatch against so many of Doom's or the arena's own bots.")
    ] = 0,
    skill: Annotated[
        float | None, Option(help="From 0 to 1. Default: as the recorded people.")
    ] = None,
    lives: Lives = 10,
    seconds: Seconds = 20.0,
    seed: Seed = 0,
) -> None:
    """Let the bot play, and write its tracks.

    Without --doom or --arena it moves over the floor that people have trodden, with no physics.

    \b
    Example:
      playprint bots run bot.playprint --doom level.wad --lives 30 --seconds 20 --out bot.parquet
      playprint bots run bot.playprint --doom level.wad --opponents 2 --skill 0.8 --out fight.csv
    """
    from playprint.bots.model import BotModel
    from playprint.messages import count_of

    check_output(out, model, doom, kind="table")
    bots, wanted = BotModel.load(model), assignments("--goal", goal)
    with _world(bots, doom, arena, map, opponents) as world:
        tracks = bots.run(
            world,
            lives=lives,
            seconds=seconds,
            player=player,
            goal=wanted,
            map=map,
            skill=skill,
            seed=seed,
        )
    if opponents:
        frags, deaths = (getattr(world, name) for name in ("frags", "deaths"))
        print(f"The bot had {count_of(frags, 'frag')} and {count_of(deaths, 'death')}")
    if wanted:
        met = tracks.filter("arrived")["episode"].n_unique()
        print(f"The goal was met in {met:,} of {lives:,} lives")
    save_table(tracks, out, count_of(len(tracks), "row"))


def babble(
    model: ModelPath,
    out: OutModel,
    *,
    doom: Doom = None,
    arena: Arena = None,
    map: Map = None,
    lives: Lives = 20,
    seconds: Seconds = 20.0,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Refine a bayesian model by trying its actions at random in a world.

    \b
    Example:
      playprint bots babble bot.playprint --doom level.wad --out bot.playprint
    """
    from playprint.bots.model import BotModel

    check_output(out, doom)
    bots = BotModel.load(model)
    with _world(bots, doom, arena, map) as world:
        if world is None:
            raise InputError("babbling needs a world; give --doom or --arena")
        bots.babble(world, lives=lives, seconds=seconds, map=map, seed=seed)
    save_model(bots, out, as_json=as_json)


@contextmanager
def _world(
    model: "BotModel", doom: Path | None, arena: str | None, map: str | None, opponents: int = 0
) -> Iterator["World | None"]:
    from playprint.games.doom import DoomWorld, maps_in
    from playprint.games.maze_arena import Arena, Deathmatch

    if doom and arena:
        raise InputError("give --doom or --arena, not both")
    if opponents and not doom and arena != Deathmatch.map:
        raise InputError(f"opponents need a game: give --doom, or --arena {Deathmatch.map}")
    if not doom:
        yield Deathmatch(opponents) if opponents else Arena(arena) if arena else None
        return
    known = [name for name in maps_in(doom) if name in {each.upper() for each in model.maps}]
    level = map or (known[0] if len(known) == 1 else None)
    with DoomWorld(doom, map=level, opponents=opponents) as world:
        yield world


def evaluate(
    bot_tracks: Annotated[Path, Argument(help="The tracks of any bot: a file or a folder.")],
    human_tracks: Tables,
    *,
    test: Annotated[
        list[Path] | None, Option(help="The human reference. Default: the last of the humans.")
    ] = None,
    cell: Annotated[
        float | None, Option(help="The width of a cell of the map. Default: by running speed.")
    ] = None,
    report: Report = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Measure how human-like a bot is, beside a person who is measured in the same way.

    \b
    Example:
      playprint bots evaluate bot.parquet tracks.parquet --report report.html
    """
    from playprint.bots.evaluation.evaluate import evaluate_bots
    from playprint.reports.bots import figures as bot_figures

    check_output(report, bot_tracks, *human_tracks, *(test or ()), kind="report")
    work = partial(
        evaluate_bots, bot_tracks, human_tracks, test=test, cell=cell, seed=seed, **roles
    )
    show_evaluation(work, bot_figures, scheduler=scheduler, report=report, as_json=as_json)


register(app, fit, run, babble, evaluate)
