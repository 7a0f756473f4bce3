"""The `playprint trajectories` commands."""

import math
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from playprint.cli.options import (
    AsJson,
    ModelPath,
    OutModel,
    OutParts,
    OutTable,
    Paper,
    Report,
    Roles,
    Scheduler,
    Seed,
    Tables,
    assignments,
    split,
)
from playprint.cli.output import check_output, save_model, save_table, show_evaluation
from playprint.cli.running import register
from playprint.errors import InputError

app = Typer(
    help="What path would this player take? Who is playing?",
    epilog="Example: playprint trajectories fit strokes.csv --out ghost.playprint",
    no_args_is_help=True,
)

Objects = Annotated[list[Path] | None, Option(help="What was in view when each stroke began.")]
Marks = list[str] | None
METHODS = "auto|clusters|neighbours"


def cut(
    tracks: Tables,
    out: OutTable,
    *,
    by: Annotated[
        str, Option(metavar="auto|presses|pauses", help="auto: by presses, if there are any.")
    ] = "auto",
    press: Annotated[Marks, Option(metavar="COLUMN=VALUE", help="What marks a press.")] = None,
    move: Annotated[Marks, Option(metavar="COLUMN=VALUE", help="What marks a move.")] = None,
    min_speed: Annotated[
        float | None, Option(help="Slower is a pause. Default: a tenth of the typical speed.")
    ] = None,
    min_pause: Annotated[float, Option(help="The seconds that a pause must last.")] = 0.2,
    max_gap: Annotated[float, Option(help="Seconds without a row that break a stroke.")] = 1.0,
    min_points: Annotated[int, Option(help="Leave out strokes of fewer points.")] = 5,
    min_length: Annotated[float, Option(help="Leave out strokes whose ends are nearer.")] = 0.0,
    min_duration: Annotated[float, Option(help="Leave out strokes of fewer seconds.")] = 0.0,
    velocity: Annotated[
        bool, Option("--velocity", help="Add the velocity before each stroke, as vx and vy.")
    ] = False,
    roles: Roles,
) -> None:
    """Cut tracks into strokes, at presses or at pauses.

    \b
    Example:
      playprint trajectories cut mouse.csv --press state=Pressed --out strokes.csv
    """
    from playprint.messages import count_of
    from playprint.trajectories.cutting import cut_strokes

    check_output(out, *tracks, kind="table")
    strokes = cut_strokes(
        tracks,
        by=by,
        press=assignments("--press", press),
        move=assignments("--move", move),
        min_speed=min_speed,
        min_pause=min_pause,
        max_gap=max_gap,
        min_points=min_points,
        min_length=min_length,
        min_duration=min_duration,
        velocity=velocity,
        **roles,
    )
    save_table(strokes, out, count_of(strokes["stroke"].n_unique(), "stroke"))
    if roles["time_deltas"]:
        print("Its t is added up, so read it without --time-deltas")
    if unit := roles["time_unit"]:
        print(f"Its t is on the input's clock, so read it with --time-unit {unit}")


def fit(
    strokes: Tables,
    out: OutModel,
    *,
    objects: Objects = None,
    method: Annotated[str, Option(metavar=METHODS, help="Ours, or a paper's.")] = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    object_roles: Roles,
    roles: Roles,
    paper: Paper,
) -> None:
    """Learn how the population and each player draw their strokes.

    \b
    Example:
      playprint trajectories fit strokes.csv --objects objects.csv --out ghost.playprint
    """
    from playprint.trajectories.model import TrajectoryModel

    check_output(out, *strokes, *(objects or ()))
    model = TrajectoryModel(method=method, seed=seed, paper=paper)
    save_model(model.fit(strokes, objects=objects, **roles, **object_roles), out, as_json=as_json)


def update(
    model: ModelPath,
    strokes: Tables,
    out: OutModel,
    *,
    objects: Objects = None,
    as_json: AsJson = False,
    object_roles: Roles,
    roles: Roles,
) -> None:
    """Learn further strokes, of known or new players, without a refit.

    \b
    Example:
      playprint trajectories update ghost.playprint today.csv --out ghost.playprint
    """
    from playprint.trajectories.model import TrajectoryModel

    check_output(out, *strokes, *(objects or ()))
    updated = TrajectoryModel.load(model).update(strokes, objects=objects, **roles, **object_roles)
    save_model(updated, out, as_json=as_json)


