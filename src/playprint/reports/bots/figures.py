"""A bot evaluation's figures in words, for the report and the terminal alike."""

from playprint.bots.evaluation.evaluate import MEASURES, BotEvaluation
from playprint.reports.page import Finding

_WHO = {"bot": "the bot", "reference": "the reference", "others": "the other players"}
_NAMES = ("occupancy ratio", "standing still", "speed", "change of turn rate", "AUC")
_FORMS = ("{:.2f}", "{:.1%}", "{:.2f}x", "{:.2f}x", "{:.2f}")


def tested(evaluation: BotEvaluation) -> str:
    seconds = evaluation.by_map.filter(who="bot")["seconds"].sum()
    return (
        f"{seconds:,.0f} s of the bot's play, and the reference ({evaluation.tested_on}), "
        "each beside the other players."
    )


def score_rows(evaluation: BotEvaluation) -> list[list[str]]:
    return [["", *_NAMES], *([_WHO[who], *cells] for who, cells in _cells(evaluation).items())]


def findings(evaluation: BotEvaluation) -> list[Finding]:
    bot, person = (_cells(evaluation)[who] for who in ("bot", "reference"))
    meanings = (
        "is how far its whereabouts are from the reference's; the other players' count as 1",
        f"of the time it stands still; the reference, {person[1]}",
        f"the other players' speed; the reference has {person[2]}",
        f"their jitter in turning; the reference has {person[3]}",
        f"is the AUC of telling it from them (0.5: not at all); the reference has {person[4]}",
    )
    return [Finding(*pair) for pair in zip(bot, meanings, strict=True) if pair[0] != "-"]


def _cells(evaluation: BotEvaluation) -> dict[str, list[str]]:
    return {
        who: ["-" if v is None else form.format(v) for form, v in zip(_FORMS, values, strict=True)]
        for who, *values in evaluation.scores.select("who", *MEASURES).rows()
    }
