"""The `playprint strategy` commands."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from playprint.cli.options import (
    AsJson,
    ModelPath,
    OutModel,
    OutParts,
    OutTable,
    Report,
    Roles,
    Scheduler,
    Seed,
    Tables,
    split,
)
from playprint.cli.output import (
    check_output,
    print_json,
    print_rows,
    save_model,
    show_evaluation,
)
from playprint.cli.running import register

if TYPE_CHECKING:
    import polars as pl

app = Typer(
    help="What kind of opponent is this, and how should the AI answer?",
    epilog="Example: playprint strategy fit matches.parquet --out commander.playprint",
    no_args_is_help=True,
)

Map = Annotated[str, Option(help="A microRTS map, such as 16x16/basesWorkers16x16A.")]
Games = Annotated[int, Option(help="How many games to play.")]
Opponents = Annotated[
    list[str] | None,
    Option(
        metavar="NAMES",
        help="Scripts such as LightRush, CoacAI, Mayari or Configurable, or the groups known "
        "(the default) and unseen.",
    ),
]
Engine = Annotated[
    Path | None,
    Option(metavar="DIR", help="Your own microRTS. Default: the pinned one, fetched once."),
]


def fit(
    matches: Tables,
    out: OutModel,
    *,
    method: Annotated[
        str, Option(metavar="auto|om|basic", help="The mode that it plays in by default.")
    ] = "auto",
    styles: Annotated[int | None, Option(help="How many styles. Default: up to 10.")] = None,
    classify_at: Annotated[
        float | None, Option(help="When styles are told apart. Default: after a third of a game.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Learn win probabilities and styles, and which strategy to play if the matches have them.

    \b
    Example:
      playprint strategy fit matches.parquet --units 'n_*' --out commander.playprint
    """
    from playprint.strategy.model import StrategyModel

    check_output(out, *matches)
    model = StrategyModel(method=method, seed=seed, styles=styles, classify_at=classify_at)
    save_model(model.fit(matches, **roles), out, as_json=as_json)


def update(
    model: ModelPath, matches: Tables, out: OutModel, roles: Roles, as_json: AsJson = False
) -> None:
    """Add games to a model's case base.

    \b
    Example:
      playprint strategy update commander.playprint today.csv --out commander.playprint
    """
    from playprint.strategy.model import StrategyModel

    check_output(out, *matches)
    save_model(StrategyModel.load(model).update(matches, **roles), out, as_json=as_json)


def predict(
    model: ModelPath, matches: Tables, out: OutParts, roles: Roles, scheduler: Scheduler = None
) -> None:
    """Write each side's win probability and style at every moment, from the past alone.

    \b
    Example:
      playprint strategy predict commander.playprint matches.parquet --out chances.csv
    """
    from playprint.cli.answering import Question, answer
    from playprint.messages import count_of
    from playprint.strategy.model import StrategyModel
    from playprint.tables import MATCHES

    rows = answer(
        Question(StrategyModel, model, "predict", roles, MATCHES), matches, out, scheduler
    )
    print(f"Wrote {count_of(rows, 'row')} to {out}")


def collect(
    map: Map,
    games: Games,
    out: OutTable,
    *,
    opponent: Opponents = None,
    engine: Engine = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
) -> None:
    """Play microRTS on all cores, and write the games as matches. It needs Java.

    An interrupted run goes on where it stopped, when it is started with the same arguments.

    \b
    Example:
      playprint strategy collect --map 16x16/basesWorkers16x16A --games 2000 --out matches.parquet
    """
    from playprint.games import microrts
    from playprint.messages import count_of

    check_output(out, kind="table")
    microrts.collect(
        map,
        games,
        opponents=split(opponent or []),
        seed=seed,
        engine=engine,
        out=out,
        scheduler=scheduler,
    )
    print(f"Wrote {count_of(games, 'game')} to {out}")


def play(
    model: ModelPath,
    map: Map,
    games: Games,
    out: OutTable,
    *,
    mode: Annotated[
        str | None,
        Option(
            metavar="auto|om|basic|fixed|blind|disabled|explore",
            help="Default: the model's method.",
        ),
    ] = None,
    opponent: Opponents = None,
    win_rate: Annotated[float | None, Option(help="Hold this score against each opponent.")] = None,
    fitness: Annotated[
        float | None, Option(help="Aim at this, from -100 to 100; 0 is a tie.")
    ] = None,
    matches: Annotated[
        Path | None, Option(help="Also write the games' whole course, for update and evaluate.")
    ] = None,
    engine: Engine = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Let a model play microRTS, and write a row for each game. By default it plays to win.

    An interrupted run goes on where it stopped, when it is started with the same arguments.

    \b
    Example:
      playprint strategy play commander.playprint --map 8x8/basesWorkers8x8A --games 50 --out g.csv
    """
    from playprint.games import microrts
    from playprint.messages import count_of
    from playprint.strategy.model import StrategyModel

    for table in (out, matches):
        check_output(table, model, kind="table")
    results = microrts.play(
        StrategyModel.load(model),
        map,
        games,
        mode=mode,
        opponents=split(opponent or []),
        win_rate=win_rate,
        fitness=fitness,
        seed=seed,
        engine=engine,
        out=out,
        matches=matches,
        scheduler=scheduler,
    )
    _print_scores(results, as_json=as_json)
    if not as_json:
        print(f"Wrote {count_of(games, 'game')} to {out}")


def _print_scores(results: "pl.DataFrame", *, as_json: bool) -> None:
    import polars as pl

    from playprint.strategy.evaluation.scores import with_intervals

    each = with_intervals(results, ["opponent"])
    whole = with_intervals(results.with_columns(opponent=pl.lit("all")), ["opponent"])
    if as_json:
        print_json({**whole.drop("opponent").row(0, named=True), "opponents": each.to_dicts()})
        return
    rows = [
        (name, games, f"{score:.1%} ({low:.1%} to {high:.1%})")
        for name, games, score, low, high in (*each.rows(), *whole.rows())
    ]
    print_rows([("opponent", "games", "score (95%)"), *rows])


def evaluate(
    matches: Tables,
    *,
    test: Annotated[
        list[Path] | None,
        Option(help="Matches to test on. Default: the last quarter of the games."),
    ] = None,
    report: Report = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Measure the win probability on games that were not learned, and compare their modes.

    \b
    Example:
      playprint strategy evaluate matches.parquet --test played.parquet --report report.html
    """
    from playprint.reports.strategy import figures as strategy_figures
    from playprint.strategy.evaluation.evaluate import evaluate_strategy

    check_output(report, *matches, *(test or ()), kind="report")
    work = partial(evaluate_strategy, matches, test=test, seed=seed, **roles)
    show_evaluation(work, strategy_figures, scheduler=scheduler, report=report, as_json=as_json)


register(app, fit, update, predict, collect, play, evaluate)
