"""A bot evaluation's figures in words, for the report and the terminal alike."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from playprint.bots.evaluation import fighting
from playprint.bots.evaluation.evaluate import MEASURES, BotEvaluation
from playprint.reports.bots.laps import lap_findings
from playprint.reports.parts import Finding, Grade, Verdict
from playprint.reports.verdicts import told_apart, worst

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
_PLAIN = {
    "speed_ratio": "as fast as the players",
    "standing_still": "of the time, it stands still",
    "turn_change_ratio": "as jerky in turning as the players",
}
_TOO_LITTLE = "It takes about 20 s of the bot and of the players to compare them."
_MOST_TELLS = 5
# AUCs. Another seed moves one by about the margin.
_UNNOTICED = 0.6
_AS_A_PERSON = 0.05
_OBVIOUS = 0.9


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
        if _pair(evaluation.scores, "auc")[0] is None:
            return _TOO_LITTLE, []
        return "No single habit that was measured gives the bot away.", []
    sentences = evaluation.tells["sentence"][:_MOST_TELLS]
    return "What gives the bot away, the plainest first:", [[each] for each in sentences]


def further(evaluation: BotEvaluation) -> Iterator[tuple[str, list[list[str]]]]:
    """More tables for the terminal, each with a line that leads into it."""
    if len(evaluation.fights):
        yield fights(evaluation)
    yield tells(evaluation)


def verdict(evaluation: BotEvaluation) -> Verdict:
    """By moving or by fighting, whichever goes worse."""
    judged = [
        (_graded(*pair), *pair, doing)
        for scores, doing in ((evaluation.scores, "moving"), (evaluation.fights, "fighting"))
        if len(scores) and (pair := _pair(scores, "auc"))[0] is not None
    ]
    if not judged:
        return Verdict("unsure", _TOO_LITTLE)
    found = worst(each[0] for each in judged)
    _, bot, person, doing = max((each for each in judged if each[0] == found), key=lambda e: e[1])
    text = (
        f"A program was trained to tell the bot from the players, by two seconds of each {doing}. "
        + (f"It is right {bot:.0%} of the time, where guessing gets 50%." if bot > 0.5 else "")
        + ("It does no better than guessing." if bot <= 0.5 else "")
    )
    if person is not None and person > 0.5:
        text += f" It tells the player set aside {person:.0%} of the time, as players differ too."
    if bot < (person or 0) and found == "good":
        text += " A bot that learned from these very players has it easier than a stranger."
    if len(evaluation.tells):
        found = worst([found, "fair"])
        text += f" The bot has a habit that gives it away. {evaluation.tells['sentence'][0]}"
    return Verdict(found, text)


def _graded(bot: float, person: float | None) -> Grade:
    if bot >= _OBVIOUS:
        return "poor"
    return "good" if bot <= max(person or 0, _UNNOTICED) + _AS_A_PERSON else "fair"


def findings(evaluation: BotEvaluation) -> list[Finding]:
    auc = _pair(evaluation.scores, "auc")[0]
    found = [] if auc is None else [told_apart(auc, "its movement from the players'")]
    for measure, meaning in _PLAIN.items():
        bot, person = _pair(evaluation.scores, measure)
        if bot is not None:
            beside = "" if person is None else f"; the player set aside, {person:.0%}"
            found.append(Finding(f"{bot:.0%}", meaning + beside))
    return [*found, *lap_findings(evaluation.laps)]


def _pair(scores: pl.DataFrame, measure: str) -> tuple[Any, Any]:
    """The bot's figure, and the reference's."""
    by_who = dict(scores.select("who", measure).rows())
    return by_who["bot"], by_who["reference"]


def _rows(names: tuple[str, ...], cells: dict[str, list[str]]) -> list[list[str]]:
    return [["", *names], *([_WHO[who], *own] for who, own in cells.items())]


def _cells(
    scores: pl.DataFrame, measures: tuple[str, ...], forms: tuple[str, ...]
) -> dict[str, list[str]]:
    return {
        who: ["-" if v is None else form.format(v) for form, v in zip(forms, values, strict=True)]
        for who, *values in scores.select("who", *measures).rows()
    }
