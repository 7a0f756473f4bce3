"""The `playprint activities` commands."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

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
from playprint.cli.output import check_output, print_rows, save_model, save_table, show_evaluation
from playprint.cli.running import register

app = Typer(
    help="What are they doing, and what do they intend?",
    epilog="Example: playprint activities fit episodes.csv --out activities.playprint",
    no_args_is_help=True,
)

Method = Annotated[str, Option(metavar="auto|cave", help="Ours, or the paper's.")]
Window = Annotated[float, Option(help="Intervals fewer ticks apart than this are related.")]
Levels = Annotated[int, Option(metavar="3|5", help="How many levels a number is graded into.")]


def fit(
    episodes: Tables,
    out: OutModel,
    *,
    method: Method = "auto",
    window: Window = 5.0,
    levels: Levels = 5,
    seed: Seed = 0,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Learn activities from labelled intervals or series, and hidden state if there is any.

    \b
    Example:
      playprint activities fit episodes.csv --hidden goal --out activities.playprint
    """
    from playprint.activities.model import ActivityModel

    check_output(out, *episodes)
    model = ActivityModel(method=method, seed=seed, window=window, levels=levels)
    save_model(model.fit(episodes, **roles), out, as_json=as_json)


def predict(
    model: ModelPath,
    episodes: Tables,
    out: OutParts,
    *,
    probabilities: Annotated[
        bool, Option("--probabilities", help="Write a column for each label, with its probability.")
    ] = False,
    roles: Roles,
    scheduler: Scheduler = None,
) -> None:
    """Write the likeliest activity of each episode, with its probability.

    \b
    Example:
      playprint activities predict activities.playprint episodes.csv --out labels.csv
    """
    verb, noun = ("predict_proba", "episode") if probabilities else ("predict", "label")
    _answer(verb, noun, model, episodes, out, roles, scheduler)


def explain(
    model: ModelPath, episodes: Tables, out: OutParts, roles: Roles, scheduler: Scheduler = None
) -> None:
    """Write what speaks for each episode's label, in words, and when it happened.

    \b
    Example:
      playprint activities explain activities.playprint episodes.csv --out reasons.csv
    """
    _answer("explain", "reason", model, episodes, out, roles, scheduler)


def infer(
    model: ModelPath, episodes: Tables, out: OutParts, roles: Roles, scheduler: Scheduler = None
) -> None:
    """Write when each hidden fluent held, judging by the observable ones alone.

    \b
    Example:
      playprint activities infer activities.playprint episodes.csv --out goals.csv
    """
    _answer("infer", "interval", model, episodes, out, roles, scheduler)


def segment(
    model: ModelPath, episodes: Tables, out: OutParts, roles: Roles, scheduler: Scheduler = None
) -> None:
    """Cut long recordings into activities. What is like none of them is labelled "none".

    \b
    Example:
      playprint activities segment activities.playprint session.csv --out segments.csv
    """
    _answer("segment", "segment", model, episodes, out, roles, scheduler)


def _answer(
    verb: str,
    noun: str,
    model: Path,
    episodes: list[Path],
    out: str,
    roles: Roles,
    scheduler: str | None,
) -> None:
    from playprint.activities.model import ActivityModel
    from playprint.cli.answering import Question, answer
    from playprint.messages import count_of

    rows = answer(Question(ActivityModel, model, verb, roles), episodes, out, scheduler)
    print(f"Wrote {count_of(rows, noun)} to {out}")


def discover(
    episodes: Tables,
    out: OutTable,
    *,
    clusters: Annotated[int | None, Option(help="How many. Default: the clearest number.")] = None,
    method: Method = "auto",
    window: Window = 5.0,
    levels: Levels = 5,
    seed: Seed = 0,
    roles: Roles,
) -> None:
    """Group episodes into activities without labels, and describe each group.

    \b
    Example:
      playprint activities discover episodes.csv --out clusters.csv
    """
    from playprint.activities.discovery import discover_activities
    from playprint.messages import count_of

    check_output(out, *episodes, kind="table")
    settings: dict[str, Any] = {"method": method, "seed": seed, "window": window, "levels": levels}
    found = discover_activities(episodes, clusters=clusters, **settings, **roles)
    groups = found.group_by("cluster", "description").len().sort("cluster")
    print_rows(
        [
            ("cluster", "episodes", "what marks it"),
            *groups.select("cluster", "len", "description").rows(),
        ]
    )
    save_table(found, out, f"the clusters of {count_of(len(found), 'episode')}")


def evaluate(
    episodes: Tables,
    *,
    test: Annotated[
        list[Path] | None, Option(help="Episodes to test on. Default: cross-validation.")
    ] = None,
    report: Report = None,
    method: Annotated[
        list[str] | None, Option(metavar="auto|cave", help="The methods to compare. Default: both.")
    ] = None,
    folds: Annotated[int, Option(help="Of the cross-validation.")] = 10,
    window: Window = 5.0,
    levels: Levels = 5,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    roles: Roles,
) -> None:
    """Measure recognition, segmentation and hidden state on examples that were not learned.

    \b
    Example:
      playprint activities evaluate episodes.csv --report report.html
    """
    from playprint.activities.evaluation.evaluate import evaluate_activities
    from playprint.reports.activities import figures as activity_figures

    check_output(report, *episodes, *(test or ()), kind="report")
    settings: dict[str, Any] = {"folds": folds, "seed": seed, "window": window, "levels": levels}
    work = partial(
        evaluate_activities, episodes, test=test, methods=split(method or []), **settings, **roles
    )
    show_evaluation(work, activity_figures, scheduler=scheduler, report=report, as_json=as_json)


register(app, fit, predict, explain, infer, segment, discover, evaluate)
