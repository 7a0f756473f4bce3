"""The `playprint decisions` commands."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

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
    split,
)
from playprint.cli.output import check_output, save_model, save_table, show_evaluation
from playprint.cli.running import register

app = Typer(
    help="Which option would this player choose? Who is playing?",
    epilog="Example: playprint decisions fit decisions.csv --out players.playprint",
    no_args_is_help=True,
)

METHODS = "auto|clusters"


def fit(
    decisions: Tables,
    out: OutModel,
    *,
    method: Annotated[str, Option(metavar=METHODS, help="Ours, or a paper's.")] = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Learn what the population and each player choose.

    \b
    Example:
      playprint decisions fit decisions.csv --out players.playprint
    """
    from playprint.decisions.model import DecisionModel

    check_output(out, *decisions)
    model = DecisionModel(method=method, seed=seed)
    save_model(model.fit(decisions, **roles), out, as_json=as_json)


def update(
    model: ModelPath, decisions: Tables, out: OutModel, *, as_json: AsJson = False, roles: Roles
) -> None:
    """Learn further decisions, of known or new players, without a refit.

    \b
    Example:
      playprint decisions update players.playprint today.csv --out players.playprint
    """
    from playprint.decisions.model import DecisionModel

    check_output(out, *decisions)
    save_model(DecisionModel.load(model).update(decisions, **roles), out, as_json=as_json)


def predict(model: ModelPath, decisions: Tables, out: OutTable, roles: Roles) -> None:
    """Write the probability of each option of each decision. Nothing is learned.

    \b
    Example:
      playprint decisions predict players.playprint today.csv --out odds.csv
    """
    from playprint.decisions.model import DecisionModel
    from playprint.messages import count_of

    check_output(out, model, *decisions, kind="table")
    odds = DecisionModel.load(model).predict(decisions, **roles)
    save_table(odds, out, f"the probability of {count_of(len(odds), 'option')}")


def identify(model: ModelPath, decisions: Tables, out: OutTable, roles: Roles) -> None:
    """Say which known player made each episode's decisions.

    \b
    Example:
      playprint decisions identify players.playprint unknown.csv --out names.csv
    """
    from playprint.decisions.model import DecisionModel
    from playprint.messages import count_of

    check_output(out, model, *decisions, kind="table")
    guesses = DecisionModel.load(model).identify(decisions, **roles)
    save_table(guesses, out, f"the best match for {count_of(len(guesses), 'episode')}")


def evaluate(
    decisions: Tables,
    *,
    test: Annotated[
        list[Path] | None, Option(help="Decisions to test on. Default: each player's last 30%.")
    ] = None,
    report: Report = None,
    method: Annotated[
        list[str] | None, Option(metavar=METHODS, help="The methods to compare. Default: all.")
    ] = None,
    confidence: Annotated[float, Option(help="Of the intervals, which are over players.")] = 0.95,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Measure each method on later decisions: predict each, and then learn it.

    \b
    Example:
      playprint decisions evaluate decisions.csv --report report.html
    """
    from playprint.decisions.evaluation.evaluate import evaluate_decisions
    from playprint.reports.decisions import figures

    check_output(report, *decisions, *(test or ()), kind="report")
    work = partial(
        evaluate_decisions,
        decisions,
        test=test,
        methods=split(method or []),
        confidence=confidence,
        seed=seed,
        **roles,
    )
    show_evaluation(work, figures, scheduler=scheduler, report=report, as_json=as_json)


register(app, fit, update, predict, identify, evaluate)