def predict(
    model: ModelPath,
    queries: Tables,
    out: OutParts,
    *,
    objects: Objects = None,
    sample: Annotated[
        bool, Option("--sample", help="Draw a varied, human-like path, not the best guess.")
    ] = False,
    seed: Annotated[int | None, Option(min=0, help="For --sample. Default: the model's.")] = None,
    never_touch: Annotated[
        list[str] | None,
        Option(metavar="KIND[=DISTANCE],...", help="Keep off these objects, or so far from them."),
    ] = None,
    bounds: Annotated[
        str | None, Option(metavar="X0,Y0,X1,Y1", help="Keep within this box: least, greatest.")
    ] = None,
    scheduler: Scheduler = None,
    object_roles: Roles,
    roles: Roles,
) -> None:
    """Write the path that each query's player would take: 50 timed points.

    \b
    Example:
      playprint trajectories predict ghost.playprint queries.csv --sample --out paths.csv
    """
    from playprint.cli.answering import Question, answer
    from playprint.messages import count_of
    from playprint.tables import QUERIES
    from playprint.trajectories.interface import PATH_POINTS
    from playprint.trajectories.model import TrajectoryModel

    settings = {
        "sample": sample,
        "seed": seed,
        "never_touch": _distances("--never-touch", never_touch, default="0"),
        "bounds": None if bounds is None else _box(bounds),
    }
    question = Question(TrajectoryModel, model, "predict", roles | object_roles, QUERIES, settings)
    rows = answer(question, queries, out, scheduler, objects=objects, weight=PATH_POINTS)
    print(f"Wrote {count_of(rows // PATH_POINTS, 'path')} to {out}")


def identify(model: ModelPath, strokes: Tables, out: OutTable, roles: Roles) -> None:
    """Say which known player drew each episode's strokes.

    \b
    Example:
      playprint trajectories identify ghost.playprint unknown.csv --out players.csv
    """
    from playprint.messages import count_of
    from playprint.trajectories.model import TrajectoryModel

    check_output(out, model, *strokes, kind="table")
    guesses = TrajectoryModel.load(model).identify(strokes, **roles)
    save_table(guesses, out, f"the best match for {count_of(len(guesses), 'episode')}")


def evaluate(
    strokes: Tables,
    *,
    test: Annotated[
        list[Path] | None, Option(help="Strokes to test on. Default: each player's last 30%.")
    ] = None,
    objects: Objects = None,
    test_objects: Annotated[
        list[Path] | None, Option(help="The test's objects, if --objects does not hold them.")
    ] = None,
    report: Report = None,
    method: Annotated[
        list[str] | None, Option(metavar=METHODS, help="The methods to compare. Default: all.")
    ] = None,
    train_episodes: Annotated[
        int | None, Option(help="Train on each player's first episodes, and test on the rest.")
    ] = None,
    folds: Annotated[int | None, Option(help="Cross-validate within each player.")] = None,
    min_length: Annotated[float, Option(help="Do not test strokes whose ends are nearer.")] = 0.0,
    hit_distance: Annotated[
        list[str] | None,
        Option(metavar="KIND=DISTANCE,...", help="How near to an object's edge is a hit."),
    ] = None,
    confidence: Annotated[float, Option(help="Of the intervals, which are over players.")] = 0.95,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    object_roles: Roles,
    roles: Roles,
    paper: Paper,
) -> None:
    """Measure each method on strokes that it did not see.

    \b
    Example:
      playprint trajectories evaluate strokes.csv --report report.html
    """
    from playprint.reports.trajectories import figures
    from playprint.trajectories.evaluation.evaluate import evaluate_trajectories

    check_output(
        report, *strokes, *(test or ()), *(test_objects or ()), *(objects or ()), kind="report"
    )
    work = partial(
        evaluate_trajectories,
        strokes,
        test=test,
        objects=objects,
        test_objects=test_objects,
        methods=split(method or []),
        train_episodes=train_episodes,
        folds=folds,
        min_length=min_length,
        hit_distance=_distances("--hit-distance", hit_distance),
        confidence=confidence,
        seed=seed,
        paper=paper,
        **roles,
        **object_roles,
    )
    show_evaluation(work, figures, scheduler=scheduler, report=report, as_json=as_json)


def _distances(flag: str, given: list[str] | None, default: str = "") -> dict[str, float] | None:
    """Read KIND=DISTANCE, where a kind alone stands for the `default` distance."""
    found = {}
    for part in split(given or []):
        kind, distance = part.rsplit("=", 1) if "=" in part else (part, default)
        try:
            found[kind.strip()] = number = float(distance)
        except ValueError:
            number = math.nan
        if not (kind.strip() and 0 <= number < math.inf):
            raise InputError(f'{flag} is "{part}"; write it as KIND=DISTANCE, from 0 up')
    return found or None


def _box(given: str) -> list[float]:
    try:
        x0, y0, x1, y1 = map(float, given.split(","))
    except ValueError:
        raise InputError(f'--bounds is "{given}"; write four numbers, as X0,Y0,X1,Y1') from None
    return [x0, y0, x1, y1]


register(app, cut, fit, update, predict, identify, evaluate)
