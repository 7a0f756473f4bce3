"""A bot evaluation's figures in words, for the report and the terminal alike."""

from collections.abc import Iterator

import polars as pl

from playprint.bots.evaluation import fighting
from playprint.bots.evaluation.evaluate import MEASURES, BotEvaluation
from playprint.reports.bots.laps import lap_findings
from playprint.reports.page import Finding

_WHO = {"bot": "the bot", "reference": "the reference", "others": "the other players"}
_NAMES = ("occupancy ratio", "standing still", "speed", "change of turn rate", "AUC")
_FORMS = ("{:.2f}", "{:.1%}", "{:.2f}x", "{:.2f}x", "{:.2f}")
_FIGHT_NAMES = (
    "aim error, degrees",
    "first shot, s",
    "fires, opponent in view",
    "fires, nobody in view",
    "burst, s",
    "AUC",
)
_FIGHT_FORMS = ("{:.1f}", "{:.2f}", "{:.0%}", "{:.0%}", "{:.2f}", "{:.2f}")
_MOST_TELLS = 5


def tested(evaluation: BotEvaluation) -> str:
    seconds = evaluation.by_map.filter(who="bot")["seconds"].sum()
    return (
        f"{seconds:,.0f} s of the bot's play, and the reference ({evaluation.tested_on}), "
        "each beside the other players."
    )


def score_rows(evaluation: BotEvaluation) -> list[list[str]]:
    return _rows(_NAMES, _cells(evaluation.scores, MEASURES, _FORMS))


def fights(evaluation: BotEvaluation) -> tuple[str, list[list[str]]]:
    walls = (
        "" if evaluation.heeds_walls else ", even behind a wall, as not all tracks say who saw whom"
    )
    text = f"In fights. An opponent is in view within 45 degrees of the aim{walls}."
    return text, _rows(_FIGHT_NAMES, _cells(evaluation.fights, fighting.MEASURES, _FIGHT_FORMS))


def tells(evaluation: BotEvaluation) -> tuple[str, list[list[str]]]:
    if evaluation.tells.is_empty():
        return "No single habit that was measured gives the bot away.", []
    sentences = evaluation.tells["sentence"][:_MOST_TELLS]
    return "What gives the bot away, the plainest first:", [[each] for each in sentences]


def further(evaluation: BotEvaluation) -> Iterator[tuple[str, list[list[str]]]]:
    """More tables for the terminal, each with a line that leads into it."""
    if len(evaluation.fights):
        yield fights(evaluation)
    yield tells(evaluation)


def findings(evaluation: BotEvaluation) -> list[Finding]:
    bot, person = (_cells(evaluation.scores, MEASURES, _FORMS)[who] for who in ("bot", "reference"))
    meanings = (
        "is how far its whereabouts are from the reference's; the other players' count as 1",
        f"of the time it stands still; the reference, {person[1]}",
        f"the other players' speed; the reference has {person[2]}",
        f"their jitter in turning; the reference has {person[3]}",
        f"is the AUC of telling it from them (0.5: not at all); the reference has {person[4]}",
    )
    found = [Finding(*pair) for pair in zip(bot, meanings, strict=True) if pair[0] != "-"]
    return [*found, *lap_findings(evaluation.laps)]


def _rows(names: tuple[str, ...], cells: dict[str, list[str]]) -> list[list[str]]:
    return [["", *names], *([_WHO[who], *own] for who, own in cells.items())]


def _cells(
    scores: pl.DataFrame, measures: tuple[str, ...], forms: tuple[str, ...]
) -> dict[str, list[str]]:
    return {
        who: ["-" if v is None else form.format(v) for form, v in zip(forms, values, strict=True)]
        for who, *values in scores.select("who", *measures).rows()
    }
